## The command

cli-bds = Run a Bedrock Dedicated Server with the agent in it
cli-bds-folder = The folder that holds bedrock_server
cli-bds-yes = Switch cheats on without asking
cli-bds-remove = Take the packs and the properties out again

## Setting up

bds-no-server = There is no { $file } in { $path }. Name the folder into which you unpacked the Bedrock Dedicated Server.
bds-bad-level = The level-name "{ $name }" in { $path } is not a folder under worlds.
bds-bad-list = { $path } must hold a list in square brackets.
bds-in-use = The server in { $path } is still running. Type stop in its console first.
bds-port-taken = The port { $port } is in use, so this server seems to be running. Type stop in its console first. If another server has that port, change server-port in server.properties.
bds-ask-cheats =
    Commands and builds may need cheats, which are off on this server. With cheats on, its operators can use every command,
    and the world never earns achievements again, even if you switch them off later. Switch cheats on? [y/N]
bds-cheats-off = Cheats stay off, so commands and builds may fail. --yes switches them on, which ends the world's achievements for good.
bds-cheats-stay = A world that has run with cheats does not get its achievements back.
bds-property-set = Set { $key }={ $value } in server.properties.
bds-property-removed = Removed { $key }={ $value } from server.properties.
bds-copied = The file as it was: { $path }
bds-new-world = There is no world "{ $level }" yet, so the server will make a new one.
bds-pack-installed = Installed the pack { $version } in the world "{ $level }".
bds-pack-removed = Removed the pack from the world "{ $level }".
bds-displaced = Switched off the mcbe-agent add-on in this world, since the server's pack does its work. --remove switches it on again.
bds-nothing-to-remove = This server has nothing of mcbe-agent's to remove.
bds-with-beta = Players ask with /ai or @ai, and can summon companions.
bds-without-beta = Players ask with /ai. @ai in chat and companions would need Beta APIs, which this world has off.

## Running

bds-cannot-start = Cannot run { $path }: { $reason }. On Linux, `chmod +x` makes it runnable.
bds-never-started = The server ended before it had started. Its last lines say why.
bds-crashed = The server has crashed ({ $status }).
bds-stopped = The server has been stopped.
bds-saving = Waiting for the server (process { $process }) to save and stop.
bds-left-running = The server (process { $process }) has not stopped. It is left running, since it may still be starting or saving. If it hangs, end that process yourself.
bds-lines-dropped = [mcbe-agent] { $count } lines of the server came too fast for this terminal, and are left out.
bds-approval-how = Type approve or deny, and then the id.

## In the game

welcome-slash = The agent is here ({ $provider }/{ $model }). Type /ai for the panel, /ai "your question" to ask, or { $help } for all commands.
bds-no-reason = It had no effect, and a dedicated server does not say why.
bds-no-output = A dedicated server does not let the agent read this command's output.
bds-no-companions = Companions need Beta APIs, which this server's world has off.

## The link

bds-link-works = The pack answers in { $milliseconds } ms.
bds-no-link = The pack does not answer.
bds-silent = Look for errors that name mcbe-agent in the server's first lines. It needs version 1.26.30 or later.
bds-starting = The server has not started yet. Without the internet, it waits for Minecraft services for ever.
bds-not-loaded = The server has loaded no pack. It needs version 1.26.30 or later.
bds-no-log = The server does not print what scripts say. It needs content-log-console-output-enabled=true.
bds-script-error = The server reports: { $said }
bds-other-version = It is of another version. Download it again.
bds-stalled = The pack has stopped answering. The server may be overloaded.
bds-no-commands = The server lets the pack run no commands. Set allow-cheats=true, as `bds --yes` does.
bds-no-chat = /ai works, but the chat pack has not loaded, so @ai does not. Look for its error in the server's first lines.
bds-property-wrong = server.properties needs { $key }={ $value }. `mcbe-agent bds` sets that when it starts the server.
bds-pack-missing = The world "{ $level }" lacks this version of the pack. `mcbe-agent bds` installs it when it starts the server.
bds-set-up = The server in { $path } is set up.
bds-untested = No link was tested. Start `mcbe-agent bds`, with --port if its port is taken, and run doctor again beside it.
bds-absent = Its pack has not connected. Check that the server runs, has Beta APIs on and can reach the address in the pack. If it is gone for good: mcbe-agent token --revoke { $id }
bds-finding = { $world }: { $finding }
bds-bad-name = Give the server a short name.
bds-bad-address = Give an address such as http://example.com:8080.
help-heading-slash = Ask with /ai "question". Whatever has a number or more than eight words needs those quotes.
