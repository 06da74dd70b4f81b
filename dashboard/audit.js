// The audit report, and who called what.

import { api, aside, bar, card, h, notify, row, tag, when, wideCard } from "./dom.js";
import { say } from "./words.js";

/**
 * @typedef {{timestamp: string, tool_name: string, status: string, player_name: string, parameters?: object, result?: {failure_reason: string | null}}} Call
 * @typedef {{totals: {calls: number, failures: number}, average_duration_ms: number, risk_distribution: Record<string, number>, suggestions: string[]}} Report
 */

/** @param {Call} call */
function callRow({ timestamp, tool_name, status, player_name, parameters = {}, result }) {
  const what = h("div", "grow", h("b", "", player_name), ` ${tool_name} `, h("code", "", JSON.stringify(parameters).slice(1, -1).slice(0, 400)), result?.failure_reason && aside(result.failure_reason));
  return row(what, h("span", "soft", when(timestamp)), tag(status));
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
