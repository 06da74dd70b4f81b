// A treasure hunt. The first to reach each clue's place scores.

/** @type {{clue: string, at: number[]}[]} */
const clues = settings.clues ?? [];

/** @param {number} number */
function reveal(number) {
  state.number = number;
  if (number < clues.length) {
    say(`${local("Clue", "线索")} ${number + 1}/${clues.length}: ${clues[number].clue}`);
    listen({ on: "near", at: clues[number].at, radius: settings.radius ?? 4 }, { after: settings.seconds ?? 300 });
  } else {
    announceWinners(state.scores, local("found", "处"));
    end();
  }
}

if (event.on === "start") {
  if (!clues.length || !clues.every((it) => it.clue && [2, 3].includes(it.at?.length))) throw new Error("settings needs clues: [{clue, at: [x, z]}]");
  state.scores = {};
  say(local("A treasure hunt! Be the first at each place.", "寻宝开始！抢先到达每个地点。"));
  reveal(0);
} else if (event.on === "after") {
  say(local("Time is up. It was at ", "时间到。地点在 ") + clues[state.number].at.join(" "));
  reveal(state.number + 1);
} else {
  state.scores[event.player] = (state.scores[event.player] ?? 0) + 1;
  say(local(`${event.player} has found it!`, `${event.player} 找到了！`));
  reveal(state.number + 1);
}
