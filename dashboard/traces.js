// The list of traces, and one trace as a waterfall.

import { api, aside, bar, h, row, tag, when, wideCard } from "./dom.js";
import { say } from "./words.js";

/**
 * @typedef {{trace_id: string, status: string, player_name: string, started_at: string, duration_ms: number | null}} Summary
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
    const subject = attributes.tool_name ?? attributes.model_name ?? attributes.provider;
    const label = [say(kind), subject, kind !== "queue" && say(status)].filter(Boolean).join(" · ");
    return bar(label, lasting(ms), ms / total, kind, Math.max(0, times[place] - ms - first) / total);
  });
}

/** @param {Step} step */
function stepDetails({ event_name, attributes, payload }) {
  return h("details", "", h("summary", "", event_name), h("pre", "soft", JSON.stringify({ ...attributes, ...payload }, null, 2)));
}

/** @param {Summary} summary */
function summaryRow({ trace_id, status, player_name, started_at, duration_ms }) {
  const link = h("a", { id: trace_id, className: "grow", href: `#traces/${encodeURIComponent(trace_id)}` }, `${player_name} · ${when(started_at)}`);
  return row(link, duration_ms !== null && h("span", "soft", lasting(duration_ms)), tag(status));
}

export const traces = {
  everyMs: 5000,
  /** @param {string} id */
  load: (id) => api(id ? `api/traces/${encodeURIComponent(decodeURIComponent(id))}` : "api/traces"),
  /** @param {{traces: Summary[]} | {summary: Summary, events: Step[]}} data */
  draw(data) {
    if ("traces" in data) return [wideCard(say("traces"), ...(data.traces.length ? data.traces.map(summaryRow) : [aside(say("nothingYet"))]))];
    const reason = data.events.at(-1)?.attributes?.diagnostic_summary;
    return [
      wideCard(say("timeline"), summaryRow(data.summary), reason && h("p", "bad", String(reason)), ...waterfall(data.events), h("a", { href: "#traces" }, say("allTraces"))),
      wideCard(say("events"), ...data.events.map(stepDetails)),
    ];
  },
};
