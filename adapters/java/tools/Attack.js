const { goals } = require("mineflayer-pathfinder");

const REACH = 3;
/** A sword has its full strength again after this long. */
const COOLDOWN = 650;
const WEAPONS = ["sword", "axe"].flatMap((kind) => ["netherite", "diamond", "iron", "stone", "golden", "wooden"].map((stuff) => `${stuff}_${kind}`));

/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "Attack",
  class: "combat",
  description: "Fight the nearest mob of a kind",
  args: [{ name: "entity", type: "string", required: true }],
  timeout: 60_000,
  resumes: true,
  foe: ({ entity }) => entity.trim().toLowerCase().replace(/^minecraft:/, "").replaceAll(" ", "_"),
  async execute(bot, { entity: name }, task) {
    const kind = task.bareId(name);
    const isMob = (/** @type {import("../src/types.js").Entity} */ it) => it.type !== "player" && !it.username && !task.senses.NOT_MOBS.test(kind);
    const target = task.senses.entitiesAround(bot).find(({ entity }) => entity.name?.toLowerCase() === kind && isMob(entity))?.entity;
    if (!target) throw task.failure("NOT_FOUND", `No mob ${kind} within ${task.senses.SIGHT} blocks. Players are never attacked.`);
    const weapon = WEAPONS.map((id) => bot.inventory.items().find((item) => item.name === id)).find(Boolean);
    if (weapon) await bot.equip(weapon, "hand");

    let isDead = false;
    const onDeath = (/** @type {unknown} */ entity) => void (isDead ||= entity === target);
    bot.on("entityDead", onDeath);
    try {
      while (!isDead && target.isValid) {
        if (target.position.distanceTo(bot.entity.position) > REACH) await task.walk(new goals.GoalFollow(target, 2));
        await bot.lookAt(target.position.offset(0, target.height / 2, 0), true);
        task.signal.throwIfAborted();
        if (target.isValid) bot.attack(target);
        await task.wait(COOLDOWN);
      }
    } finally {
      bot.off("entityDead", onDeath);
    }
    return { message: isDead ? `Killed the ${kind}.` : `The ${kind} is gone.` };
  },
};
