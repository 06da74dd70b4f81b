/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "CraftItem",
  class: "inventory",
  description: "Craft count items; big recipes need a table within 2 blocks",
  args: [
    { name: "item", type: "string", required: true },
    { name: "count", type: "integer", minimum: 1 },
  ],
  timeout: 120_000,
  async execute(bot, { item, count = 1 }, task) {
    const { id, name } = task.itemType(item);
    // From the feet to a block's corner, two blocks diagonally is almost three.
    const table = bot.findBlock({ matching: task.blockType("crafting_table").id, maxDistance: 3 });
    const [recipe] = bot.recipesFor(id, null, count, table);
    if (!recipe) {
      if (bot.recipesAll(id, null, true).length === 0) throw task.failure("NO_RECIPE", `${name} cannot be crafted.`);
      if (bot.recipesFor(id, null, count, true).length > 0) throw task.failure("NO_TABLE", `${name} needs a crafting_table within 2 blocks.`);
      throw task.failure("ITEM_NOT_FOUND", `Too few ingredients for ${count} ${name}. See GetRecipesForItem.`);
    }
    const rounds = Math.ceil(count / recipe.result.count);
    // One at a time, so that it can be stopped.
    for (let round = 0; round < rounds; round++) {
      task.signal.throwIfAborted();
      task.progress(round, rounds);
      await bot.craft(recipe, 1, (recipe.requiresTable && table) || undefined);
    }
    return { message: `Crafted ${rounds * recipe.result.count} ${name}.` };
  },
};
