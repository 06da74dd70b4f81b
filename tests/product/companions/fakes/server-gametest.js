// A stand-in for @minecraft/server-gametest. Like the real one, it enforces no reach and reports no completion.

import { cellOf, distance, Drop, entities, isSolid, ItemStack, mustBeWritable, nameAt, Player, setBlock } from "@minecraft/server";

/** In blocks a tick. */
const [WALK, SPRINT] = [0.215, 0.28];
const DIG_TICKS = 15;
const NAVIGATION_RANGE = 24;
const MAX_NODES = 300;
const FACES = { Up: [0, 1, 0], Down: [0, -1, 0], North: [0, 0, -1], South: [0, 0, 1], East: [1, 0, 0], West: [-1, 0, 0] };
const DROPS = { stone: "cobblestone", grass_block: "dirt", coal_ore: "coal" };

const moved = (point, x, y, z) => ({ x: point.x + x, y: point.y + y, z: point.z + z });
const fits = (point) => !isSolid(point) && !isSolid(moved(point, 0, 1, 0));

/** The way to the goal or, failing that, to the nearest cell found. It climbs one block and drops three. */
function findPath(start, goal) {
  const node = (cell, path) => ({ cell, path, away: distance(cell, goal) });
  const [open, seen] = [[node(start, [])], new Set()];
  let [best] = open;
  while (open.length > 0 && best.away > 0 && seen.size < MAX_NODES) {
    const { cell, path } = open.sort((a, b) => b.away - a.away).pop();
    for (const [x, , z] of [FACES.North, FACES.South, FACES.East, FACES.West]) {
      const beside = moved(cell, x, 0, z);
      const next = (fits(beside) ? [0, -1, -2, -3] : [1]).map((y) => moved(beside, 0, y, 0)).find((it) => fits(it) && isSolid(moved(it, 0, -1, 0)));
      if (!next || seen.has(Object.values(next).join()) || distance(start, next) > NAVIGATION_RANGE) continue;
      seen.add(Object.values(next).join());
      open.push(node(next, [...path, next]));
      if (open.at(-1).away < best.away) best = open.at(-1);
    }
  }
  return best;
}

export class SimulatedPlayer extends Player {
  isSprinting = false;
  isInWater = false;
  yaw = 0;
  route = [];
  home = { x: 0.5, y: 64, z: 0.5 };

  get held() {
    return this.container.getItem(this.selectedSlotIndex);
  }
  tick() {
    if (this.health <= 0) return;
    if (!this.isOnGround) this.place.y -= 0.5;
    else if (this.route.length > 0) this.stride();
    if (this.digging && ++this.digging.ticks === DIG_TICKS) this.finishDigging();
  }
  stride() {
    const [x, z] = [this.route[0].x - this.place.x, this.route[0].z - this.place.z];
    const share = Math.min(1, (this.isSprinting ? SPRINT : WALK) / Math.hypot(x, z));
    const next = [0, 1].map((y) => moved(this.place, x * share, y, z * share)).find(fits);
    if (!next) return this.stopMoving();
    this.lookAtLocation(this.route[0]);
    this.place = next;
    if (share === 1) this.route.shift();
  }
  finishDigging() {
    const [{ cell }, name] = [this.digging, nameAt(this.digging.cell)];
    if (!isSolid(cell) || name === "bedrock") return;
    setBlock(cell, "air");
    if (/stone|ore/.test(name) && !this.held?.typeId.endsWith("pickaxe")) return;
    new Drop(new ItemStack(`minecraft:${DROPS[name] ?? name}`), moved(cell, 0.5, 0.5, 0.5), 10);
  }

  navigateToLocation(goal) {
    mustBeWritable();
    const { path, away } = this.isOnGround ? findPath(cellOf(this.place), cellOf(goal)) : { path: [] };
    this.route = path.map((it) => moved(it, 0.5, 0, 0.5));
    return { isFullPath: away === 0, getPath: () => path };
  }
  moveToLocation = (goal) => void (this.route = [goal]);
  stopMoving() {
    mustBeWritable();
    this.route = [];
  }
  jump = () => this.isOnGround;

  getRotation = () => ({ x: 0, y: this.yaw });
  setBodyRotation = (degrees) => void (this.yaw = degrees);
  lookAtLocation = ({ x, z }) => this.setBodyRotation((Math.atan2(this.place.x - x, z - this.place.z) * 180) / Math.PI);
  lookAtBlock = (cell) => this.lookAtLocation(moved(cell, 0.5, 0.5, 0.5));
  lookAtEntity = (entity) => this.lookAtLocation(entity.location);

  breakBlock(cell) {
    this.digging = { cell, ticks: 0 };
    return isSolid(cell);
  }
  stopBreakingBlock = () => void (this.digging = undefined);
  useItemInSlot = (slot) => this.container.getItem(slot) !== undefined;
  stopUsingItem = () => undefined;
  useItemInSlotOnBlock(slot, support, face) {
    const [stack, cell] = [this.container.getItem(slot), moved(support, ...FACES[face])];
    const isInTheWay = (it) => it.health > 0 && [0, 1].some((y) => distance(cellOf(moved(it.place, 0, y, 0)), cell) === 0);
    if (!stack || !isSolid(support) || isSolid(cell) || [...entities].some(isInTheWay)) return false;
    setBlock(cell, stack.typeId);
    if (isSolid(cell)) this.container.setItem(slot, --stack.amount > 0 ? stack : undefined);
    return isSolid(cell);
  }
  dropSelectedItem() {
    const angle = (this.yaw * Math.PI) / 180;
    new Drop(this.held, moved(this.place, -2 * Math.sin(angle), 1, 2 * Math.cos(angle)), 40);
    this.container.setItem(this.selectedSlotIndex);
    return true;
  }
  attackEntity(entity) {
    if ((entity.health -= 5) <= 0) entities.delete(entity);
    return true;
  }

  chat(message) {
    game.run(`tellraw @a ${JSON.stringify({ rawtext: [{ text: `<${this.name}> ${message}` }] })}`);
    game.chat(this.name, message);
  }
  setSpawnPoint = ({ x, y, z }) => void (this.home = { x, y, z });
  respawn() {
    Object.assign(this, { health: 20, place: { ...this.home }, route: [], digging: undefined });
    return true;
  }
  disconnect = () => void entities.delete(this);
}

export function spawnSimulatedPlayer(place, name) {
  return new SimulatedPlayer(name, place);
}
