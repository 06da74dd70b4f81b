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
build-takes-too-long = This would take about { $minutes } minutes ({ $commands } commands), and the limit is { $most }. Make it smaller, or use mix less.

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
build-request = Build "{ $name }": { $blocks } blocks from { $from } to { $to } in { $dimension }: { $materials }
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
build-turned = It was turned { $degrees }° clockwise to face the player.
build-refused-block = The game refused { $id } at { $place } ({ $said }).
build-not-loaded = The ground at { $place } is not loaded: go nearer, or remove one of the world's ten ticking areas.
build-not-begun = Nothing was placed. { $reason }
build-undo-impossible = It could not have been undone. { $reason }
build-undo-unrecorded = Nothing was changed, since its undo cannot be recorded. { $reason }
build-without-undo = Place "{ $name }" WITHOUT undo. { $reason }
command-contents-unsaved = The game did not save what { $blocks } containers or signs there hold.
command-no-undo = This may overwrite anything and cannot be undone, since its place cannot be looked at beforehand.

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
build-uneven = The ground under it is uneven, from y={ $low } to y={ $high }.
