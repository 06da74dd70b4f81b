// A stand-in for @minecraft/server, with entities and items. The blocks and the real players' places are those of `game`.

const signal = () => {
  const listeners = [];
  return { subscribe: (listener) => listeners.push(listener), fire: (event) => listeners.forEach((it) => it(event)) };
};
const named = (...names) => Object.fromEntries(names.map((name) => [name, name]));

export const CommandPermissionLevel = { Any: 0, Host: 3 };
export const CustomCommandParamType = named("String", "Integer");
export const CustomCommandStatus = { Success: 0, Failure: 1 };
export const Direction = named("Up", "Down", "North", "South", "East", "West");
export const EquipmentSlot = named("Mainhand", "Offhand", "Head", "Chest", "Legs", "Feet");
export const GameMode = named("Survival");

const BLOCKS = "air dirt grass_block stone cobblestone bedrock water lava oak_log oak_planks coal_ore crafting_table".split(" ").map((it) => `minecraft:${it}`);
const GROUND = 63;
const LOADED = 64;
const EYE_HEIGHT = 1.62;
/** More than this in one tick would slow a real game down. */
const MAX_SCANNED = 50_000;

export const entities = new Set();
const [commands, intervals] = [new Map(), []];
let [events, changed, isReadOnly, scanned, lastId] = [[], undefined, false, 0, 0];

export const cellOf = ({ x, y, z }) => ({ x: Math.floor(x), y: Math.floor(y), z: Math.floor(z) });
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
const bare = (id) => id.replace("minecraft:", "");
const natural = (y) => (y > GROUND ? "air" : y === GROUND ? "grass_block" : "dirt");
const changes = () => (changed ??= new Map(JSON.parse(game.changed()).map(([cell, name]) => [cell.join(), name])));

export function mustBeWritable() {
  if (isReadOnly) throw new Error("not allowed in a command's callback");
}

export function nameAt(point) {
  const { x, y, z } = cellOf(point);
  return changes().get(`${x},${y},${z}`) ?? natural(y);
}

export const isSolid = (point) => !["air", "water", "lava"].includes(nameAt(point));

export function setBlock({ x, y, z }, name) {
  game.run(`setblock ${x} ${y} ${z} ${name}`);
  changed = undefined;
}

export const BlockTypes = { getAll: () => BLOCKS.map((id) => ({ id })), get: (id) => (BLOCKS.includes(id) ? { id } : undefined) };

export class BlockVolume {
  constructor(low, high) {
    Object.assign(this, { low, high });
  }
}

export const dimension = {
  id: "minecraft:overworld",
  heightRange: { min: -64, max: 320 },
  getBlock(point) {
    const { x, y, z } = cellOf(point);
    if (y < -64 || y >= 320) throw new Error("LocationOutOfWorldBoundariesError");
    if (!world.getAllPlayers().some(({ place }) => Math.hypot(place.x - x, place.z - z) <= LOADED)) return undefined;
    return { typeId: `minecraft:${nameAt(point)}`, center: () => ({ x: x + 0.5, y: y + 0.5, z: z + 0.5 }) };
  },
  getBlocks({ low, high }, { includeTypes }) {
    scanned += (high.x - low.x + 1) * (high.y - low.y + 1) * (high.z - low.z + 1);
    const isWanted = (name) => includeTypes.includes(`minecraft:${name}`);
    const isInside = (cell) => ["x", "y", "z"].every((axis) => low[axis] <= cell[axis] && cell[axis] <= high[axis]);
    const cells = [...changes()].filter(([, name]) => isWanted(name)).map(([key]) => key.split(",").map(Number)).map(([x, y, z]) => ({ x, y, z })).filter(isInside);
    for (let y = low.y; y <= high.y; y++) {
      if (!isWanted(natural(y))) continue;
      for (let x = low.x; x <= high.x; x++) for (let z = low.z; z <= high.z; z++) if (!changes().has(`${x},${y},${z}`)) cells.push({ x, y, z });
    }
    return { getBlockLocationIterator: () => cells.values() };
  },
  getBlockFromRay({ x, y, z }, direction, { maxDistance }) {
    for (let along = 0; along <= maxDistance; along += 0.2) {
      const point = { x: x + direction.x * along, y: y + direction.y * along, z: z + direction.z * along };
      if (isSolid(point)) return { block: dimension.getBlock(point) };
    }
  },
  getEntities: ({ type, location, maxDistance }) => [...entities].filter((it) => (!type || it.typeId === type) && distance(it.place, location) <= maxDistance),
  getEntitiesAtBlockLocation: (cell) => [...entities].filter((it) => distance(cellOf(it.place), cell) === 0),
  spawnItem: (stack, place) => new Drop(stack, place, 10),
};

export class ItemStack {
  constructor(typeId, amount = 1) {
    if (amount < 1) throw new Error("an empty stack");
    Object.assign(this, { typeId, amount, maxAmount: /_(pickaxe|axe|sword)$/.test(typeId) ? 1 : 64 });
  }
  clone = () => new ItemStack(this.typeId, this.amount);
}

/** As in the game, stacks are copied on the way in and out. */
class Container {
  size = 36;
  slots = Array(36).fill(undefined);
  getItem = (slot) => this.slots[slot]?.clone();
  setItem(slot, stack) {
    mustBeWritable();
    this.slots[slot] = stack?.clone();
  }
  swapItems(slot, otherSlot, other) {
    [this.slots[slot], other.slots[otherSlot]] = [other.slots[otherSlot], this.slots[slot]];
  }
  addItem({ typeId, amount, maxAmount }) {
    while (amount > 0) {
      const partial = this.slots.findIndex((it) => it?.typeId === typeId && it.amount < maxAmount);
      const slot = partial >= 0 ? partial : this.slots.indexOf(undefined);
      if (slot < 0) return new ItemStack(typeId, amount);
      const had = this.slots[slot]?.amount ?? 0;
      const added = Math.min(amount, maxAmount - had);
      this.setItem(slot, new ItemStack(typeId, had + added));
      amount -= added;
    }
  }
}

/** A mob stands where it is put. */
class Entity {
  id = String(++lastId);
  dimension = dimension;
  health = 20;
  constructor(typeId, { x, y, z }) {
    mustBeWritable();
    Object.assign(this, { typeId, place: { x, y, z } });
    entities.add(this);
  }
  get isValid() {
    return entities.has(this);
  }
  get location() {
    if (!this.isValid) throw new Error("InvalidEntityError");
    return { ...this.place };
  }
  get isOnGround() {
    return isSolid({ ...this.place, y: this.place.y - 0.01 });
  }
  getHeadLocation = () => ({ ...this.location, y: this.place.y + EYE_HEIGHT });
  getComponent(id) {
    return id === "minecraft:health" && this.health !== undefined ? { currentValue: this.health } : undefined;
  }
  tick() {
    if (!this.isOnGround) this.place.y = Math.ceil(this.place.y * 2) / 2 - 0.5;
  }
}

export class Drop extends Entity {
  health = undefined;
  constructor(stack, place, delay) {
    super("minecraft:item", place);
    Object.assign(this, { stack: stack.clone(), delay });
  }
  tick() {
    super.tick();
    const finder = --this.delay <= 0 && world.getAllPlayers().find((it) => it.health > 0 && distance(it.place, this.place) <= 1.3);
    if (finder && !(this.stack = finder.container.addItem(this.stack))) entities.delete(this);
  }
}

export class Player extends Entity {
  container = new Container();
  selectedSlotIndex = 0;
  constructor(name, place) {
    super("minecraft:player", place);
    this.name = name;
  }
  getComponent(id) {
    const own = {
      "minecraft:inventory": { container: this.container },
      "minecraft:equippable": { getEquipment: () => undefined },
      "minecraft:player.hunger": { currentValue: 20 },
    };
    return own[id] ?? super.getComponent(id);
  }
  tick() {
    const { x, y, z } = JSON.parse(game.run(`querytarget ${JSON.stringify(this.name)}`))[0].position;
    this.place = { x, y: Math.round((y - EYE_HEIGHT) * 100) / 100, z };
  }
}

export const system = {
  currentTick: 0,
  beforeEvents: { startup: signal() },
  afterEvents: { scriptEventReceive: signal() },
  runInterval: (callback, ticks) => intervals.push({ callback, ticks }),
};

export const world = {
  afterEvents: { worldLoad: signal() },
  getAllPlayers: () => [...entities].filter((it) => it instanceof Player),
};

const playerNamed = (name) => world.getAllPlayers().find((it) => it.name === name);

Object.assign(stage, {
  start() {
    system.beforeEvents.startup.fire({ customCommandRegistry: { registerCommand: (about, run) => commands.set(about.name, { about, run }) } });
    for (const name of game.run("list").slice("Online: ".length).split(", ")) new Player(name, {}).tick();
    world.afterEvents.worldLoad.fire({});
  },
  tick() {
    system.currentTick++;
    [changed, scanned] = [undefined, 0];
    [...entities].forEach((it) => it.tick());
    events.forEach((it) => system.afterEvents.scriptEventReceive.fire(it));
    events = [];
    intervals.filter((it) => system.currentTick % it.ticks === 0).forEach((it) => it.callback());
    if (scanned > MAX_SCANNED) throw new Error(`${scanned} blocks were scanned in one tick`);
  },
  /** Gives the command's status message. */
  command(_, line) {
    const [, id, message] = /^scriptevent (\S+) (.*)/.exec(line) ?? [];
    // The game expands selectors and joins words with one space.
    if (id) return void events.push({ id, message: message.replace(/@\w/g, "Alex").replace(/ +/g, " ") });
    const [name, ...words] = line.split(" ");
    const { about, run } = commands.get(name);
    isReadOnly = true;
    const result = run({}, ...words.map((it, at) => (about.mandatoryParameters[at].type === "Integer" ? Number(it) : it)));
    isReadOnly = false;
    return result.message.replace(/[%§]/g, "");
  },
  now: () => system.currentTick,
  /** A player's place and items as JSON, or `null` for one who is not in the world. */
  look(name) {
    const player = playerNamed(name);
    if (!player) return "null";
    const items = {};
    for (const { typeId, amount } of player.container.slots.filter(Boolean)) items[bare(typeId)] = (items[bare(typeId)] ?? 0) + amount;
    return JSON.stringify({ ...player.place, health: player.health, items });
  },
  /** How many of these lie on the ground or are carried by anyone. */
  total(item) {
    const stacks = [...entities].flatMap((it) => it.container?.slots ?? [it.stack]);
    return stacks.reduce((sum, it) => sum + (it?.typeId === `minecraft:${item}` ? it.amount : 0), 0);
  },
  give: (name, item, count) => void playerNamed(name).container.addItem(new ItemStack(`minecraft:${item}`, count)),
  kill: (name) => (playerNamed(name).health = 0),
  spawn: (kind, x, y, z) => void new Entity(`minecraft:${kind}`, { x, y, z }),
  despawn: (kind) => [...entities].filter((it) => bare(it.typeId) === kind).forEach((it) => entities.delete(it)),
});
