// The list of traces, and one trace as a waterfall.

import { api, refresh } from "./api.js";
import { aside, bar, h, menu, row, tag, when, wideCard, worded } from "./dom.js";
import { eventName, say, toolName } from "./words.js";

/**
 * @typedef {{trace_id: string, status: string, player_name: string, started_at: string, duration_ms: number | null, reason?: string | Record<string, string> | null}} Summary
 * @typedef {{event_name: string, timestamp: string, status: string, duration_ms: number | null, attributes?: Record<string, any>, payload?: object}} Step
 */

/** The events that end a span, and its kind. */
const SPANS = /** @type {const} */ ([
  [/^queue\.dequeued/, "queue"],
  [/^model\.request/, "model"],
  [/^approval\.(decided|expired)/, "approval"],
  [/^tool\.execution\.(completed|failed|cancelled)/, "tool"],
]);

/** @type {(ms: number) => string} */
const lasting = (ms) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

/** @param {Step[]} events */
function waterfall(events) {
  const times = events.map((it) => Date.parse(it.timestamp));
  const [first, total] = [Math.min(...times), Math.max(1, Math.max(...times) - Math.min(...times))];
  return events.flatMap(({ event_name, status, duration_ms, attributes = {} }, place) => {
    const kind = SPANS.find(([pattern]) => pattern.test(event_name))?.[1];
    if (!kind) return [];
    // The Python server gives some spans no duration.
    const ms = duration_ms ?? times[place] - (times[place - 1] ?? first);
    const subject = attributes.tool_name ? toolName(attributes.tool_name) : (attributes.model_name ?? attributes.provider);
    const label = [say(kind), subject, kind !== "queue" && say(status)].filter(Boolean).join(" · ");
    return bar(label, lasting(ms), ms / total, kind, Math.max(0, times[place] - ms - first) / total);
  });
}

/** @param {Step} step */
function stepDetails({ event_name, attributes: { reasons, diagnostic_summary, ...attributes } = {}, payload }) {
  const title = [eventName(event_name), attributes.tool_name && toolName(attributes.tool_name), worded(reasons ?? diagnostic_summary)].filter(Boolean).join(" · ");
  return h("details", "", h("summary", "", title), h("pre", "soft", JSON.stringify({ event_name, ...attributes, ...payload }, null, 2)));
}

/** @param {Summary} summary */
function summaryRow({ trace_id, status, player_name, started_at, duration_ms, reason }) {
  const link = h("a", { id: trace_id, href: `#traces/${encodeURIComponent(trace_id)}` }, `${player_name} · ${when(started_at)}`);
  return row(h("div", "grow", link, worded(reason) && h("p", "bad", worded(reason))), duration_ms !== null && h("span", "soft", lasting(duration_ms)), tag(status));
}

/** All, or only one status. */
let status = "";

export const traces = {
  everyMs: 5000,
  /** @param {string} id */
  load: (id) => api(id ? `api/traces/${encodeURIComponent(decodeURIComponent(id))}` : `api/traces?status=${status}`),
  /** @param {{traces: Summary[]} | {summary: Summary, events: Step[]}} data */
  draw(data) {
    if ("traces" in data) {
      const filter = menu({ id: "status", value: status, ariaLabel: say("show") }, [["", say("allTraces")], ["failed", say("onlyFailed")]], (value) => ((status = value), refresh()));
      return [wideCard(say("traces"), row(filter, aside(say("failedAreKept"))), ...(data.traces.length ? data.traces.map(summaryRow) : [aside(say("nothingYet"))]))];
    }
    return [
      wideCard(say("timeline"), summaryRow(data.summary), ...waterfall(data.events), h("a", { href: "#traces" }, say("allTraces"))),
      wideCard(say("events"), ...data.events.map(stepDetails)),
    ];
  },
};
