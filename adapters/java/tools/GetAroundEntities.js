const SHOWN = 20;

/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "GetAroundEntities",
  class: "perception",
  description: "Players, mobs, drops within 32",
  args: [],
  execute(bot, _args, { senses }) {
    const all = senses.entitiesAround(bot);
    const lines = all.slice(0, SHOWN).map(({ entity, distance }) => `${senses.label(entity)} ${senses.spot(entity.position)} (${Math.round(distance)} away)`);
    if (all.length > SHOWN) lines.push(`and ${all.length - SHOWN} more`);
    return { message: lines.join("; ") || "None." };
  },
};
