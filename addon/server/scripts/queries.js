// Answers the commands that are run for their output, in the fields that the game gives over /wsserver.

import { world } from "@minecraft/server";

import { named } from "./capabilities.js";
import { CELLS_PER_STEP, DIMENSIONS } from "./reading.js";

/** @typedef {import("@minecraft/server").Player} Player */
/** @typedef {import("./commands.js").Outcome} Outcome */
/** @typedef {{self?: Player, dimension: import("@minecraft/server").Dimension}} Origin */

const EYE_HEIGHT = 1.62;
const MAX_SCORES = 50;
const WEATHERS = ["Clear", "Rain", "Thunder"];
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
/** The targets that need none of the game's filters. */
const TARGET = String.raw`@a\[name=${QUOTED}\]|@[asp]|${QUOTED}|[^\s"@]+`;
/** How the agent says for whom and where a command runs. */
const ORIGIN = new RegExp(String.raw`^execute (?:as (${TARGET}) at @s|in (${DIMENSIONS.join("|")})) run (.*)$`);
/** These change nothing, and "done" would pass for their answer. */
const OUTPUT_ONLY = new RegExp(
  String.raw`^(?:(?:locate|help|\?|list|querytarget|gettopsolidblock|getlocalplayername|getspawnpoint|getchunk\w+|(?:time|weather) query|tickingarea list|scoreboard \w+ list)(?: |$)|tag (?:${TARGET}|@\w+(?:\[.*\])?) list$|gamerule(?: \w+)?$)`,
  "i",
);

/** @type {string | undefined} No stable call reads it, so it is known only after a change. */
let weather;
world.afterEvents.weatherChange.subscribe(({ newWeather }) => (weather = newWeather));

/** @param {string} word */
const unquoted = (word) => (word.startsWith('"') ? JSON.parse(word) : word);

/**
 * @param {string} target
 * @param {Origin} origin
 */
function select(target, { self }) {
  if (target === "@a") return world.getAllPlayers();
  if (target === "@s" || target === "@p") return self ? [self] : [];
  return [named(unquoted(target.replace(/^@a\[name=(.*)\]$/, "$1")))];
}

/**
 * @param {object | undefined} body
 * @returns {Outcome}
 */
const found = (body) => (body ? { status: "done", body } : { status: "failed" });

/** @param {Player} player */
function standpoint(player) {
  const { x, y, z } = player.location;
  return { dimension: DIMENSIONS.indexOf(player.dimension.id.replace("minecraft:", "")), position: { x, y: y + EYE_HEIGHT, z }, yRot: player.getRotation().y };
}

/** @param {string | undefined} holder */
function scores(holder) {
  const all = world.scoreboard.getObjectives().flatMap((objective) => objective.getScores().map(({ participant, score }) => ({ objective: objective.id, holder: participant.displayName, score })));
  return all.filter((it) => holder === undefined || it.holder.toLowerCase() === holder.toLowerCase()).slice(0, MAX_SCORES);
}

/** @param {string} name */
function gameRule(name) {
  // The rules are getters of a class, which only `for in` lists.
  for (const rule in world.gameRules) if (rule.toLowerCase() === name.toLowerCase()) return found({ [rule]: Reflect.get(world.gameRules, rule) });
  return undefined;
}

/** @type {[string, (origin: Origin, ...words: string[]) => Outcome | undefined][]} */
const QUERIES = [
  ["list", () => found({ players: world.getAllPlayers().map((it) => it.name).join(", "), currentPlayerCount: world.getAllPlayers().length })],
  [
    `querytarget (${TARGET})`,
    (origin, target) => {
      const players = select(target, origin);
      return found(players.length > 0 ? { details: JSON.stringify(players.map(standpoint)) } : undefined);
    },
  ],
  ["time query daytime", () => found({ data: world.getTimeOfDay() })],
  ["time query gametime", () => found({ data: world.getAbsoluteTime() })],
  ["time query day", () => found({ data: world.getDay() })],
  ["weather query", () => (weather ? found({ weather, data: WEATHERS.indexOf(weather) }) : undefined)],
  ["gamerule (\\w+)", (_, name) => gameRule(name)],
  [`tag (${TARGET}) list`, (origin, target) => found({ tags: select(target, origin).flatMap((it) => it.getTags()) })],
  [
    "scoreboard objectives list",
    () => {
      const objectives = world.scoreboard.getObjectives().map((it) => it.id);
      return { ...found({ objectives }), message: objectives.join(", ") };
    },
  ],
  ["scoreboard players list(?: \\*| @a)?", () => found({ scores: scores(undefined) })],
  [`scoreboard players list (${TARGET})`, (origin, target) => found({ scores: scores(target.startsWith("@") ? (select(target, origin)[0]?.name ?? "") : unquoted(target)) })],
];
const MATCHERS = QUERIES.map(([form, answer]) => ({ form: new RegExp(`^${form}$`, "i"), answer }));

/**
 * The first block below a cell that is neither air nor a liquid.
 * @param {Origin} origin
 * @param {string[]} axes
 */
function* topBlock({ self, dimension }, axes) {
  const base = self ? [self.location.x, self.location.y, self.location.z] : [0, 0, 0];
  const [x, above, z] = axes.map((it, axis) => Math.floor(it.startsWith("~") ? base[axis] + Number(it.slice(1)) : Number(it)));
  for (let y = Math.min(above, dimension.heightRange.max) - 1; y >= dimension.heightRange.min; y--) {
    const block = dimension.getBlock({ x, y, z });
    if (!block) break;
    if (!block.isAir && !block.isLiquid) return found({ blockName: block.typeId.replace("minecraft:", ""), position: { x, y, z } });
    if (y % CELLS_PER_STEP === 0) yield;
  }
  return found(undefined);
}

/**
 * Nothing for a command that is to be run.
 * @param {string} line
 * @returns {Generator<void, Outcome | undefined, void>}
 */
export function* answerQuery(line) {
  const [, who, where, command = line] = ORIGIN.exec(line) ?? [];
  if (!OUTPUT_ONLY.test(command.trim().replace(/^(?:execute .*? run )+/, ""))) return undefined;
  try {
    /** @type {Origin} */
    const origin = { dimension: world.getDimension(where ?? "overworld") };
    if (who) [origin.self] = select(who, origin);
    origin.dimension = origin.self?.dimension ?? origin.dimension;
    const [, ...axes] = /^gettopsolidblock ([-~.\d]+) ([-~.\d]+) ([-~.\d]+)$/.exec(command) ?? [];
    if (axes.length > 0) return yield* topBlock(origin, axes);
    for (const { form, answer } of MATCHERS) {
      const words = form.exec(command.trim());
      if (words) return answer(origin, ...words.slice(1)) ?? { status: "unreadable" };
    }
    return { status: "unreadable" };
  } catch (error) {
    return { status: "failed", message: error instanceof Error ? error.message : String(error) };
  }
}
