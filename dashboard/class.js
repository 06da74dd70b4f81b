// For a teacher: what each player built, ran and cost in a period, and the house rules.

import { api, change, refresh } from "./api.js";
import { aside, card, field, form, h, labelled, row, wideCard } from "./dom.js";
import { figures } from "./usage.js";
import { language, say } from "./words.js";

/**
 * @typedef {{count: number, listed: string[]}} Deeds
 * @typedef {{world: string, player: string, builds: Deeds, commands: Deeds, refused: number, tokens: number, cost: number, unpriced: number}} Row
 */

/** @type {(time: Date) => string} As a field of type datetime-local has it. */
const localText = (time) => new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

/** An empty end is open. */
const period = { from: localText(new Date(new Date().setHours(0, 0, 0, 0))), until: "" };

function query() {
  // The last minute counts whole.
  const [from, until] = [Date.parse(period.from) || 0, Date.parse(period.until) + 60_000 || Number.MAX_SAFE_INTEGER];
  return new URLSearchParams({ from: String(from), until: String(until) });
}

/** @param {"from" | "until"} end */
const periodField = (end) => labelled(say(end), field(period, end, { id: `period-${end}`, type: "datetime-local" }));

/** @type {Record<string, string>} Rules that are typed and not saved, by world. */
const typed = {};

/** @type {(title: string, deeds: Deeds) => HTMLElement} */
function deedList(title, { count, listed }) {
  const heading = `${say(title)}: ${count}`;
  return count ? h("details", "", h("summary", "", heading), h("pre", "", listed.join("\n") + (count > listed.length ? "\n…" : ""))) : h("p", "", heading);
}

/** @param {Row} it */
function playerCard(it) {
  const refused = it.refused > 0 && h("p", "", `${say("refused")}: ${it.refused}`);
  return card(it.player || "?", aside(`${it.world} · ${figures(it)}`), deedList("builds", it.builds), deedList("commands", it.commands), refused);
}

/** @param {{world: string, rules: string}} of */
function rulesCard({ world, rules }) {
  typed[world] ??= rules;
  const line = field(typed, world, { id: `rules-${world}`, className: "grow", maxLength: 600, placeholder: say("rulesExample"), ariaLabel: `${say("rules")}: ${world}` });
  const save = () => change("api/rules", { world, rules: typed[world] });
  return wideCard(`${say("rules")}: ${world}`, aside(rules ? say("rulesInForce", { rules }) : say("noRules")), form(save, row(line, h("button", "", say("save")))));
}

export const classroom = {
  enter: () => Object.keys(typed).forEach((world) => delete typed[world]),
  load: () => api(`api/class?${query()}`),
  /** @param {{rows: Row[], rules: {world: string, rules: string}[], audited: boolean}} data */
  draw({ rows, rules, audited }) {
    const download = h("a", { id: "class-csv", href: `api/class.csv?${query()}&lang=${language}`, download: "class.csv" }, say("downloadCsv"));
    const choice = form(refresh, row(periodField("from"), periodField("until"), h("button", { id: "show-period" }, say("show")), download));
    return [...rules.map(rulesCard), wideCard(say("period"), choice, !audited && aside(say("notAudited")), !rows.length && aside(say("nothingYet"))), ...rows.map(playerCard)];
  },
};
