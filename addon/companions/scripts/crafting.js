// A simulated player has no crafting screen, so crafting is an exchange of items.

import { ItemStack } from "@minecraft/server";

import { countOf, store, take } from "./inventory.js";
import { RECIPES } from "./recipes.js";
import { cellOf } from "./space.js";
import { Failure } from "./task.js";
import { blocksAround } from "./terrain.js";

const TABLE_RANGE = 3;

/** @type {(need: string) => (name: string) => boolean} */
const fills = (need) => (name) => name === need || (need === "planks" && name.endsWith("_planks"));

/** @type {(recipe: import("./recipes.js").Recipe, times: number) => string} */
const spellNeeds = ({ needs }, times) => Object.entries(needs).map(([need, count]) => `${count * times} ${need}`).join(" + ");

/** @param {string} item */
function recipesFor(item) {
  const recipes = RECIPES.filter((it) => it.item === (item === "oak_door" ? "wooden_door" : item));
  if (recipes.length > 0) return recipes;
  throw new Failure("NOT_FOUND", `No recipe for ${item} is known. Known are planks by wood (oak_planks), tools, armour and a few everyday things.`);
}

/** @param {string} item */
export function describeRecipes(item) {
  return recipesFor(item).map((it) => `${spellNeeds(it, 1)} -> ${it.makes} ${it.item}${it.needsTable ? " (crafting_table)" : ""}`).join("; ");
}

/**
 * Makes at least `count`, or changes nothing.
 * @param {import("@minecraft/server").Player} player
 * @param {string} item
 * @param {number} count
 */
export function craft(player, item, count) {
  const plans = recipesFor(item).map((recipe) => ({ recipe, times: Math.ceil(count / recipe.makes) }));
  const plan = plans.find(({ recipe, times }) => Object.entries(recipe.needs).every(([need, each]) => countOf(player, fills(need)) >= each * times));
  if (!plan) throw new Failure("ITEM_NOT_FOUND", `${count} ${item} takes ${plans.map((it) => spellNeeds(it.recipe, it.times)).join(", or ")}, which you lack.`);
  const { recipe, times } = plan;
  if (recipe.needsTable && blocksAround(player.dimension, cellOf(player.location), TABLE_RANGE, TABLE_RANGE, ["minecraft:crafting_table"]).length === 0) {
    throw new Failure("TOO_FAR", `${item} needs a crafting_table within ${TABLE_RANGE} blocks. Go to one, or place one.`);
  }
  // Made first, so that an item this game lacks costs no ingredients.
  const batch = new ItemStack(`minecraft:${recipe.item}`, recipe.makes);
  for (const [need, each] of Object.entries(recipe.needs)) take(player, fills(need), each * times);
  const fitted = Array.from({ length: times }, () => store(player, batch.clone())).every(Boolean);
  return `Crafted ${recipe.makes * times} ${recipe.item}.${fitted ? "" : " Some fell to the ground: the inventory is full."}`;
}
