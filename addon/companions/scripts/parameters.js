// The kinds of parameter. Each has the schema that the model reads and the reading of what it sends.

import { bare } from "./space.js";
import { Failure } from "./task.js";

/**
 * @template T
 * @typedef {object} Parameter
 * @property {object} schema
 * @property {string} expected
 * @property {(value: unknown) => T | undefined} read
 * @property {T} [fallback] It makes the parameter optional.
 */

/** @type {Parameter<string>} */
export const TEXT = {
  schema: { type: "string" },
  expected: "text",
  read: (value) => ((typeof value === "string" || typeof value === "number") && String(value).trim()) || undefined,
};

/** @type {Parameter<string>} */
export const ID = { ...TEXT, expected: "an id such as oak_log", read: (value) => bare(TEXT.read(value)?.toLowerCase() ?? "").replace(/ /g, "_") || undefined };

/** @type {(least: number, most: number) => Parameter<number>} */
export const between = (least, most) => ({
  schema: { type: "number" },
  expected: `a number from ${least} to ${most}`,
  read: (value) => [Number(TEXT.read(value))].find((it) => it >= least && it <= most),
});

export const NUMBER = between(-30_000_000, 30_000_000);

/** A full inventory. */
const MAX_COUNT = 36 * 64;

/** @type {Parameter<number>} */
export const COUNT = {
  schema: { type: "integer" },
  expected: `a whole number from 1 to ${MAX_COUNT}`,
  read: (value) => [between(1, MAX_COUNT).read(value)].find(Number.isInteger),
  fallback: 1,
};

/**
 * @template {string} T
 * @param {T[]} choices
 * @returns {Parameter<T>}
 */
export function oneOf(...choices) {
  return { schema: { type: "string", enum: choices }, expected: choices.join(" or "), read: (value) => choices.find((it) => it === ID.read(value)) };
}

/** @param {Record<string, Parameter<unknown>>} parameters */
export function schemaOf(parameters) {
  const entries = Object.entries(parameters);
  const required = entries.filter(([, it]) => it.fallback === undefined).map(([name]) => name);
  return { type: "object", properties: Object.fromEntries(entries.map(([name, it]) => [name, it.schema])), required: required.length > 0 ? required : undefined };
}

/**
 * @param {Record<string, Parameter<unknown>>} parameters
 * @param {unknown} sent An object, or one as JSON text.
 */
export function readAll(parameters, sent) {
  let object;
  try {
    object = Object(typeof sent === "string" ? JSON.parse(sent) : sent);
  } catch {
    throw new Failure("INVALID_PARAMS", "The parameters must be a JSON object.");
  }
  const given = new Map(Object.entries(object).map(([name, value]) => [name.toLowerCase(), value]));
  return Object.fromEntries(
    Object.entries(parameters).map(([name, { read, fallback, expected }]) => {
      const value = read(given.get(name.toLowerCase()) ?? fallback);
      if (value === undefined) throw new Failure("INVALID_PARAMS", `${name} must be ${expected}.`);
      return [name, value];
    }),
  );
}
