// Talks to the server, and says what went wrong.

import { fill } from "./dom.js";
import { language, say } from "./words.js";

export class NotLoggedIn extends Error {}
export class Unreachable extends Error {}

/** @type {unknown} */
let noticed = null;

/** @param {unknown} problem Anything but an error clears the notice. */
export function notify(problem) {
  noticed = problem;
  fill("#notice", [problem instanceof Error && problem.message]);
}

/**
 * @param {string} path
 * @param {object} [body] With one, it is a POST. A file goes as it is, and all else as JSON.
 * @returns {Promise<any>}
 */
export async function api(path, body) {
  const [kind, sent] = body instanceof Blob ? ["application/octet-stream", body] : ["application/json", JSON.stringify(body)];
  const request = body && { method: "POST", headers: { "content-type": kind }, body: sent };
  const response = await fetch(`${path}${path.includes("?") ? "&" : "?"}lang=${language}`, request).catch(() => null);
  const answer = await response?.json().catch(() => null);
  // A proxy answers for a server that is down.
  if (!response || (response.status >= 502 && !answer)) throw new Unreachable(say("unreachable"));
  if (noticed instanceof Unreachable) notify(null);
  if (response.status === 401) throw new NotLoggedIn(say("wrongToken"));
  if (!response.ok) throw new Error(answer?.detail ?? say("notFound"));
  return answer;
}

/** Has the page asked for and drawn again. */
export const refresh = () => void dispatchEvent(new Event("changed"));

/**
 * Posts a change, and returns whether it was made.
 * @param {string} path
 * @param {object} body
 */
export async function change(path, body) {
  const problem = await api(path, body).then(() => null, (error) => error);
  notify(problem);
  refresh();
  return !problem;
}

/** @type {(problem: unknown) => string} */
export const messageOf = (problem) => (problem instanceof Error ? problem.message : String(problem));
