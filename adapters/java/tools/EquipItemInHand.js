/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "EquipItemInHand",
  class: "inventory",
  description: "Hold an item",
  args: [{ name: "item", type: "string", required: true }],
  async execute(bot, { item }, task) {
    const { stack } = task.carried(item);
    await bot.equip(stack, "hand");
    return { message: `Holding ${stack.name}.` };
  },
};
