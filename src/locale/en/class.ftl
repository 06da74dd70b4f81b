## Many requests at once

approvals-heading = { $count } requests wait for you:
approvals-entry = {"["}{ $number }] { $players }:
approvals-how = Type AGENT approve all, AGENT approve <number>, or the same with deny.
approval-how-by-number = Others wait too, so type AGENT approve { $number } or AGENT deny { $number } within { $seconds } s.
approvals-approved = Requests approved: { $count }.
approvals-denied = Requests denied: { $count }.
approvals-too-new = { $count } came too late for you to have read, and still wait(s).
roles-members = Trusted now: { $players }. Whoever joins later is not.
roles-guests = Guests now: { $players }.
roles-one-by-one = That takes one player at a time. AGENT pause stops everyone, and a player called "all" goes in quotes.

## Undo for all

undo-all-usage = Type AGENT undo all, or for the builds of the last 45 minutes AGENT undo all 45.
undo-all-nothing = Nobody has a build from that time that can be undone.
undo-all-request = Take back { $count } build(s), the oldest from { $time }: { $players }. For fewer, deny this and add the minutes, as in AGENT undo all 45.
undo-all-too-old = { $count } more are too old for this, and stay.
undo-all-summary = Take back { $count } build(s)
undo-all-progress = Taking back builds: { $done }/{ $count }
undo-all-done = Builds taken back: { $count }. AGENT redo <player> puts one back.
undo-all-partly = { $done } of { $count } builds were taken back. These stay:
undo-all-line = { $name } ({ $player }): { $said }

## House rules

rules-none = This world has no house rules. An admin sets them, as in: AGENT rules give hints, not answers
rules-shown = House rules: { $rules }
rules-too-long = House rules have at most { $most } characters. The old ones stay.

## Plots

plots-name = plots
plots-summary = Plots
plots-usage = Type AGENT plots, AGENT plots make, AGENT plots make <size>, or AGENT plots remove.
plots-size = A plot's side is from { $least } to { $most }.
plots-nobody = Nobody here needs a plot: all are admins, or have one.
plots-none = There is no plot. An admin marks out one for each player with AGENT plots make.
plots-list = Plots: { $plots }
plots-done = Plots marked out: { $count }, each { $size } by { $size }. Their holders' builds now keep to them. AGENT plots remove ends that.
plots-unsigned = Their signs are blank, since only the add-on can write on one.
plots-removed = The plots are gone. What was built on them stays.
plot-yours = Your plot is at { $place }, and your builds go there. Try: @ai take me to my plot
plot-outside = Not built: it is { $width } by { $depth }, and must lie on free ground within the plot of { $size } by { $size }. That is from { $from } to { $to }. Make it smaller, give it no place, or undo an earlier build.
plot-of-another = Not built: that is the plot of { $player }.

## The report

class-columns = World,Player,Builds,Commands,Refused,Tokens,Cost in dollars,Names of builds,Commands run
