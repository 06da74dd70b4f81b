## Script tools

tool-failed = The tool failed: { $said }
script-broken = { $place }: { $reason }
script-bad-name = A tool needs a name of 1 to 64 letters, digits, _ or -, and a schema of at most 16 KiB.
script-name-taken = { $file } is left out, since there is already a tool named { $name }.
script-too-many = Only the first { $most } script files are loaded.
script-bad-arguments = The arguments do not fit the tool's schema: { $faults }
script-too-busy = One call may make { $most } commands, log lines and events.
script-too-large = A result, or a batch of commands, may be at most { $most } MiB as JSON.
script-never-ends = It waits for a promise that can never settle.
script-host-failed = The process that runs JavaScript failed: { $reason }
script-host-ended = The process that ran the JavaScript has died, perhaps for lack of memory.
script-no-game = There is no game here that takes commands.
script-written = Wrote { $path }. A running server has it within a second. Try it with `mcbe-agent tools test { $name }`.
tools-built-in = Built in: { $names }

## Adapters

adapter-gone = the adapter has disconnected
denied-chat-command = Refused: a bot's chat may not run a command.
approval-in-terminal = { $player } wants to run { $lines }. Answer in the dashboard, or with `mcbe-agent approve { $id }` or `mcbe-agent deny { $id }`.
api-operator-only = This needs the API_TOKEN itself.
adapter-mute = An adapter has no chat tool that takes just a message, so its players will see no answers.
adapter-tools-dropped = { $count } of an adapter's tools are left out. Each needs a name of its own and a schema of at most 16 KiB, and { $most } are taken.
instance-taken = An adapter was refused: { $world } belongs to the one that first proved it, by { $first }. If that one has moved, run: mcbe-agent token --revoke { $id }
