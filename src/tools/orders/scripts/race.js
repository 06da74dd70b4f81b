// A race against the clock. Each player's time runs from the start to the finish, and their best counts.

const { start, finish, radius = 3, seconds = 300, racers = Infinity } = settings;
const [START, FINISH] = [0, 1];

function conclude() {
  announceWinners(state.best, local("s", "秒"), true);
  end();
}

if (event.on === "start") {
  if (![start, finish].every((it) => [2, 3].includes(it?.length))) throw new Error("settings needs start and finish, each [x, z]");
  Object.assign(state, { began: {}, best: {} });
  const [from, to] = [start.join(" "), finish.join(" ")];
  say(local(`A race from ${from} to ${to}, open for ${seconds} s! Your clock starts at the start.`, `赛跑：从 ${from} 到 ${to}，限时 ${seconds} 秒！到达起点即开始计时。`));
  listen({ on: "near", at: start, radius }, { on: "near", at: finish, radius }, { after: seconds });
} else if (event.on === "after") {
  conclude();
} else if (event.index === START) {
  state.began[event.player] = event.time;
  say(local("Go!", "出发！"), event.player);
} else if (event.index === FINISH && event.player in state.began) {
  const time = Math.round((event.time - state.began[event.player]) / 100) / 10;
  delete state.began[event.player];
  state.best[event.player] = Math.min(time, state.best[event.player] ?? time);
  say(local(`${event.player} has finished in ${time} s.`, `${event.player} 用时 ${time} 秒到达终点。`));
  if (Object.keys(state.best).length >= racers) conclude();
}
