// A real Java Edition server, flying-squid, with a flat world whose grass is at y = 4.

import { once } from "node:events";
import { createRequire } from "node:module";

import squid from "flying-squid";
import mineflayer from "mineflayer";
import { Vec3 } from "vec3";

import { eventually } from "./support.js";

export const VERSION = "1.16.5";
const DEFAULTS = createRequire(import.meta.url)("flying-squid/config/default-settings.json");

/** The place where a player stands, in the middle of a block. */
export const at = (x, z) => new Vec3(x + 0.5, 5, z + 0.5);

export async function startServer(t) {
  // The server reads stdin and never clears its timers. Either would keep the test's process alive.
  process.stdin.destroy();
  const repeat = setInterval;
  t.mock.method(globalThis, "setInterval", (...args) => repeat(...args).unref());
  const server = squid.createMCServer({
    ...DEFAULTS,
    host: "127.0.0.1",
    port: 0,
    version: VERSION,
    "online-mode": false,
    "view-distance": 4,
    kickTimeout: 120_000,
    gameMode: 0,
    logging: false,
    noConsoleOutput: true,
    hideErrors: true,
    worldFolder: undefined,
    generation: { name: "superflat", options: {} },
  });
  // Without it, the server answers a test's uncaught error by exiting with 0.
  server.debug = () => {};
  server.log = () => {};
  // It sends the list of players to all but the newcomer, who then cannot see those who came before.
  server.on("newPlayer", () => {
    const tellOthers = server._sendPlayerList;
    server._sendPlayerList = () => tellOthers({ _writeOthers: server._writeAll });
  });
  // It expects a number where the protocol library now gives a name, and sends no ground after a respawn.
  server.on("newPlayer", (player) => {
    player._client.prependListener("client_command", (packet) => {
      if (packet.actionId === "perform_respawn") packet.actionId = 0;
    });
    player.on("requestRespawn_done", () => {
      player._unloadAllChunks();
      player.worldSendRestOfChunks();
    });
  });
  // It would put a newcomer back at the spawn point on their first turn of the head, however late that comes.
  server.on("newPlayer", (player) => (player.waitPlayerLogin = async () => {}));
  server.getSpawnPoint = async () => at(0, 0);
  await once(server, "ready");
  t.after(() => server.quit());

  const player = (name) => server.players.find((it) => it.username === name);
  return {
    server,
    port: server.listeningPort,
    player,
    isNear: (name, place, distance = 1) => player(name).position.distanceTo(place) <= distance,
    blockAt: async (place) => (await server.overworld.getBlock(place.floored())).name,
    setBlock: (place, name) => server.setBlock(server.overworld, place.floored(), server.registry.blocksByName[name].defaultState),
    spawn: (name, place) => server.spawnMob(server.registry.entitiesByName[name].id, server.overworld, place),
    count: (name, item) => player(name).inventory.slots.reduce((sum, it) => sum + (it?.name === item ? Number(it.count) : 0), 0),
    give: (name, item, count) => server.handleCommand(`give ${name} ${item} ${count}`),

    /** A second client as a human. `heard` holds its chat. */
    async join(username) {
      const client = mineflayer.createBot({ host: "127.0.0.1", port: server.listeningPort, username, version: VERSION, auth: "offline" });
      const heard = [];
      client.on("messagestr", (line) => heard.push(line));
      await eventually(() => client.health && client.blockAt(at(0, 0)), 60);
      return { heard, say: (line) => client.chat(line), quit: () => client.quit() };
    },
  };
}
