## Arriving

welcome = The agent is here ({ $provider }/{ $model }). Type @ai and a question, or { $help } for all commands.
login-needed = Log in first: connect with the whole /wsserver line that the server printed, password included.
login-wrong = Wrong password: connect with the /wsserver line that the server printed.
login-wait = Too many wrong passwords or tokens: check yours, or wait { $seconds } s and try again.
login-host-only = Only the host, { $host }, can log in.
login-done = Logged in. Everyone here saw that password: make a new one with `mcbe-agent password`, and put it in the /wsserver address.
login-already = This world is already logged in.
login-expired = The login has expired: connect again with the password or a new token.
login-revoked = This key or token was revoked. Ask the operator for a new one.
login-forgotten = This world was disconnected to remove its host's data. Connect again to go on.
login-unchecked = The server cannot read its database, so it cannot check this login. Try again soon.
world-connected = A world has connected
world-left = A world has left
encryption-failed = The game demands encryption, and the key exchange failed. Switch off "Require Encrypted Websockets" and connect again.

## Chat

error-prefix = {"❌ Error: "}
context-enabled = on
context-disabled = off
thinking = Thinking...
broadcast-notice = AI answers { $player }:
question-empty = Put a question after it, as in: @ai how do I find diamonds?
question-too-long = A question can have at most { $most } characters.
stopped = Stopped.
stopped-by-admin = An admin has stopped what you asked for.
nothing-to-stop = Nothing is running for { $player }.

## Settings

broadcast-status = Broadcast for everyone: { $everyone }. For named players: { $players }.
broadcast-usage = Type AGENT broadcast and then: status, off, all on/off, or player <name> on/off
continuous-status = Continuous mode: { $state }.
continuous-on = Continuous mode is on: every line you type is a question. End it with AGENT continuous off.
continuous-off = Continuous mode is off.
template-status = Template: { $current }. Available: { $names }
template-unknown = There is no such template. Available: { $names }
template-chosen = The template is now { $name }.
setting-usage = Type AGENT setting variable <name> <value> to set a variable, or <name>= to remove it.
alias-in-config = Aliases are set in config.json, under minecraft.commands.
variable-set = { $name } is now { $value }.
variable-removed = The variable { $name } is removed.
variable-limit = You can have { $count } variables of { $length } characters each.
model-status = Model: { $provider }/{ $model }. Available: { $names }
model-unavailable = { $name } is not available. Available: { $names }
model-switched = The model is now { $provider }/{ $model }.
language-usage = Type AGENT lang and then zh, en or auto.
language-chosen = Messages are now in English.
language-automatic = Messages now follow the server's setting, or the language that you type.

## Help

help-chat = <question> - ask the agent
help-stop = {"[player]"} - stop the answer or task
help-continuous = <on/off> - every line you type is a question
help-script = <question> - answer as script events
help-template = {"[name]"} - the style of answers
help-setting = variable <name> <value> - tell the agent a fact
help-broadcast = <all on/off, player <name> on/off> - who sees answers
help-lang = <zh/en> - the language of these messages
help-cmd = <command> - run a game command
help-switch = {"[provider]"} - switch the model
help-login = <password> - log in; everyone sees the password
help-conversation = <new, switch, list, clear, compress, saved, restore, delete> - your conversations
help-context = <on/off> - whether the model sees the history
help-save = - save this conversation
help-memory = {"[forget <number/all>]"} - what is remembered of you
help-block = <player> - shut them out of the agent
help-unblock = <player> - let them in again
help-pause = - take no questions in this world
help-resume = - take questions again
help-usage = - today's tokens and cost
help-mcp = <status, reload> - the MCP servers
help-redo = {"[player]"} - put it back
help-builds = {"[page]"} - list what has been built
help-blueprint = <list, save, build, delete> - keep a build and build it again
help-heading = Ask anything with @ai <question>. For example:
help-help = {"[topic/all]"} - this list
help-approve = {"[number/all/conv/always]"} - allow what waits
help-deny = {"[number/all/conv/always]"} - refuse it
help-trust = <player/all> - let their everyday commands run
help-untrust = <player/all> - make them a guest
help-undo = {"[player/all <minutes>]"} - take back the last build, or everybody's
help-orders = {"[cancel <name/all>]"} - what the agent does by itself
help-rules = {"[text/off]"} - the house rules for all answers
help-plots = {"[make <size>/remove]"} - a plot for each player to build on
help-try-question = @ai how do I find diamonds?
help-try-guest = @ai build me a hut - an admin must agree
help-try-build = @ai build a japanese temple
help-try-command = @ai make it day
help-try-remember = @ai remember that my base is here
help-try-order = @ai warn us at dusk
help-try-bot = @bot1 follow me
help-try-approve = AGENT approve or AGENT deny - answer a request
help-try-trust = AGENT trust Sam - let a friend act without asking
help-try-undo = { $undo } - take back your last build
help-try-stop = { $stop } - stop an answer or a build
help-topics = More: type { $help } and then all, { $topics }
broadcast-to-few = on while at most { $most } players are here
