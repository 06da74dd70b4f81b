// A stand-in for @minecraft/server. `game` is the simulated world, and `stage` is the test's way in.

export const signal = () => {
  const listeners = [];
  return { subscribe: (listener) => listeners.push(listener), fire: (event) => listeners.forEach((it) => it(event)) };
};
const named = (...names) => Object.fromEntries(names.map((name) => [name, name]));

export const CommandPermissionLevel = { Any: 0, Host: 3 };
export const CustomCommandParamType = named("String", "Integer");
export const CustomCommandStatus = { Success: 0, Failure: 1 };
export const EquipmentSlot = named("Mainhand", "Offhand", "Head", "Chest", "Legs", "Feet");

let [timers, isReadOnly] = [[], false];
const [commands, properties] = [new Map(), new Map([["mcbeagent:world", game.worldId]])];
export const gone = new Set(game.away);

export function mustBeWritable() {
  if (isReadOnly) throw new Error("not allowed in a command's callback");
}

function blockAt({ x, y, z }) {
  const typeId = `minecraft:${game.block(x, y, z)}`;
  return { typeId, y, location: { x, y, z }, permutation: { getAllStates: () => ({}) } };
}

export class ItemStack {
  constructor(id, amount = 1) {
    this.typeId = id.includes(":") ? id : `minecraft:${id}`;
    this.maxAmount = id.endsWith("bow") ? 1 : 64;
    this.isStackable = this.maxAmount > 1;
    if (amount > this.maxAmount) throw new Error("the amount is too large");
    this.amount = amount;
  }
  isStackableWith = (other) => other.typeId === this.typeId;
  getComponent() {}
}

/** How many blocks the script has set in each tick, and the ids that it cannot set. */
const [placed, unknownIds] = [new Map(), new Set()];
let onPlaced = () => {};

export const BlockPermutation = {
  resolve(id, states = {}) {
    if (unknownIds.has(id)) throw new Error(`failed to resolve ${id}`);
    const list = Object.entries(states).map(([name, value]) => `"${name}"=${JSON.stringify(value)}`);
    return { text: id.replace("minecraft:", "") + (list.length > 0 ? ` [${list}]` : "") };
  },
};

/** The items or the words that each cell holds. */
const held = new Map();
const heldAt = (cell) => held.get(cell.join()) ?? held.set(cell.join(), { items: [], text: "" }).get(cell.join());
const unloaded = new Set();
const chunkOf = (x, z) => [x >> 4, z >> 4].join();
let changes = {};

/** A block as a command writes it. The world is fetched once a tick, as a box has thousands of cells. */
function written(x, y, z) {
  if (game.written) return game.written(x, y, z);
  if (changes.tick !== system.currentTick) {
    changes = { tick: system.currentTick, blocks: new Map(JSON.parse(game.changed()).map(([cell, block]) => [cell.join(), block])) };
  }
  return changes.blocks.get([x, y, z].join()) ?? ["dirt", "grass_block", "air"][Math.sign(y - 63) + 1];
}

const dimension = {
  id: "minecraft:overworld",
  heightRange: { min: -64, max: 320 },
  getBlock({ x, y, z }) {
    if (y < this.heightRange.min || y >= this.heightRange.max) throw new Error("the location is outside of the world boundaries");
    if (unloaded.has(chunkOf(x, z))) return undefined;
    const [, id, states = ""] = /^(\S+)(?: \[(.*)\])?$/.exec(written(x, y, z));
    const own = () => heldAt([x, y, z]);
    const container = () => ({
      size: 27,
      emptySlotsCount: 27 - own().items.length,
      getItem: (slot) => own().items[slot],
      addItem: (item) => (own().items.length < 27 ? void own().items.push(item) : item),
      clearAll: () => (own().items = []),
    });
    const components = {
      "minecraft:inventory": () => (/^(chest|trapped_chest|barrel)$/.test(id) ? { container: container() } : undefined),
      "minecraft:sign": () => (id.endsWith("sign") ? { getText: () => own().text, setText: (text) => (own().text = text) } : undefined),
    };
    return {
      dimension,
      location: { x, y, z },
      typeId: `minecraft:${id}`,
      permutation: { getAllStates: () => JSON.parse(`{${states.replace(/"=/g, '":')}}`) },
      getComponent: (name) => components[name]?.(),
      setPermutation({ text }) {
        mustBeWritable();
        game.run(`setblock ${x} ${y} ${z} ${text}`);
        placed.set(system.currentTick, (placed.get(system.currentTick) ?? 0) + 1);
        onPlaced();
      },
    };
  },
  setBlockPermutation() {},
  getBlockBelow({ x, y, z }) {
    while (blockAt({ x, y, z }).typeId === "minecraft:air") y--;
    return blockAt({ x, y, z });
  },
  getEntities: ({ type }) => world.getAllPlayers().filter((it) => !type || it.typeId === type),
  runCommand: (line) => ({ successCount: Number(!/fail|No targets/.test(game.run(line))) }),
};

export class Player {
  typeId = "minecraft:player";
  dimension = dimension;
  level = 0;
  constructor(name) {
    this.name = this.nameTag = name;
  }
  get isValid() {
    return !gone.has(this.name);
  }
  get location() {
    const { x, y, z } = JSON.parse(game.run(`querytarget ${JSON.stringify(this.name)}`))[0].position;
    return { x, y: y - 1.61, z };
  }
  getRotation = () => ({ x: 0, y: 0 });
  getGameMode = () => "Survival";
  getTags = () => [];
  /** Everyone looks at the ground twenty blocks to the south. */
  getBlockFromViewDirection() {
    const { x, z } = this.location;
    return { block: dimension.getBlockBelow({ x: Math.floor(x), y: 100, z: Math.floor(z) + 20 }), face: "Up" };
  }
  getComponent(id) {
    const items = game.given(this.name).map((it) => ({ typeId: `minecraft:${it}`, amount: 1, nameTag: `${"宝".repeat(20)}100%|§` }));
    return {
      "minecraft:health": { currentValue: 20 },
      "minecraft:inventory": { container: { size: 36, getItem: (slot) => items[slot] } },
      "minecraft:equippable": { getEquipment: (slot) => (slot === "Mainhand" ? items[0] : undefined) },
    }[id];
  }
  sendMessage(text) {
    mustBeWritable();
    if (!this.isValid) throw new Error("the player has left");
    game.run(`tellraw ${JSON.stringify(this.name)} ${JSON.stringify({ rawtext: [{ text }] })}`);
  }
}

export const system = {
  currentTick: 0,
  beforeEvents: { startup: signal() },
  afterEvents: { scriptEventReceive: signal() },
  runTimeout: (callback, ticks) => timers.push({ callback, due: system.currentTick + ticks }),
  run: (callback) => system.runTimeout(callback, 1),
  waitTicks: (ticks) => new Promise((resolve) => system.runTimeout(resolve, ticks)),
};

export const world = {
  afterEvents: { worldLoad: signal(), itemUse: signal(), playerLeave: signal(), entityDie: signal(), playerBreakBlock: signal(), buttonPush: signal() },
  getAllPlayers: () => game.run("list").slice("Online: ".length).split(", ").filter((it) => !gone.has(it)).map((it) => new Player(it)),
  getDimension: () => dimension,
  structureManager: { place: (name, _, { x, y, z }) => (heldAt([x, y, z]).text = name.replace("mcbeagent:frame_", "")) },
  getDynamicProperty: (key) => properties.get(key),
  setDynamicProperty: (key, value) => (mustBeWritable(), properties.set(key, value)),
};

Object.assign(stage, {
  start() {
    system.beforeEvents.startup.fire({ customCommandRegistry: { registerCommand: (about, run) => commands.set(about.name, { about, run }) } });
    world.afterEvents.worldLoad.fire({});
  },
  tick() {
    system.currentTick++;
    const due = timers.filter((it) => it.due <= system.currentTick);
    timers = timers.filter((it) => !due.includes(it));
    due.forEach((it) => it.callback());
  },
  /** Gives the command's status message. Each of `quoted` is one more word. */
  command(player, line, quoted = []) {
    const [, id, message] = /^scriptevent (\S+) (.*)/.exec(line) ?? [];
    // The game expands selectors and joins words with one space.
    if (id) return void system.run(() => system.afterEvents.scriptEventReceive.fire({ id, message: message.replace(/@\w/g, "Alex").replace(/ +/g, " ") }));
    const [name, ...words] = [...line.split(" "), ...quoted];
    const { about, run } = commands.get(name);
    const parameters = [...(about.mandatoryParameters ?? []), ...(about.optionalParameters ?? [])];
    isReadOnly = true;
    const result = run({ sourceEntity: new Player(player) }, ...words.map((it, at) => (parameters[at].type === "Integer" ? Number(it) : it)));
    isReadOnly = false;
    return result.message?.replace(/[%§]/g, "").replace(stage.isOlder ? ',"places":true' : "", "");
  },
  stock: (cell, slots) => heldAt(cell).items.push(...Array.from({ length: slots }, () => new ItemStack("diamond"))),
  held: (cell) => heldAt(cell).text || heldAt(cell).items.map((it) => `${it.typeId.replace("minecraft:", "")} ${it.amount}`).join(),
  placed: () => [...placed.values()].reduce((sum, it) => sum + it, 0),
  mostInATick: () => Math.max(0, ...placed.values()),
  /** From now on it answers as a pack from before `place_blocks`. */
  age: () => (stage.isOlder = true),
  forget: (id) => unknownIds.add(id),
  /** Runs commands as a player would, right after the script has set its next block. */
  interrupt(...lines) {
    onPlaced = () => {
      onPlaced = () => {};
      lines.forEach((it) => game.run(it));
    };
  },
  unload: (x, z) => unloaded.add(chunkOf(x, z)),
  use: (player, typeId) => world.afterEvents.itemUse.fire({ itemStack: { typeId }, source: new Player(player) }),
  die: (player) => world.afterEvents.entityDie.fire({ deadEntity: new Player(player) }),
  breakBlock: (player, [x, y, z], id) => world.afterEvents.playerBreakBlock.fire({ player: new Player(player), block: { location: { x, y, z }, dimension }, brokenBlockPermutation: { type: { id } } }),
  pressButton: (player, [x, y, z]) => world.afterEvents.buttonPush.fire({ source: player ? new Player(player) : {}, block: { location: { x, y, z }, dimension } }),
  leave(playerName) {
    gone.add(playerName);
    stage.screens.get(playerName)?.fail(new Error("PlayerQuit"));
    world.afterEvents.playerLeave.fire({ playerName });
  },
});
