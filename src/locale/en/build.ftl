## Programs

two-lines =
    { $first }
    { $second }
two-sentences = { $first } { $second }
build-at-line = Line { $line }: { $problem }
build-problems =
    Nothing was built. The program has these problems:
    { $problems }
build-empty = The program set no block. Call block() or box() at its top level.
build-bad-argument = { $parameter } is missing or wrong in { $call }
build-extra-argument = There is one argument too many in { $call }
build-half-bed = The bed at { $place } needs { $other } for its other half.
build-bad-mix = mix takes ids with weights of 0 or more, each id in quotes if it has states.
build-too-long = The program is longer than { $most } bytes. Use loops.
build-too-slow = The program ran for more than { $seconds } s.
build-too-wide = The build would span { $size }. The limit is { $side } on a side and { $volume } cells in all.
build-too-many = The build has more than { $most } blocks.
build-too-many-ids = The program uses more than { $most } different ids, or one longer than { $most } bytes.
build-heights = The build would reach from y={ $low } to y={ $high }, but { $dimension } only has y={ $lowest } to y={ $highest }.
build-off-world = { $place } is beyond the edge of the world.
build-custom-dimension = Nothing can be built in a dimension that a pack has added, since no command can name it.
build-takes-too-long = This would take about { $minutes } minutes ({ $commands } commands), and the limit is { $most }. Make it smaller.
build-land-too-far = The program asks for ground more than { $most } blocks apart. If it looks for water or a bank, there is none that way: give its loop an end.
build-land-too-much = The program asks for the ground of too many columns. The limit is { $most }.
build-sign-too-long = A sign holds at most { $most } characters.
build-bad-items = A container takes at most { $kinds } kinds of item, each in a whole amount from 1 to { $most }.
build-too-many-filled = A build can fill at most { $most } signs, containers and frames.
recolour-none = Nothing could be recoloured from { $from } to { $to }. It has: { $materials }.

## Building

build-summary = Building { $name }: { $blocks } blocks
sight-progress = Looking at the ground…
sight-too-much = Looking at this ground would take more than { $most } commands. Choose a smaller area.
build-no-free-ground = No free ground of this size was found nearby. Go to open land, or give a place.
obstacles = { $blocks } blocks that somebody made, from { $from } to { $to }: { $materials }.
obstacles-built = Built there: { $builds }.
obstacles-nearest = What was placed by hand may be { $player }'s, who is nearest.
build-overwrites = Warning: "{ $name }" would overwrite { $obstacles }
build-containers-stay = Containers stay as they are.
command-overwrites = Warning: this would overwrite { $obstacles }
build-request = Build "{ $name }": { $blocks } blocks from { $from } to { $to } in { $dimension }: { $materials }.
build-progress = Building { $name }: { $percent }%
build-done = Built { $name }: { $blocks } blocks placed, 0 failed, from { $from } to { $to }. { $undo }
build-partly = { $name } is incomplete: { $placed } of { $blocks } blocks placed, { $failed } failed, { $unknown } unknown, { $unsent } not sent. { $trouble } { $undo }
build-left = Cells that players made or changed, left as they were: { $cells }.
build-broken-open = Containers broken open, whose contents lie on the ground there: { $containers }.
build-none-replaced = No build named { $name } stands here, so this is a new one and nothing was replaced.
build-did-not-hold = The game did not keep some blocks.
build-other-world = Another world has been opened meanwhile.
build-was-cut-short = { $player }'s { $name } was cut short, and only a part of it stands. AGENT redo finishes it, and AGENT undo takes it away.
rescue-moved = { $player } was in the way, and has been moved to safe ground at { $place }.
rescue-you = You were in the way of { $player }'s build, and have been moved to safe ground at { $place }.
rescue-impossible = { $player } is in the way, and there is no safe ground to move them to.
build-undo-hint = AGENT undo takes it back.
build-no-undo = It cannot be undone.
build-origin = The program's origin is at { $origin }.
build-turned = Its axes are turned { $degrees }° clockwise.
build-refused-block = The game refused { $id } at { $place } ({ $said }).
build-not-loaded = The ground at { $place } is not loaded: go nearer, or remove one of the world's ten ticking areas.
build-not-begun = Nothing was placed. { $reason }
build-undo-impossible = It could not have been undone. { $reason }
build-undo-unrecorded = Nothing was changed, since its undo cannot be recorded. { $reason }
build-without-undo = Place "{ $name }" WITHOUT undo. { $reason }
command-contents-unsaved = The game did not save what { $blocks } containers or signs there hold.
command-no-undo = This may overwrite anything and cannot be undone, since its place cannot be looked at beforehand.

## Sites

site-foundation = Blocks of foundation: { $count }.
site-dug = Blocks dug away: { $count }.
site-trees = Trees felled: { $count }.
site-steps = Blocks of steps: { $count }.
site-hanging = Columns with no ground under them: { $count }.
site-unreachable = Entrances with no way to the ground: { $count }.
site-too-large = It is too large to be fitted to the land.
build-stretched = It was made { $blocks } blocks longer, to reach both banks.
build-door = A door at { $place } opens to the { $side }.
build-way = A path to it can end at { $foot }.
build-unfitted = It stands as written, though the ground there is from y={ $low } to y={ $high }. edit_build with fit: true would fit it.
build-replaces = It replaces the version from { $from } to { $to }.
build-preview = Particles show its outline. Nothing is placed before a yes.
contents-request = Its signs, containers and frames get: { $contents }
contents-more-signs = Further signs: { $count }.
contents-need-addon = Signs, containers and frames left empty, since that takes the add-on: { $count }, with { $contents }.
contents-refused = Signs, containers and frames that the add-on did not fill: { $count }, with { $contents }. It may be out of date, or they were full.
contents-not-exported = Animals, the words on signs and the items in containers and frames are left out of a file.

## Changes

builds-summary = Listing the builds
builds-none = Nothing that the agent built stands here.
builds-heading = Builds, which you can ask to change by name:
builds-line = { $name } ({ $player }) at { $place }, { $size }
builds-elsewhere = in { $dimension }
edit-summary = Changing { $name }
edit-reading = Reading the build { $name }
edit-removing = Removing { $name }
edit-removal-request = Remove "{ $name }", from { $from } to { $to }
edit-done = Changed { $name }: { $blocks } blocks differ, 0 failed, now from { $from } to { $to }. { $undo }
edit-removed = Removed { $name }: { $blocks } blocks are as they were before it. { $undo }
edit-described = Nothing was changed. { $name } stands from { $from } to { $to }.
edit-no-builds = { $player } has no build in this dimension. Only what the agent built can be changed by name.
edit-unknown = { $player } has no build named { $name } in this dimension, but: { $names }
edit-too-old = An earlier version of the server stored { $name }, without its cells. Undo it and build it again.
edit-file-changed = Nothing was changed: the file that { $name } came from is no longer the same. Put the old file back, or build the new one with replace: true.
edit-too-far = A build moves at most { $most } blocks along each axis. Copy it, and remove the old one.
edit-no-direction = distance needs a direction.
edit-stayed = What players added stays where it was, and may now hang in the air or be walled in ({ $count } in all): { $blocks }.
edit-bad-turn = turn must be a multiple of 90.
edit-patch-unclear =
    Nothing was changed. "{ $words }" stands { $count } times in the program, and a patch needs text that stands once. The program:
    { $program }

## Inspecting

inspect-summary = Looking around
inspect-too-far = A guest may inspect only within { $most } blocks of themselves.
inspect-off-world = This dimension only has y={ $lowest } to y={ $highest }.
inspect-box = Read from { $from } to { $to }. The player is at { $place }, facing { $facing }.
inspect-target = They look at { $id } at { $place }.
inspect-sampled = Only one column in { $spacing } each way was read and counted, so small things may be missing.
inspect-surface = What is underground was not read.
inspect-clipped = The rest of the box was not read.
inspect-built = The build "{ $name }" of { $player }, from { $from } to { $to }
inspect-by-hand = Made by hand, from { $from } to { $to }
inspect-thing = { $what }: { $materials }.
inspect-holes = Its top has gaps at { $cells }.
inspect-more = Smaller things that somebody made: { $count }.
inspect-nothing-made = Nothing there was made by anybody.
inspect-dry = No water.
inspect-water = Liquid from { $from } to { $to }: { $materials }.
inspect-nature = Nature: { $materials }.
inspect-map =
    The y of the top block, every { $step } blocks from x={ $x } eastwards, in rows from z={ $z } southwards. w water, t under a tree, b built, - none:
    { $rows }

## Undo

undo-summary = Undo { $player }'s { $name }
redo-summary = Redo { $player }'s { $name }
undo-erases = Warning: an earlier version stored this build, so its whole box is put back. That would erase { $obstacles }
undo-done = Undone: { $name }. AGENT redo puts it back.
redo-done = Redone: { $name }.
undo-nothing = { $player } has nothing to undo.
redo-nothing = { $player } has nothing to redo.
undo-busy = { $player }'s build is still going on. End it with AGENT stop first.
undo-changed = Something else was built meanwhile, so nothing was changed. Try again.
undo-gone = { $name } cannot be restored: its snapshot is gone. The game forgets snapshots when the world closes.
undo-unfinished = That did not finish: { $cells } cells are still to do. It can be tried again. { $reason }
undo-no-copy = The game took no copy of what is there now, so nothing was changed.
undo-unreadable = What was stored of { $name } cannot be read: { $reason }

## Blueprints

blueprint-summary = Blueprint { $name }
blueprint-usage = Type AGENT blueprint and then: list, save <name>, build <name> or delete <name>
blueprint-none = You have no blueprints. After a build, type AGENT blueprint save <name>.
blueprint-list = Your blueprints: { $names }
blueprint-saved = Saved. AGENT blueprint build { $name } builds it again.
blueprint-deleted = The blueprint { $name } is deleted.
blueprint-unknown = You have no blueprint named { $name }.
blueprint-no-last = You have built nothing yet.
blueprint-exists = You already have a blueprint named { $name }: delete it, or choose another name.
blueprint-limit = You can have { $most } blueprints, with names of 1 to { $length } characters.

## Files

build-planned = { $blocks } blocks ({ $size }) in { $commands } commands, planned in { $milliseconds } ms. About { $seconds } s to place.
build-unknown-format = { $path } must end in .png, .mcfunction or .mcstructure.
build-function-too-long = This takes { $commands } commands, and a function holds { $most }. Write a .mcstructure.
build-nothing-sighted = The player is looking at no block within 64 blocks.
build-request-brief = Build "{ $name }": { $blocks } blocks on free ground: { $materials }.
