// A tool file as the core sees it, and the core's arguments as the tool wants them.

const { Failure } = require("./failure.js");

/** @import { Args, Parameter, Tool } from "./types.js" */

const CATEGORIES = ["perception", "movement", "chat", "block", "inventory", "combat"];
const TYPES = ["string", "number", "integer", "boolean", "object", "array"];
const USUAL_TIMEOUT = 30_000;
const LONGEST_TIMEOUT = 300_000;

/** @param {Tool} tool */
function categoryOf(tool) {
  return CATEGORIES.find((name) => name === String(tool.class).toLowerCase()) ?? "custom";
}

/**
 * Queries and chat leave the body alone, so they may run beside an action.
 * @param {Tool} tool
 */
function isAction(tool) {
  return !["perception", "chat"].includes(categoryOf(tool));
}

/** @param {Tool} tool */
function timeoutOf(tool) {
  return Math.min(Math.ceil(Number(tool.timeout)) || USUAL_TIMEOUT, LONGEST_TIMEOUT);
}

/**
 * @param {Tool} tool
 * @returns {Parameter[]}
 */
function parametersOf(tool) {
  return (tool.args ?? []).map((it) => (typeof it === "string" ? { name: it } : it));
}

/** @param {Parameter} parameter */
function schemaOf({ type, description, enum: choices }) {
  // Some providers refuse an array without `items`.
  return { type: TYPES.find((it) => it === type), items: type === "array" ? {} : undefined, enum: choices, description };
}

/** @param {Tool} tool */
function describe(tool) {
  const parameters = parametersOf(tool);
  const required = parameters.filter((it) => it.required).map((it) => it.name);
  const properties = Object.fromEntries(parameters.map((it) => [it.name, schemaOf(it)]));
  return {
    name: tool.name,
    description: String(tool.description ?? tool.name),
    category: categoryOf(tool),
    input_schema: { type: "object", properties, required: required.length > 0 ? required : undefined },
    // The core's timer runs on during a flight, so it must outlast one.
    execution: { timeout_max_ms: Math.max(timeoutOf(tool), USUAL_TIMEOUT) },
  };
}

/** @param {string} message */
const invalid = (message) => new Failure("INVALID_PARAMS", message);

/**
 * @param {Parameter} parameter
 * @param {unknown} value
 */
function convert({ name, type, enum: choices, minimum = -Infinity }, value) {
  if (choices) {
    const choice = choices.find((it) => String(it).toLowerCase() === String(value).toLowerCase());
    if (choice === undefined) throw invalid(`${name} must be one of ${choices.join(", ")}.`);
    return choice;
  }
  if (type === "number" || type === "integer") {
    const number = typeof value === "string" && value.trim() ? Number(value) : value;
    if (typeof number !== "number" || !Number.isFinite(number)) throw invalid(`${name} must be a number.`);
    if (number < minimum) throw invalid(`${name} must be at least ${minimum}.`);
    return type === "integer" ? Math.floor(number) : number;
  }
  if (type === "boolean") return String(value) === "true";
  if (type === "string" && typeof value === "object") throw invalid(`${name} must be text.`);
  return type === "string" ? String(value) : value;
}

/**
 * @param {Tool} tool
 * @param {unknown} given An object, or its JSON.
 * @returns {Args}
 */
function readArguments(tool, given) {
  let args;
  try {
    args = { ...(typeof given === "string" ? JSON.parse(given || "{}") : given) };
  } catch {
    throw invalid("The arguments must be a JSON object.");
  }
  for (const parameter of parametersOf(tool)) {
    const value = args[parameter.name];
    if (value !== undefined && value !== null) args[parameter.name] = convert(parameter, value);
    else if (parameter.required) throw invalid(`${parameter.name} is missing.`);
    else delete args[parameter.name];
  }
  return args;
}

module.exports = { describe, isAction, readArguments, timeoutOf };
