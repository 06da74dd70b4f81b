## The bridge

addon-found = The add-on is connected. Type /ai for the panel, or /ai "question" to ask in private.
addon-reloaded = The add-on's script was reloaded, so what it was doing is lost.
addon-other-world = This is another world than before. Builds in the last one cannot be undone here.
addon-gone = The add-on no longer answers, so its tools are off. Is the pack active in this world?
addon-version = The add-on speaks version { $theirs }, and this server version { $ours }. Import the pack that `mcbe-agent addon` writes.
addon-absent = This needs the add-on, which is not in this world.
addon-silent = The add-on did not answer in time. The game may be paused.
addon-unproven = A question under the name of the Python add-on's tool player was dropped: no add-on answered for it.
addon-unanswered = Outcome unknown: do not repeat what changes the world. { $cause }
addon-failed = The add-on could not do that: { $said }
addon-no-blocks = Use run_minecraft_command for blocks, so that it can be undone.

## Its tools

inventory-own-only = A guest may see only their own inventory.
inventory-summary = Looking at the inventory of { $player }
look-summary = Looking at the block in sight
entities-summary = Looking for entities
survey-summary = Surveying the ground
usage-today = Today

## The pack

addon-written = Wrote { $path }. Open it with Minecraft, then activate it under Behavior Packs in the world's settings. Only the host needs it. To change between the two kinds of pack, delete the old one first.
addon-deployed = Copied the pack to { $path }. Activate it under Behavior Packs in the world's settings.
addon-no-game = No game folder was found. Name the folder called com.mojang after --deploy.
build-no-sight = Without the add-on nobody can tell where you are looking, so this goes in front of you.
