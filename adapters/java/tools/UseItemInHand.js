/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "UseItemInHand",
  class: "inventory",
  description: "Use or eat the held item",
  args: [],
  async execute(bot, _args, task) {
    const item = bot.heldItem;
    if (!item) throw task.failure("ITEM_NOT_FOUND", "The hand is empty. Use EquipItemInHand first.");
    // Eating, drinking and drawing a bow come to nothing if the button is let go at once.
    const isSlow = item.name in bot.registry.foodsByName || /^(potion|milk_bucket|bow|crossbow|trident)$/.test(item.name);
    bot.activateItem();
    try {
      await task.wait(isSlow ? 1800 : 100);
    } finally {
      bot.deactivateItem();
    }
    return { message: `Used ${item.name}.` };
  },
};
