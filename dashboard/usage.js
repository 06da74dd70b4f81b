// Tokens and cost by day, player and model, and today against the budgets.

import { api, aside, bar, card, h, wideCard } from "./dom.js";
import { language, say } from "./words.js";

/**
 * @typedef {{day: string, world: string, player: string, model: string, tokens: number, cost: number, unpriced: number}} Spending
 * @typedef {{tokens: number, cost: number, unpriced: number}} Sum
 */

const MAX_BARS = 8;

/** @type {(tokens: number) => string} */
const count = (tokens) => tokens.toLocaleString(language, { notation: "compact", maximumFractionDigits: 1 });

/** @type {(rows: Spending[]) => Sum} */
const sum = (rows) => rows.reduce((all, it) => ({ tokens: all.tokens + it.tokens, cost: all.cost + it.cost, unpriced: all.unpriced + it.unpriced }), { tokens: 0, cost: 0, unpriced: 0 });

/**
 * Tokens with no known price are counted at a cautious one, which makes the cost an estimate.
 * @type {(sum: Sum) => string}
 */
const price = ({ cost, unpriced }) => `${unpriced > 0 ? "≈" : ""}$${cost.toFixed(cost < 1 ? 4 : 2)}`;

/** @type {(sum: Sum) => string} */
export const figures = (it) => `${count(it.tokens)} ${say("tokens")} · ${price(it)}`;

/** @type {(row: Spending) => string} */
const seat = ({ player, world }) => `${player || "?"} (${world})`;

/**
 * The largest first.
 * @param {Spending[]} rows
 * @param {(row: Spending) => string} key
 */
function grouped(rows, key) {
  const groups = [...new Set(rows.map(key))].map((name) => ({ name, ...sum(rows.filter((it) => key(it) === name)) }));
  return groups.sort((a, b) => b.tokens - a.tokens).slice(0, MAX_BARS);
}

/** @type {(rows: Spending[], key: (row: Spending) => string) => HTMLElement[]} */
function ranking(rows, key) {
  const groups = grouped(rows, key);
  return groups.length ? groups.map((it) => bar(it.name, figures(it), it.tokens / groups[0].tokens)) : [aside(say("nothingYet"))];
}

/** @type {(days: string[], rows: Spending[]) => HTMLElement} */
function dayChart(days, rows) {
  const sums = days.map((day) => sum(rows.filter((it) => it.day === day)));
  const most = Math.max(1, ...sums.map((it) => it.tokens));
  const columns = days.map((day, place) => {
    const [column, label] = [h("div", ""), `${day}: ${figures(sums[place])}`];
    column.style.height = `${(sums[place].tokens / most) * 85}%`;
    return h("div", { title: label, ariaLabel: label, role: "img", tabIndex: 0 }, column, h("span", "soft", day.slice(-2)));
  });
  return h("div", "columns", ...columns);
}

/** @type {(label: string, shown: string, share: number) => HTMLElement} */
const budget = (label, shown, share) => bar(label, shown, share, share >= 1 ? "bad" : share >= 0.8 ? "approval" : "good");

export const usage = {
  everyMs: 10_000,
  load: () => api("api/usage"),
  /** @param {{days: string[], rows: Spending[], limits: Record<"cost" | "world" | "player", number | null>}} data */
  draw({ days, rows, limits }) {
    const today = rows.filter((it) => it.day === days.at(-1));
    /** @type {(most: number | null, key: (row: Spending) => string) => HTMLElement[]} */
    const budgets = (most, key) => (most === null ? [] : grouped(today, key).slice(0, 3).map((it) => budget(it.name, `${count(it.tokens)} / ${count(most)}`, it.tokens / most)));
    return [
      wideCard(`${say("byDay")}: ${figures(sum(rows))}`, dayChart(days, rows)),
      card(
        `${say("today")}: ${figures(sum(today))}`,
        limits.cost !== null && budget(say("server"), `${price(sum(today))} / $${limits.cost}`, sum(today).cost / limits.cost),
        ...budgets(limits.world, (it) => it.world),
        ...budgets(limits.player, seat),
      ),
      card(say("byPlayer"), ...ranking(rows, seat)),
      card(say("byModel"), ...ranking(rows, (it) => it.model)),
    ];
  },
};
