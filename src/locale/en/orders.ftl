## Making one

order-summary = Standing order { $order }
order-request = Until it is cancelled, and with no further yes: { $order }
order-for-caller = It will act in the name of { $player }.
order-set = Set: { $order } AGENT orders cancel { $name } ends it.
order-costs = "{ $name }" asks the model each time that it fires, up to { $most } times a minute, which is paid from your budget.
order-needs-owner = It fires only while its owner is in the world.
order-script-decides = Its script may run these commands on any player, at any time, and again and again.
order-prize = These commands are the prize, and run once for each winner.
order-guide-summary = Reading how games work
order-no-name = Give the order a name.
order-no-when = "when" needs after, every or on.
order-empty = The order does nothing. Give it say, commands, ask, game or script.
order-script-speaks = An order with a game or a script takes no say or ask.
order-never-listens = Not set: the script waits for nothing. It must call listen when event.on is "start".
order-too-many-words = An order says or asks at most { $most } characters.
order-too-often = Not set: the shortest interval for that is { $least } s.
order-too-late = Not set: an order waits at most { $most } days.
order-too-wide = Not set: the radius is at most { $most }.
order-bad-time = "{ $time }" is no time. For clock write 18:30, and for daytime dawn, noon, dusk, midnight or ticks.
order-bad-place = "at" must be x, y and z.
order-unknown-block = "{ $id }" is no block.
order-no-chat = Not set: this server does not let the agent hear its chat. Its world needs the Beta APIs for that.
order-no-addon = Not set: only the newest mcbe-agent add-on can tell of deaths, broken blocks and buttons.
order-relative-blocks = Not set: an order that players set off changes blocks only at fixed coordinates, with no ~ or ^.
order-overwrites = Not set: nobody watches when an order fires, so it may not do this.
order-limit = Not set: a player has at most { $each } orders, and a world { $most }. Cancel some with AGENT orders cancel.
order-script-too-large = A script, its settings and its state have at most { $most } KiB each.
order-script-too-busy = One run of a script has at most { $actions } messages and commands, and listens for { $triggers } things.

## Describing one

order-described = "{ $name }": { $when }: { $what }.
order-says = says "{ $words }"
order-asks = asks the model, which costs tokens: "{ $words }"
order-has-script = runs a script
order-runs = runs { $commands }
when-start = at once
when-once = once, { $when }
when-after = in { $span }
when-every = every { $span }
when-dusk = each dusk
when-dawn = each dawn
span-seconds = { $count } s
span-minutes = { $count } min
span-hours = { $count } h
when-clock = each day at { $time }
when-daytime = each game day at tick { $ticks }
when-join = when a player joins
when-chat = when a player says "{ $words }"
when-any-chat = when a player says anything
when-near = when a player comes within { $radius } of { $place }
when-death = when a player dies
when-break = when a player breaks { $block }
when-any-break = when a player breaks a block
when-button = when a player presses a button
when-at = { $event } at { $place }

## Listing and ending them

orders-heading = Standing orders. End one with AGENT orders cancel <name>.
orders-none = There is no standing order. Try: @ai greet everyone who joins
orders-usage = Type AGENT orders, AGENT orders cancel <name>, or AGENT orders cancel all.
order-owner = By { $player }.
order-paused = Held while the agent is paused.
order-held = Held, since its owner has a lower role now.
order-elsewhere = It belongs to another save.
order-unknown = No order is called "{ $name }". There are: { $names }
order-cancelling = Cancel the order "{ $name }"
orders-cancelled = Cancelled: { $names }
order-cancelled-by-admin = An admin has cancelled your order "{ $name }".
order-needs-yes = Not run: this now needs an admin's yes, which an order cannot ask for.
order-failed = Your order "{ $name }" has failed: { $reason }
order-stopped = Your order "{ $name }" has stopped, since it failed { $count } times in a row: { $reason }
order-missed = Your order "{ $name }" did not run. It was due at { $time }, when you or the world were away, or it was held.
