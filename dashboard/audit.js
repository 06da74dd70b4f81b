// The audit report, and who called what.

import { api, aside, bar, card, h, notify, row, tag, when, wideCard } from "./dom.js";
import { say } from "./words.js";

/**
 * @typedef {{error_kind?: string | null, decided_by?: string | null, standing?: boolean, result?: {failure_reason: string | null}}} Outcome
 * @typedef {{timestamp: string, kind?: string, tool_name: string, status: string, player_name: string, world?: string | null, parameters?: Record<string, any>} & Outcome} Call
 * @typedef {{totals: {calls: number, failures: number}, average_duration_ms: number, risk_distribution: Record<string, number>, suggestions: string[]}} Report
 */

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
function act({ tool_name, parameters: { player, role, before, name } = {} }) {
  if (tool_name === "set_role") return say(before && before !== role ? "changedRole" : "setRole", { player, role: say(role ?? "guest"), before: say(before) });
  return { pause: say("pausedAgent"), resume: say("resumedAgent"), set_rules: say("setRules"), cancel_order: say("cancelledOrder", { player, name }) }[tool_name];
}

/** @param {Call} call */
function callRow(call) {
  const { timestamp, kind, tool_name, status, player_name, world, parameters = {}, result } = call;
  const sentence = kind === "admin" && act(call);
  const deed = sentence ? [` ${sentence}`] : [` ${tool_name} `, h("code", "", JSON.stringify(parameters).slice(1, -1).slice(0, 400))];
  const context = [decision(call), world].filter(Boolean).join(" · ");
  const what = h("div", "grow", h("b", "", person(player_name)), ...deed, result?.failure_reason && aside(result.failure_reason), context && aside(context));
  // The word for `unknown` is the risk's.
  return row(what, h("span", "soft", when(timestamp)), !sentence && tag(status === "unknown" ? "timeout_unknown" : status));
}

export const audit = {
  load: () => api("api/audit"),
  /** @param {{report: Report, records: Call[]}} data */
  draw({ report: { totals, average_duration_ms, risk_distribution, suggestions }, records }) {
    const list = h("div", "", ...records.map(callRow));
    const search = h("input", { type: "search", placeholder: say("search"), ariaLabel: say("search") });
    search.oninput = async () => {
      const wanted = search.value;
      /** @type {{records: Call[]} | void} */
      const found = await api(`api/audit?q=${encodeURIComponent(wanted)}`).catch(notify);
      if (found && wanted === search.value) list.replaceChildren(...found.records.map(callRow));
    };
    return [
      card(`${say("calls")}: ${totals.calls}`, bar(say("failure"), String(totals.failures), totals.failures / (totals.calls || 1), "bad"), aside(`${say("average")} ${average_duration_ms} ms`)),
      card(say("risk"), ...Object.entries(risk_distribution).map(([risk, calls]) => bar(say(risk), String(calls), calls / totals.calls))),
      card(say("suggestions"), ...suggestions.map((line) => row(line))),
      wideCard(say("newestCalls"), search, list),
    ];
  },
};
