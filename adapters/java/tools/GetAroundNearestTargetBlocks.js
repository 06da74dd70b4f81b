/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "GetAroundNearestTargetBlocks",
  class: "perception",
  description: "Find a kind of block within 32",
  args: [{ name: "targetBlock", type: "string", required: true }],
  execute(bot, { targetBlock }, task) {
    const { id, name } = task.blockType(targetBlock);
    const places = bot.findBlocks({ matching: id, maxDistance: task.senses.SIGHT, count: 10 });
    if (places.length === 0) throw task.failure("NOT_FOUND", `No ${name} within ${task.senses.SIGHT} blocks.`);
    return { message: places.map(task.senses.spot).join(" ") };
  },
};
