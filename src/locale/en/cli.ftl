## --help

cli-about = An LLM agent in the chat of Minecraft Bedrock
cli-dir = The folder of config.json, .env, data and logs. By default the working folder, or on Windows the one that a double click made
cli-serve = Wait for games to connect with /wsserver
cli-host = The address to listen on
cli-port = The port to listen on
cli-dev = Let games on this machine in without a password. With --host, any game
cli-play = Try the agent in a simulated game, without Minecraft
cli-player = A player's name; repeat it to add guests
cli-init = Write config.json and .env
cli-force = Overwrite config.json without asking
cli-password = Make a new password
cli-token = Make, list or revoke expiring tokens, for a game or for the API
cli-token-world = Let it act as an admin in this world; may be repeated
cli-token-workspace = Let it use dev_agent, whose shell reads all of the server's secrets
cli-token-list = List the tokens, friends' keys and adapters' instances that are in force
cli-token-revoke = End one, by its id in the list or by the token itself
cli-invite = Give a friend a key of their own, for a world that they host
cli-invite-name = What to call the friend's world. The same name again replaces its key and keeps its data
cli-invite-revoke = Take the key back
cli-show-login = Print the /wsserver line with its password, and a link that logs in to the dashboard
cli-host-given = The --host that serve was given, if any
cli-port-given = The --port that serve was given, if any
cli-expires = The token's lifetime; the default is auth.jwt_expiration
cli-info = Show the settings in force
cli-test-provider = Send a provider one small request
cli-provider-name = The provider, if not the default one
cli-doctor = Check the config, the port, the provider and dedicated servers

## Serving

cli-error = Error: { $reason }
cli-warning = Warning: { $reason }
banner =
    mcbe-agent { $version }, with { $provider }/{ $model }
    
    1. In Minecraft, under Settings > General, switch on "Enable WebSockets".
    2. Open a world with cheats on.
    3. As the host, type this in chat:
banner-here = (game on this machine)
banner-lan = (game on another device of this network)
banner-password = <password>
banner-tls = {"   "}With TLS, put wss://<the certificate's name>:{ $port } in place of the address. The dashboard and the API take https:// there.
banner-invite = For a friend who hosts their own world: mcbe-agent invite <name>
banner-end =
    4. Ask: @ai how do I find diamonds?

    Ctrl-C stops the server.
banner-no-secrets =
    Dashboard: { $url }
    This output is not a terminal, so it holds no secret. For the password and a login link, run: mcbe-agent show-login
dev-mode = Dev mode is on: whoever reaches this port can use your model without a password.
dev-mode-local = Dev mode is on: games on this machine need no password, and no other device can connect.
cannot-listen = Cannot listen on { $host }:{ $port }: { $reason }. Close the program that uses it, or choose another with --port or --host.
server-stopped = The server has stopped
play-intro = You are { $player }, in a simulated world. Ask with @ai, run a game command with /, and leave with /quit.
bad-player-name = "{ $name }" cannot be a player's name.

## Setting up

ask-provider = Type a number, or press Enter to decide later:
ask-key = Paste your { $provider } key (it stays hidden), or press Enter to go back:
ask-overwrite = { $path } exists. Overwrite it? (y/N)
init-kept = { $path } exists and was left as it is. Add --force to overwrite it.
init-done = Wrote { $config }; the secrets are in { $env }. Start with: mcbe-agent serve
password-saved = The new password is in .env. A running server takes it at once, and disconnects games that used the old one.
password-overridden = The new password is in .env, but auth.default_password in config.json or the variable WEBSOCKET_PASSWORD overrides it. Remove that one.
token-made = For { $seconds } s, this works in place of the password in the /wsserver address.
token-how-to-revoke = To end it sooner: mcbe-agent token --revoke { $id }
token-none = No token or key is in force.
token-unknown = No such token or key is in force. See mcbe-agent token --list.
token-revoked = Revoked { $id } ({ $whose }).
invite-name-taken = The name { $name } belongs to play, or to a world in config.json. Choose another.
invite-made = Send this line to { $name }, who types it in their own world. It works at once, and is not shown again:
invite-loopback = The server listens on { $host } alone, so only a tunnel can bring another device to it. For your network, set server.host to 0.0.0.0 and leave out --dev.
invite-how = From another network, they need your tunnel's or public address in place of that one. To take the key back: mcbe-agent invite "{ $name }" --revoke
token-no-key = SECRET_KEY in .env is the template's or too short, so anyone could forge a token. Set it to a long random text.

## Reports

info =
    Address: { $host }:{ $port }
    Default provider: { $provider }
    Workers: { $workers }
    Queue size: { $queue }
    Token lifetime: { $lifetime } s
    Dev mode: { $dev }
    Available providers:
info-provider = • { $provider }: { $model }, context of { $window } tokens
provider-testing = Asking { $provider }/{ $model } at { $url }
provider-works = It works: "{ $answer }", in { $milliseconds } ms and { $tokens } tokens.
doctor-config = The config in { $dir } loads. Warnings: { $warnings }
doctor-port-free = Port { $port } is free.
doctor-port-ours = mcbe-agent is running on port { $port }.
doctor-provider = { $provider }/{ $model } can be reached.
doctor-hints =
    If a game on Windows cannot reach localhost, use the LAN address, or run this once as administrator:
    CheckNetIsolation LoopbackExempt -a -n="Microsoft.MinecraftUWP_8wekyb3d8bbwe"
doctor-problems = Problems found: { $count }

## Stored data

cli-export = Write conversations, memories and settings as JSON or Markdown
cli-only-player = Only this player
cli-only-world = Only this world: its name under worlds, or its host
cli-format = The format to write
cli-output = A new file to write, in place of standard output
cli-backup = Copy the database, also while the server runs
cli-backup-file = A new file to write; by default one under data/backups
cli-forget = Remove all of one player's data
cli-forget-player = The player to forget, in every world
cli-yes = Do not ask first
export-memories = Memories
nothing-stored = Nothing is stored for { $name }.
backup-done = Wrote { $path }. To go back to it, stop the server and put it in place of the database.
ask-forget = Remove all data of { $name } for good? [y/N]
forget-kept = Nothing was removed.
forget-done = Forgot { $name }, also in the logs and in data/backups. Worlds: { $worlds }. Save files: { $files }.
forget-backup-left = The player is forgotten, but not in one backup. { $reason }
cli-usage = Show tokens, cache hits and cost
cli-days = How many days to show, up to today
cli-json = Print JSON
cli-mcp = Serve MCP, or look at the MCP servers that the agent uses
cli-mcp-list = List the servers in config.json
cli-mcp-status = Show their state in the running agent
cli-mcp-test = Start one server, or all, and list their tools
cli-build = Turn a build program, a schematic or an image into a picture, a function or a structure
cli-build-program = A .js program, or a .schem, .schematic, .litematic, .nbt, .mcstructure, .png or .jpg file
cli-build-view = What a .png shows
cli-build-width = The width of pixel art made from an image
cli-build-same-file = { $path } is the file that is read. Name another after -o.
cli-build-output = A .png, .mcfunction or .mcstructure to write; may be repeated. The default is FILE.png, or for an image FILE.preview.png
cli-addon = Write the add-on as a .mcpack, or copy it into a local game
cli-addon-classic = Use classic forms, for games before 1.26.30 and Education Edition
cli-addon-output = The file to write
cli-addon-deploy = Copy it into the game's development folder. Name the com.mojang folder if it is not found
cli-chat = Talk to the agent in this terminal
cli-session = Continue this session
cli-list-sessions = List all sessions
cli-delete-session = Delete this session
cli-app = mcbe_agent, or dev_agent, which is the default if there is a workspace
cli-user = Whose sessions these are
cli-bind-world = Act in a connected world. The name is needed only if there are several
cli-token-user = Make a token for the HTTP routes, good for this user alone
cli-mcp-serve = Be an MCP server on stdio, for an editor
cli-audit = Report on the audit file
cli-analyze = Count calls and failures, and suggest what to look at
cli-recent = Only this many of the newest
cli-no-llm = Make the suggestions by rule, with no model
cli-trace = Look at the trace journal
cli-trace-list = List the newest traces
cli-trace-show = Show one trace's events
cli-trace-health = Show the state of the journal
cli-trace-serve = Serve the traces to a browser, read-only
cli-tools = Write and try script tools
cli-tools-list = List the tools, and the files that do not load
cli-tools-new = Write a new script. example_ping and starter_kit are ready-made
cli-tools-test = Run a script, printing its commands in place of sending them
cli-approve = Approve a waiting request. With no id, show those that wait
cli-deny = Deny a waiting request
cli-role = With broker.url: hold the games' connections, run turns, or both
cli-migrate = Copy the whole store into another, empty database
cli-migrate-to = As in postgres://user:password@host/database
cli-completions = Print the completion script for a shell
press-enter = Press Enter to close this window.
cli-eval = Score a model on everyday requests in a simulated world (costs tokens)
cli-eval-only = Only the cases whose name holds this word, such as build or zh
cli-eval-cases = A JSON file of cases, in place of the built-in ones
eval-no-file = There is no file of cases at { $path }.
eval-empty-case = The case "{ $name }" needs at least one line and one thing to expect.
eval-no-case = No case has "{ $word }" in its name. The cases are: { $names }
eval-begins = Asking { $provider }/{ $model } { $count } cases. Ctrl-C ends early.
eval-columns = {"  case                   requests   tokens      USD  seconds"}
backup-done-postgres = Wrote { $path }, a SQLite file. To go back to it, copy it into an empty database with mcbe-agent migrate.
