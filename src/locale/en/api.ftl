## HTTP

api-no-token = This needs the header "Authorization: Bearer" with the API_TOKEN from .env, or a token from `mcbe-agent token --user`.
api-other-user = This token is for another user.
api-foreign = Requests from other sites are refused.
api-no-world = This token reaches no world. The operator can make one that does with `mcbe-agent token --user <name> --world <world>`.
api-no-workspace = This token does not reach dev_agent. The operator can make one that does with `mcbe-agent token --user <name> --workspace`.
api-app-state = A user's token cannot change app: state, which all users share.
tls-missing = server.tls names { $path }, which does not exist.
tls-no-certificate = { $path } holds no certificate in PEM form. Check server.tls.certificate.
tls-no-key = { $path } holds no private key in PEM form that needs no passphrase. Check server.tls.key.
tls-mismatch = The certificate and the key under server.tls cannot be used together: { $reason }
api-unknown-app = appName must be one of: { $names }. dev_agent needs workspace.dir.
api-bad-user = A user's id is 1 to 64 bytes, with no control characters.
api-bad-session = A session's id is 1 to { $most } bytes, with no control characters.
api-question-length = A message needs text, of at most { $most } characters.
app-game = A helper for Minecraft Bedrock, which can act in a connected world
app-dev = A developer's sub-agent, with files and a shell in one workspace
world-none = No world is connected. In the game, type the /wsserver line that the server printed.
world-which = Name one of the connected worlds: { $names }
approval-in-game = Waiting for an admin in the game to type AGENT approve { $id }
mcp-instructions = The world tools act as the host of a live Minecraft Bedrock world. Risky calls wait until an admin types AGENT approve in the game. A single-player world pauses while another window is in front, and then answers nothing. To avoid that, play on another device, have a second player in the world, or switch off the game's pause setting if it has one.
a2a-unknown-task = There is no such task.
a2a-version = This method needs the header A2A-Version: 1.0.
a2a-over = The task has ended.
a2a-unsupported = This agent does not support that.
a2a-no-message = params.message needs parts.
a2a-text-only = Only text parts are taken.

## The routes in /docs

route-health = Whether the server runs
route-version = The server's version
route-apps = The apps
route-run = Ask, and get the new events
route-run-sse = Ask, and get the events as a stream
route-list = A user's sessions
route-create = Create a session
route-read = A session with its events
route-create-named = Create a session with this id. The body is its state
route-change = Change a session's state. "world" binds it to a world
route-delete = Delete a session
route-memory = File a session in long-term memory

## The workspace

denied-workspace = Files and the shell are only for dev_agent.
workspace-failed = { $path }: { $reason }
workspace-not-a-file = { $path } is not a file.
workspace-too-large = { $path } is larger than { $most } bytes.
workspace-head-and-tail = Give head or tail, not both.
workspace-file-count = Name 1 to { $most } files.
workspace-no-match = Nothing was changed. oldText must occur once, and this occurs { $count } times: { $words }
workspace-too-many = more than { $most } entries: use excludePatterns
workspace-no-diff = Every edit matched. No diff is shown for a file of more than { $most } lines.
workspace-timeout =
    The command timed out after { $seconds } s, and was ended.
    { $output }
fetch-private = Only public http and https addresses can be fetched.
fetch-needs-https = This network's proxy hides where a name leads, so only https addresses can be fetched. Try the same address with https.
fetch-redirects = The page redirects more than { $most } times.

## The terminal

daemon-absent = No agent answers at { $url }. Start it with `mcbe-agent serve`, or set DEV_AGENT_API_URL.
daemon-cut = The agent hung up before the answer was complete.
session-began = Session { $id } with { $app }. Ctrl-C stops an answer, and Ctrl-D leaves.
session-unknown = There is no session { $id }. `mcbe-agent chat --list` shows them all.
session-which = Several sessions are called { $id }. Add --app or --user.
session-deleted = The session { $id } is deleted.
token-made-for-api = This token works for { $seconds } s, as the bearer token of that user's HTTP requests.
daemon-refused = The agent on the server's port refuses this folder's API_TOKEN, so this chat runs by itself, with no worlds.
api-state-name = A name in the state may have at most { $most } bytes.
