const SHOWN = 4;

/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "GetRecipesForItem",
  class: "perception",
  description: "Recipes of an item",
  args: [{ name: "item", type: "string", required: true }],
  execute(bot, { item }, task) {
    const { id, name } = task.itemType(item);
    const nameOf = (/** @type {number} */ type) => bot.registry.items[type]?.name ?? "unknown";
    const carried = task.senses.stock(bot);
    const recipes = bot.recipesAll(id, null, true).map((recipe) => {
      const needs = new Map(recipe.delta.filter((it) => it.count < 0).map((it) => [nameOf(it.id), -it.count]));
      const text = `${task.senses.listItems(needs)} -> ${recipe.result.count}${recipe.requiresTable ? " (crafting_table)" : ""}`;
      return { text, lacking: [...needs.keys()].filter((it) => !carried.has(it)).length };
    });
    if (recipes.length === 0) throw task.failure("NO_RECIPE", `${name} cannot be crafted.`);
    // Each kind of wood has a recipe of its own, so those that the bot is nearest to come first.
    const texts = [...new Set(recipes.sort((a, b) => a.lacking - b.lacking).map((it) => it.text))];
    return { message: texts.slice(0, SHOWN).join("; ") + (texts.length > SHOWN ? `; and ${texts.length - SHOWN} more` : "") };
  },
};
