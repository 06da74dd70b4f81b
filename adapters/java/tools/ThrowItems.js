/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "ThrowItems",
  class: "inventory",
  description: "Drop items",
  args: [
    { name: "item", type: "string", required: true },
    { name: "count", type: "integer", minimum: 1 },
  ],
  async execute(bot, { item, count = 1 }, task) {
    const carried = task.carried(item);
    const dropped = Math.min(count, carried.count);
    await bot.toss(carried.stack.type, null, dropped);
    return { message: `Dropped ${dropped} ${carried.stack.name}.` };
  },
};
