const { goals } = require("mineflayer-pathfinder");

/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "BreakBlock",
  class: "block",
  description: "Dig a block within reach",
  args: ["x", "y", "z"].map((name) => ({ name, type: "number", required: true })),
  timeout: 60_000,
  resumes: true,
  async execute(bot, args, task) {
    // A flight has taken the bot out of reach.
    if (task.memory.stand) await task.walk(task.memory.stand);
    const { x, y, z } = bot.entity.position;
    task.memory.stand ??= new goals.GoalBlock(x, Math.round(y), z);

    const block = task.blockInReach(args);
    const where = task.senses.spot(block.position);
    if (task.senses.isAir(block) || ["water", "lava"].includes(block.name)) throw task.failure("NOT_FOUND", `There is only ${block.name} at ${where}.`);
    await task.dig(block);
    return { message: `Dug ${block.name} at ${where}.` };
  },
};
