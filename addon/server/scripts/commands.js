// Runs the agent's commands. The game tells a script only whether one worked.

import { world } from "@minecraft/server";

import { answerQuery } from "./queries.js";

/** @typedef {{status: "done" | "failed" | "unparsed" | "unreadable", message?: string, body?: object}} Outcome */

/**
 * @param {string} line
 * @returns {Outcome}
 */
export function runCommand(line) {
  try {
    const { successCount } = world.getDimension("overworld").runCommand(line);
    return { status: successCount > 0 ? "done" : "failed", body: successCount > 1 ? { successCount } : undefined };
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    return { status: /syntax|pars(e|ing)|unknown command/i.test(message) ? "unparsed" : "failed", message };
  }
}

/**
 * @param {string[]} lines
 * @returns {import("./jobs.js").Work}
 */
export function* runAll(lines) {
  const outcomes = [];
  for (const line of lines) {
    if (outcomes.length > 0) yield;
    outcomes.push((yield* answerQuery(line)) ?? runCommand(line));
  }
  return { ok: true, payload: outcomes };
}
