// What stands between an order's script and the agent. Values cross as JSON, and guide.md explains the names.

/** More do not fit the chat. */
const MAX_RANKED = 10;

/**
 * Objects have no prototype, since players' names are their keys, and a player may be called "constructor".
 * @param {string} json
 */
const bare = (json) => JSON.parse(json, (_, it) => (it && typeof it === "object" && !Array.isArray(it) ? Object.setPrototypeOf(it, null) : it));

/**
 * @param {string} source
 * @param {string} json
 */
export function perform(source, json) {
  const input = JSON.parse(json);
  /** @type {{said: [string, string | null][], runs: [number, string | null][], listens: When[] | null}} */
  const wanted = { said: [], runs: [], listens: null };
  const nameOf = (/** @type {unknown} */ player) => (player == null ? null : String(player));
  const given = {
    event: input.event,
    order: input.order,
    settings: JSON.parse(input.settings),
    state: bare(input.state),
    /** @type {typeof listen} */
    listen: (...all) => void (wanted.listens = all.flat()),
    end: () => listen(),
    /** @type {typeof say} */
    say: (text, player) => void wanted.said.push([String(text), nameOf(player)]),
    /** @type {typeof run} */
    run(index, player) {
      if (!Number.isInteger(index) || !order.commands[index]) throw new RangeError("run takes the index of one of the order's commands");
      wanted.runs.push([index, nameOf(player)]);
    },
    /** @type {typeof local} */
    local: (english, chinese) => (order.language === "zh" ? chinese : english),
    /** @type {typeof announceWinners} */
    announceWinners(scores, unit, isLowestBest) {
      const ranked = Object.entries(scores).sort((a, b) => (isLowestBest ? a[1] - b[1] : b[1] - a[1]));
      if (ranked.length === 0) return say(local("Nobody has won.", "没有人获胜。"));
      const rank = (/** @type {number} */ score) => ranked.findIndex((it) => it[1] === score) + 1;
      const winners = ranked.filter(([, score]) => rank(score) === 1).map(([name]) => name);
      const lines = ranked.slice(0, MAX_RANKED).map(([name, score]) => `${rank(score)}. ${name}: ${score} ${unit}`);
      say(lines.join("\n"));
      say(local("Winner: ", "获胜者：") + winners.join(", "));
      for (const name of winners) order.commands.forEach((_, index) => run(index, name));
    },
  };
  Object.assign(globalThis, given);
  new Function(source)();
  return JSON.stringify({ ...wanted, state: JSON.stringify(state ?? {}) });
}
