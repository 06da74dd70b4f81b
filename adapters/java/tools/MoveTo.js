const { goals } = require("mineflayer-pathfinder");
const { Vec3 } = require("vec3");

/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "MoveTo",
  class: "movement",
  description: "Find a path to a place",
  args: ["x", "y", "z"].map((name) => ({ name, type: "number", required: true })),
  timeout: 180_000,
  resumes: true,
  async execute(bot, { x, y, z }, task) {
    const place = new Vec3(x, y, z).floored();
    // Nobody can stand in a tree or a chest, so beside it is what was meant.
    const isSolid = bot.blockAt(place)?.boundingBox === "block";
    await task.travel(new goals.GoalNear(place.x, place.y, place.z, isSolid ? 2 : 0), place);
    return { message: `At ${task.senses.spot(bot.entity.position)}.` };
  },
};
