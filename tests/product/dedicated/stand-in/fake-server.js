// The add-on's fake of @minecraft/server, with what a dedicated server's pack needs besides.

import { gone, mustBeWritable, Player, signal, system, world } from "../../addon/fakes/server.js";

export * from "../../addon/fakes/server.js";

export const PlayerPermissionLevel = { Member: 1, Operator: 2 };

const PARSE_ERROR = -2147483648;
/** In milliseconds on the stand-in's own clock. */
const [BLOCK_COST, COMMAND_COST] = [0.02, 0.5];

const dimension = world.getDimension();
const { getBlock } = dimension;

Object.assign(dimension, {
  getBlock(place) {
    game.spend(BLOCK_COST);
    const block = getBlock.call(this, place);
    return block && { ...block, isAir: block.typeId === "minecraft:air", isLiquid: /water|lava/.test(block.typeId) };
  },
  /** As in the game, it gives no output. */
  runCommand(line) {
    mustBeWritable();
    game.spend(COMMAND_COST);
    const { statusCode, statusMessage } = game.executeForScript(line);
    if (statusCode === PARSE_ERROR) throw new Error(`Error occurred with parsing command params: ${statusMessage}`);
    return { successCount: Number(statusCode === 0) };
  },
});

Object.defineProperties(Player.prototype, {
  playerPermissionLevel: {
    get() {
      return game.operators.has(this.name) ? PlayerPermissionLevel.Operator : PlayerPermissionLevel.Member;
    },
  },
  onScreenDisplay: { value: { setActionBar: mustBeWritable } },
});

Object.assign(system, {
  runInterval(callback, ticks) {
    system.runTimeout(() => (system.runInterval(callback, ticks), callback()), ticks);
  },
  sendScriptEvent: (id, message) => system.run(() => system.afterEvents.scriptEventReceive.fire({ id, message })),
});

Object.assign(world.afterEvents, { playerSpawn: signal(), weatherChange: signal(), chatSend: signal() });
Object.assign(world, {
  sendMessage: (text) => game.run(`tellraw @a ${JSON.stringify({ rawtext: [{ text }] })}`),
  getTimeOfDay: () => game.execute("time query daytime").data,
  gameRules: Object.create({ keepInventory: false }),
  scoreboard: {
    getObjectives() {
      const scores = [{ participant: { displayName: "Sam" }, score: 7 }];
      return game.run("scoreboard objectives list").split("\n- ").slice(1).map((id) => ({ id, getScores: () => scores }));
    },
  },
});

Object.assign(stage, {
  chat: (name, message) => world.afterEvents.chatSend.fire({ sender: new Player(name), message }),
  spawn(name) {
    gone.delete(name);
    world.afterEvents.playerSpawn.fire({ player: new Player(name), initialSpawn: true });
  },
});
