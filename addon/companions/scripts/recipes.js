// Everyday recipes, since a script cannot look up the game's.

/**
 * `planks` among the needs stands for planks of any wood.
 * @typedef {{item: string, makes: number, needs: Record<string, number>, needsTable: boolean}} Recipe
 */

/** @type {(item: string, makes: number, needs: Record<string, number>) => Recipe} */
const byHand = (item, makes, needs) => ({ item, makes, needs, needsTable: false });
/** @type {typeof byHand} */
const atTable = (item, makes, needs) => ({ item, makes, needs, needsTable: true });

const TREES = ["oak", "spruce", "birch", "jungle", "acacia", "dark_oak", "mangrove", "cherry", "pale_oak"];
const WOODS = [...TREES.map((it) => [it, `${it}_log`]), ["crimson", "crimson_stem"], ["warped", "warped_stem"]];
const TOOL_MATERIALS = { wooden: "planks", stone: "cobblestone", iron: "iron_ingot", golden: "gold_ingot", diamond: "diamond" };
/** How much of the material, and how many sticks. */
const TOOLS = { pickaxe: [3, 2], axe: [3, 2], shovel: [1, 2], hoe: [2, 2], sword: [2, 1] };
const ARMOUR_MATERIALS = { leather: "leather", iron: "iron_ingot", golden: "gold_ingot", diamond: "diamond" };
const ARMOUR = { helmet: 5, chestplate: 8, leggings: 7, boots: 4 };

export const RECIPES = [
  ...WOODS.flatMap(([wood, log]) => [
    byHand(`${wood}_planks`, 4, { [log]: 1 }),
    atTable(`${wood}_slab`, 6, { [`${wood}_planks`]: 3 }),
    atTable(`${wood}_stairs`, 4, { [`${wood}_planks`]: 6 }),
    atTable(`${wood}_fence`, 3, { [`${wood}_planks`]: 4, stick: 2 }),
    atTable(wood === "oak" ? "wooden_door" : `${wood}_door`, 3, { [`${wood}_planks`]: 6 }),
  ]),
  ...Object.entries(TOOL_MATERIALS).flatMap(([grade, material]) =>
    Object.entries(TOOLS).map(([tool, [count, stick]]) => atTable(`${grade}_${tool}`, 1, { [material]: count, stick })),
  ),
  ...Object.entries(ARMOUR_MATERIALS).flatMap(([grade, material]) =>
    Object.entries(ARMOUR).map(([piece, count]) => atTable(`${grade}_${piece}`, 1, { [material]: count })),
  ),
  byHand("stick", 4, { planks: 2 }),
  byHand("crafting_table", 1, { planks: 4 }),
  byHand("torch", 4, { coal: 1, stick: 1 }),
  byHand("torch", 4, { charcoal: 1, stick: 1 }),
  byHand("shears", 1, { iron_ingot: 2 }),
  atTable("chest", 1, { planks: 8 }),
  atTable("furnace", 1, { cobblestone: 8 }),
  atTable("ladder", 3, { stick: 7 }),
  atTable("bowl", 4, { planks: 3 }),
  atTable("bread", 1, { wheat: 3 }),
  atTable("bucket", 1, { iron_ingot: 3 }),
  atTable("shield", 1, { planks: 6, iron_ingot: 1 }),
  atTable("bow", 1, { stick: 3, string: 3 }),
  atTable("arrow", 4, { flint: 1, stick: 1, feather: 1 }),
];
