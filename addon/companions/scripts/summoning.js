// Brings a simulated player into the world.

import { GameMode, world } from "@minecraft/server";
import { SimulatedPlayer, spawnSimulatedPlayer } from "@minecraft/server-gametest";

import { playerNamed } from "./entities.js";
import { cellOf, floorOf, moved } from "./space.js";
import { Failure } from "./task.js";
import { canStandIn } from "./terrain.js";

const BESIDE = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];

/**
 * @param {string} name
 * @param {string | undefined} near Without it, any real player.
 */
export function summon(name, near) {
  if (!/^\w{1,16}$/.test(name)) throw new Failure("INVALID_PARAMS", "A bot's name is 1 to 16 letters, digits or underscores.");
  const namesake = playerNamed(name);
  // It has outlived a reload of the scripts.
  if (namesake instanceof SimulatedPlayer) return namesake;
  if (namesake) throw new Failure("NAME_TAKEN", `A real player is called ${name}.`);

  const host = near ? playerNamed(near) : world.getAllPlayers().find((it) => !(it instanceof SimulatedPlayer));
  if (!host) throw new Failure("NOT_FOUND", `${near ?? "A player"} must be in the world, for the bot to appear beside.`);
  const { dimension, location } = host;
  const cells = [0, 1, -1].flatMap((y) => BESIDE.map(([x, z]) => moved(cellOf(location), x, y, z)));
  const free = cells.find((cell) => canStandIn(dimension, cell) && dimension.getEntitiesAtBlockLocation(cell).length === 0);
  const place = { dimension, ...(free ? floorOf(free) : location) };
  const player = spawnSimulatedPlayer(place, name, GameMode.Survival);
  // The world's own spawn may be too far to walk back from.
  player.setSpawnPoint(place);
  return player;
}
