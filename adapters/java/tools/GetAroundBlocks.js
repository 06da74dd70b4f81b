const { Vec3 } = require("vec3");

const STEPS = [-3, -2, -1, 0, 1, 2, 3];
/** Of each kind, nearest first. The ground alone would be 147 positions. */
const SHOWN = 8;

/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "GetAroundBlocks",
  class: "perception",
  description: "Blocks within 3",
  args: [],
  execute(bot, _args, { senses }) {
    const feet = bot.entity.position.floored();
    const offsets = STEPS.flatMap((y) => STEPS.flatMap((x) => STEPS.map((z) => new Vec3(x, y, z))));
    /** @type {Map<string, string[]>} */
    const places = new Map();
    for (const offset of offsets.sort((a, b) => a.norm() - b.norm())) {
      const block = bot.blockAt(feet.plus(offset));
      if (block && !senses.isAir(block)) places.set(block.name, [...(places.get(block.name) ?? []), senses.spot(block.position)]);
    }
    const lines = [...places].map(([name, all]) => `${name}: ${all.slice(0, SHOWN).join(" ")}${all.length > SHOWN ? ` and ${all.length - SHOWN} more` : ""}`);
    return { message: lines.join("\n") || "Only air." };
  },
};
