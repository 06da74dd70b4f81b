// Who ran what, and the audit's report.

import { api, refresh } from "./api.js";
import { aside, bar, card, h, row, tag, when, wideCard, worded } from "./dom.js";
import { argumentName, say, toolName } from "./words.js";

/**
 * @typedef {{error_kind?: string | null, decided_by?: string | null, standing?: boolean, result?: {failure_reason: string | null, reasons?: Record<string, string> | null}}} Outcome
 * @typedef {{timestamp: string, kind?: string, tool_name: string, status: string, player_name: string, world?: string | null, order?: string | null, parameters?: any} & Outcome} Call
 * @typedef {{totals: {calls: number, failures: number}, average_duration_ms: number, risk_distribution: Record<string, number>, suggestions: string[]}} Report
 */

/** Arguments that are long, and fold away. */
const FOLDED = ["program", "script"];

let query = "";

/** @type {(name: string) => string} */
const person = (name) => (name === "(operator)" ? say("operator") : name);

/** @param {Call} call */
function decision({ status, error_kind, decided_by, standing }) {
  if (!decided_by) return "";
  // Older records have a denial as a failure of this kind.
  const isDenied = status === "denied" || (status === "failure" && error_kind === "DENIED");
  return say(isDenied ? "deniedBy" : standing ? "approvedStanding" : "approvedBy", { who: person(decided_by) });
}

/**
 * An admin's act as a sentence, without its subject.
 * @param {Call} call
 */
function act({ tool_name, parameters }) {
  const { player, role, before, name, provider, model } = parameters ?? {};
  if (tool_name === "set_role") return say(before && before !== role ? "changedRole" : "setRole", { player, role: say(role ?? "guest"), before: say(before) });
  const changes = Object.entries(parameters ?? {}).map(([path, value]) => `${say(path)}: ${plain(value) || "–"}`).join("; ");
  const sentences = { pause: "pausedAgent", resume: "resumedAgent", set_rules: "setRules", cancel_order: "cancelledOrder", set_model: "setModel", set_settings: "setSettings", game_trial: "ranTrial" };
  return Object.hasOwn(sentences, tool_name) && say(Reflect.get(sentences, tool_name), { player, name, provider, model, changes });
}

/** @type {(value: unknown) => string} */
function plain(value) {
  if (Array.isArray(value)) return value.map(plain).join(", ");
  return value && typeof value === "object" ? Object.entries(value).map(([name, it]) => `${name} ${plain(it)}`).join(", ") : String(value ?? "");
}

/** @type {(entry: [string, unknown]) => import("./dom.js").Child} */
function argument([name, value]) {
  if (name.startsWith("command")) return h("pre", "", [value].flat().map((it) => `/${plain(it).replace(/^\//, "")}`).join("\n"));
  if (FOLDED.includes(name)) return h("details", "", h("summary", "", say("program")), h("pre", "", plain(value)));
  return plain(value) !== "" && h("div", "", h("span", "soft", `${argumentName(name)}: `), plain(value));
}

/** @param {Call} call */
function callRow(call) {
  const { timestamp, kind, tool_name, status, player_name, world, order, parameters, result } = call;
  const sentence = kind === "admin" && act(call);
  const deed = sentence ? [` ${sentence}`] : [` · ${toolName(tool_name)}`, ...Object.entries(parameters ?? {}).map(argument)];
  const [reason, context] = [worded(result?.reasons ?? result?.failure_reason), [order && say("byOrder", { name: order }), decision(call), world].filter(Boolean).join(" · ")];
  const what = h("div", "grow", h("b", "", person(player_name)), ...deed, reason && aside(reason), context && aside(context));
  // The word for `unknown` is the risk's.
  return h("div", { key: `${timestamp} ${tool_name}`, className: "row" }, what, h("span", "soft", when(timestamp)), !sentence && tag(status === "unknown" ? "timeout_unknown" : status));
}

export const audit = {
  everyMs: 3000,
  load: () => api(`api/audit?q=${encodeURIComponent(query)}`),
  /** @param {{report: Report, records: Call[]}} data */
  draw({ report: { totals, average_duration_ms, risk_distribution, suggestions }, records }) {
    const oninput = (/** @type {Event & {target: HTMLInputElement}} */ event) => {
      query = event.target.value;
      refresh();
    };
    const search = h("input", { id: "search", type: "search", value: query, placeholder: say("search"), ariaLabel: say("search"), oninput });
    return [
      wideCard(say("whoRanWhat"), search, h("div", { id: "calls" }, ...(records.length ? records.map(callRow) : [aside(say(query ? "nothingFound" : "nothingYet"))]))),
      card(`${say("calls")}: ${totals.calls}`, bar(say("failure"), String(totals.failures), totals.failures / (totals.calls || 1), "bad"), aside(`${say("average")} ${average_duration_ms} ms`)),
      card(say("risk"), ...Object.entries(risk_distribution).map(([risk, calls]) => bar(say(risk), String(calls), calls / totals.calls))),
      card(say("suggestions"), ...suggestions.map((line) => row(line))),
    ];
  },
};
