## Roles

blocked = An admin has blocked you from the agent.
paused = The agent is paused in this world. An admin ends that with AGENT resume.
resumed = The agent takes questions again.
roles-list = Admins: { $admins }. Trusted: { $members }. Blocked: { $blocked }. Add a player's name to change their role.
role-is-admin = { $player } is an admin, which only config.json can change.
role-member = { $player } is trusted: everyday commands on themselves now run at once.
role-guest = { $player } is a guest: whatever changes the world needs an admin's yes.
role-blocked = { $player } is blocked from the agent.
denied-addon = Refused: a command may not speak as an add-on.

## Approvals

approval-heading = Approval { $id }: { $player } wants to run
approval-how = Type AGENT approve or AGENT deny within { $seconds } s.
command-for-good = { $command } (this cannot be undone)
approval-trust-hint = To let their everyday commands run at once: AGENT trust { $player }
approval-waiting = Waiting up to { $seconds } s for an admin's approval ({ $id }).
approval-expired = Approval { $id } for { $player } has expired.
approval-approved = Approved { $id } for { $player }.
approval-denied = Denied { $id } for { $player }.
approval-once-only = Approved once. A standing approval covers only your own requests: use AGENT trust { $player }
approval-always = Your own requests now run at once, until the game disconnects or you type AGENT deny always.
approval-conversation = Your own requests in this conversation now run at once, until you type AGENT deny conv.
approval-revoked = That standing approval is off.
approval-none = Nothing waits for your approval.
approval-unknown = No request has the id "{ $id }". It may have expired.
approval-too-many = Not run: { $most } requests of this player already wait for approval.
approval-too-long = Not run: one approval covers at most { $most } commands.
approval-nobody = Not run: it needs approval, and this world has no admin.
call-denied = Not run: the request was denied.
call-expired = Not run: the approval expired with no answer.

## Limits and usage

rate-limited = Too many requests: the limit is { $most } a minute. Try again in { $seconds } s.
cap-player = your { $most } tokens
cap-world = this world's { $most } tokens
cap-server = the server's ${ $most }
cap-others = the part of { $cap } that is not kept for its owner
cap-guests = the guests' share of { $cap }
cap-guest = one guest's part of { $cap }
budget-spent = Today's budget is used up: { $cap }. It renews at midnight. The operator's limit is { $setting }.
budget-warning = { $percent }% of today's budget is used: { $cap } ({ $setting }).
usage-heading = Usage today:
usage-line = { $subject }: { $tokens } tokens ({ $input } in, { $cached }% cached; { $output } out), { $requests } request(s), { $cost }
usage-you = You
usage-world = This world
usage-left = You have { $tokens } of { $most } tokens left.
usage-server = The server has spent ${ $dollars } of ${ $most }.
usage-total = Last { $days } day(s)
cost = ${ $dollars }
cost-guessed = about ${ $dollars } ({ $tokens } tokens have no known price)
operator-only = Only an admin of the server's own world may do that.
member-only = Only trusted players may do that. An admin can type AGENT trust <player>.
approval-replaced = This request is new, and your yes may have been meant for another. Read it, and type AGENT approve { $id }
approval-too-quick = Not approved: that came too soon to have been read. Read the request, and press again.
model-unpriced = The price of { $model } is not known, so it counts as ${ $input } in and ${ $output } out for a million tokens. Add its price under prices in config.json.
approval-usage = Type AGENT approve or AGENT deny, and then at most a number, an id or all.
approval-which = Several requests wait. Add the number or the id of the one that you mean, or all:
approval-doubt = The agent has read a note by { $player } (see AGENT memory), which may have led it to this. Agree only if you asked for it.
