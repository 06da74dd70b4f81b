// A striped lighthouse with a spiral stair.
cylinder(0, 0, 0, 8, 2, mix({ stone: 3, andesite: 2, cobblestone: 1 }));
for (let band = 0; band < 6; band++) {
  cylinder(0, 2 + band * 5, 0, band < 3 ? 5 : 4, 5, band % 2 ? "red_concrete" : "white_concrete", true);
}
for (let step = 0; step < 60; step++) {
  const angle = (step * Math.PI) / 8;
  block(Math.round(2.4 * Math.cos(angle)), 2 + step / 2, Math.round(2.4 * Math.sin(angle)), `oak_slab[type=${step % 2 ? "top" : "bottom"}]`);
}
door(0, 2, -5, "spruce_door");

cylinder(0, 32, 0, 6, 1, "polished_deepslate");
cylinder(0, 32, 0, 3, 5, "glass", true);
box(0, 2, 0, 0, 32, 0, "spruce_log");
box(0, 33, 0, 0, 35, 0, "sea_lantern");
cone(0, 37, 0, 4, 5, "red_concrete");
