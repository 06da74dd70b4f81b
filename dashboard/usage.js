// Tokens and cost by day, player and model, and today against the budgets.

import { api } from "./api.js";
import { aside, bar, card, h, wideCard } from "./dom.js";
import { language, say } from "./words.js";

/**
 * @typedef {{day: string, world: string, player: string, model: string, tokens: number, cost: number, unpriced: number}} Spending
 * @typedef {{tokens: number, cost: number, unpriced: number}} Sum
 */

const MAX_BARS = 8;
/** A whole class fits. */
const MAX_BARS_TODAY = 40;

/** @type {(tokens: number) => string} */
const count = (tokens) => tokens.toLocaleString(language, { notation: "compact", maximumFractionDigits: 1 });

/** @type {(rows: Sum[]) => Sum} */
const sum = (rows) => rows.reduce((all, it) => ({ tokens: all.tokens + it.tokens, cost: all.cost + it.cost, unpriced: all.unpriced + it.unpriced }), { tokens: 0, cost: 0, unpriced: 0 });

/**
 * Tokens with no known price are counted at a cautious one, which makes the cost an estimate.
 * @type {(sum: Sum) => string}
 */
const price = ({ cost, unpriced }) => `${unpriced > 0 ? "≈" : ""}$${cost.toFixed(cost < 1 ? 4 : 2)}`;

/** @type {(sum: Sum) => string} */
export const figures = (it) => `${price(it)} · ${count(it.tokens)} ${say("tokens")}`;

/** @type {(row: Spending) => string} */
const seat = ({ player, world }) => `${player || "?"} (${world})`;

/**
 * A free model costs nothing, so there tokens rank.
 * @type {(sums: Sum[]) => "cost" | "tokens"}
 */
const measure = (sums) => (sums.some((it) => it.cost > 0) ? "cost" : "tokens");

/**
 * @param {Spending[]} rows
 * @param {(row: Spending) => string} key
 */
const grouped = (rows, key) => [...new Set(rows.map(key))].map((name) => ({ name, ...sum(rows.filter((it) => key(it) === name)) }));

/** @type {(rows: Spending[], key: (row: Spending) => string, most: number) => HTMLElement[]} The dearest first, and those past `most` as one. */
function ranking(rows, key, most) {
  const groups = grouped(rows, key).sort((a, b) => b.cost - a.cost || b.tokens - a.tokens);
  const [by, rest] = [measure(groups), groups.splice(most)];
  if (rest.length) groups.push({ name: say("others", { count: String(rest.length) }), ...sum(rest) });
  return groups.length ? groups.map((it) => bar(it.name, figures(it), it[by] / (groups[0][by] || 1))) : [aside(say("nothingYet"))];
}

/** @type {(days: string[], rows: Spending[]) => HTMLElement} */
function dayChart(days, rows) {
  const sums = days.map((day) => sum(rows.filter((it) => it.day === day)));
  const by = measure(sums);
  const most = Math.max(...sums.map((it) => it[by])) || 1;
  const columns = days.map((day, place) => {
    const [column, label] = [h("div", ""), `${day}: ${figures(sums[place])}`];
    column.style.height = `${(sums[place][by] / most) * 85}%`;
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
    const budgets = (most, key) => (most === null ? [] : grouped(today, key).sort((a, b) => b.tokens - a.tokens).slice(0, 3).map((it) => budget(it.name, `${count(it.tokens)} / ${count(most)}`, it.tokens / most)));
    return [
      card(say("spentToday"), h("p", "", figures(sum(today))), ...ranking(today, seat, MAX_BARS_TODAY)),
      card(
        say("budgetsToday"),
        limits.cost !== null && budget(say("server"), `${price(sum(today))} / $${limits.cost}`, sum(today).cost / limits.cost),
        aside(say("nearestLimits")),
        ...budgets(limits.world, (it) => it.world),
        ...budgets(limits.player, seat),
      ),
      wideCard(say("byDay"), h("p", "", figures(sum(rows))), dayChart(days, rows)),
      card(say("byPlayer"), ...ranking(rows, seat, MAX_BARS)),
      card(say("byModel"), ...ranking(rows, (it) => it.model, MAX_BARS)),
    ];
  },
};
