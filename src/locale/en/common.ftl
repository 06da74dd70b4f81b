## Small words

verbatim = { $words }
bullet = • { $words }
with-detail = { $reason } ({ $detail })
on = on
off = off
none = none

## Files and settings

file-unreadable = Cannot read { $path }: { $reason }
file-unwritable = Cannot write { $path }: { $reason }
file-too-large = { $path } is larger than { $most } MiB.
body-too-large = its answer is larger than { $most } MiB
file-not-utf8 = { $path } is not UTF-8. Save it again with the UTF-8 encoding.
file-not-json = { $path } is not valid: { $reason }
config-not-object = config.json must hold one JSON object.
config-unknown-key = config.json has an unknown key, { $path }, which is ignored.
config-wrong-value = config.json: { $path } has a wrong value. Expected: { $expected }
config-blank = config.json: { $path } must not be empty.
config-unset-variable = config.json: { $path } needs the variable { $name }, which is unset or empty. Set it in .env.
expected-port = a port from 0 to 65535
expected-count = a whole number, 0 or more
expected-positive = a whole number, 1 or more
expected-number = a number, 0 or more
expected-switch = true or false
expected-string = text in quotes
expected-list = a list in square brackets
expected-object = an object in braces
expected-url = an address that starts with http:// or https://, with no password or query in it
expected-key = ASCII characters, with no spaces or line breaks
password-well-known = The password in { $path } is well known or too short, so strangers can guess it. `mcbe-agent password` makes a new default one.
model-retired = The model { $old } has been retired, so { $new } is used.
model-retiring = The model { $model } is due to end on { $date }. Choose another in config.json.
http-client-failed = Cannot set up HTTPS: { $reason }

## Models

key-in-env = set { $name } in .env, or a key in the dashboard
key-in-config = set { $path } in config.json, or a key in the dashboard
llm-no-key = { $provider } has no key: { $fix }.
llm-key-refused = { $provider } refused the key: { $fix }.
llm-forbidden = { $provider } does not serve this key or region: use another provider, or { $fix }.
llm-none = No model is set up. Choose one in the dashboard, or put a key such as DEEPSEEK_API_KEY, OPENAI_API_KEY or ANTHROPIC_API_KEY in .env, or start Ollama and run `ollama pull qwen3`.
llm-ollama-down = Ollama does not answer: start it, or check providers.ollama.base_url.
llm-ollama-pull = Ollama does not have the model { $model }: run `ollama pull { $model }`.
llm-unreachable = Cannot connect to { $provider }: check the network and providers.{ $provider }.base_url.
llm-no-model = { $provider } lists no model: set providers.{ $provider }.model.
llm-not-found = { $provider } does not know the model { $model } or this address: check providers.{ $provider }.model and base_url.
llm-no-money = The { $provider } account has no balance left: add credit, or switch to another model.
llm-rate-limited = { $provider } has hit its rate limit: try again in { $seconds } s.
llm-overloaded = { $provider } is overloaded or down: try again later, or switch to another model.
llm-context-overflow = This is too long for the context of { $provider }: ask something shorter, or use a larger model.
llm-moderated = The moderation of { $provider } refused this: try other words, or another model.
moderation-set-aside = The moderation of { $provider } refused some earlier text, so I answered without it.
llm-rejected = { $provider } rejected the request: check providers.{ $provider } in config.json. The server's log has its reason.
llm-stalled = { $provider } took too long to answer: try again, or switch to another model.
llm-cut = The answer from { $provider } was cut off: ask again.
llm-runaway = { $provider } would not stop writing, so the answer was cut off: ask again.
window-too-small = The prompt and tools alone nearly fill the { $window } tokens of { $provider }. Raise providers.{ $provider }.context_window, or offer fewer tools with tools.only.

## Turns

queue-full = The agent is busy and its queue is full: try again in a moment.
queue-full-for-player = The agent is busy: your queue is full. Wait for the answers, or type AGENT stop.
answer-too-long = The answer was cut at the output limit: ask me to go on, or raise providers.{ $provider }.max_tokens.
answer-refused = The model declined to answer: try other words.
answer-empty = The model gave an empty answer: ask again.
turn-cap = This question reached its limit, { $setting }: ask for a smaller step.
turn-timeout = This question ran out of time after { $seconds } s (agent.run_timeout): try again, or ask for a smaller step.
tool-silent = A tool gave no result in { $seconds } s: see what was done, then ask again.
still-working = Working… { $seconds } s
last-call-failed = The last step did not work: { $reason }
turn-malformed = The model keeps calling tools wrongly: try other words, or another model.
turn-repeating = Stopped, since the same call keeps failing: { $reason }
turn-done-already = Stopped, since the model keeps asking for what has been done already.
call-repeated = This is done already, so it was not run again. Go on, or tell the player that it is done.
turn-crashed = Something went wrong inside the agent: ask again. The server's log has the detail.

## Tools and commands

tool-unknown = There is no tool named { $name } here.
tool-bad-arguments = The arguments are not valid JSON for this tool: { $reason }
command-empty = The command is empty.
command-too-long = The command is too long: { $bytes } bytes, where the game takes { $most }.
command-line-break = A command must be one line, with no control characters.
command-done = Done.
command-failed = The command failed: { $said }
outcome-unknown = Outcome unknown: the command was sent and may still run, so do not repeat it. { $cause }
outcome-not-sent = The command was not sent. { $cause }
game-paused = The game is not answering and seems to be paused. A single-player world pauses in a menu or behind another window: return to it, or have a second player in the world.
game-slow = The game did not answer in time.
game-disconnected = The game has disconnected.
denied-command = Refused: the command { $root } is never allowed through the agent.
denied-unparsed = Refused: this cannot be read as a Bedrock command. The form of execute is: execute as <target> at @s run <command>
admin-only = Only the host or an admin may do that.
config-same-password = config.json: { $path } is the same as another password. Give each world its own.
player-not-found = { $player } was not found in the world.
metadata-failed = Cannot look up context windows at model_metadata.source_url ({ $reason }). Set providers.<name>.context_window if the model's is not known.
file-missing = There is no file { $path }.
file-written = Wrote { $path }.
expected-command-type = a type of chat command, such as chat or run_command
config-empty = config.json is empty, so every setting has its default.
config-repeated-key = config.json has { $path } twice. Only the last one counts.
config-garbled-path = config.json: { $path } holds a tab, a line break or the like. In JSON, write a path with / or \\ in place of \.
env-bad-line = .env, line { $line }: it is not NAME=value, and is ignored.
env-not-expanded = .env, line { $line }: $ and \ are part of the value, also after export. Nothing is expanded.
env-moved = { $name } in .env has no effect. Its place is { $path } in config.json.
two-items = { $first }, { $second }
