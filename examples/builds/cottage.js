// A timber cottage with a bed, a chimney and a tree.
box(0, -1, 0, 10, -1, 6, "spruce_planks");
box(1, 0, 1, 9, 3, 5, "air");
walls(0, 0, 0, 10, 3, 6, "white_terracotta");
walls(0, 0, 0, 10, 0, 6, mix({ cobblestone: 3, mossy_cobblestone: 1 }));
for (const x of [0, 10]) for (const z of [0, 6]) box(x, 0, z, x, 3, z, "spruce_log");
roof(0, 3, -1, 10, 7, "spruce_stairs", "white_terracotta");

door(5, 0, 0);
for (const x of [2, 7]) for (const z of [0, 6]) box(x, 1, z, x + 1, 2, z, "glass_pane");
box(8, 0, 4, 8, 8, 4, "bricks");
bed(1, 0, 4);
block(3, 0, 5, "crafting_table");
block(5, 2, 5, "wall_torch[facing=north]");

sphere(-5, 6, 3, 2, "oak_leaves");
box(-5, 0, 3, -5, 6, 3, "oak_log");
