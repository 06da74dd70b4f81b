/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "PlaceBlock",
  class: "block",
  description: "Place a carried block within reach",
  args: [
    { name: "block", type: "string", required: true },
    ...["x", "y", "z"].map((name) => ({ name, type: "number", required: true })),
  ],
  async execute(bot, args, task) {
    const { SIDES, isAir, spot } = task.senses;
    const { stack } = task.carried(args.block);
    const target = task.blockInReach(args);
    const where = spot(target.position);
    if (!isAir(target) && target.name !== "water") throw task.failure("OCCUPIED", `There is ${target.name} at ${where}.`);
    const offset = target.position.offset(0.5, 0, 0.5).minus(bot.entity.position);
    const isInside = Math.abs(offset.x) < 0.8 && Math.abs(offset.z) < 0.8 && offset.y > -1 && offset.y < 1.8;
    if (isInside && bot.registry.blocksByName[stack.name]?.boundingBox === "block") {
      throw task.failure("OCCUPIED", `The bot itself is at ${where}. Move aside first.`);
    }
    const support = SIDES.map((side) => bot.blockAt(target.position.plus(side))).find((block) => block?.boundingBox === "block");
    if (!support) throw task.failure("NO_SUPPORT", `There is no block beside ${where} to place against.`);

    await bot.equip(stack, "hand");
    task.signal.throwIfAborted();
    // Upright, a click on a chest or a table would open it.
    const mustCrouch = task.body.legs.movements.interactableBlocks.has(support.name) && !bot.getControlState("sneak");
    if (mustCrouch) bot.setControlState("sneak", true);
    try {
      await bot.placeBlock(support, target.position.minus(support.position));
    } finally {
      if (mustCrouch) bot.setControlState("sneak", false);
    }
    return { message: `Placed ${stack.name} at ${where}.` };
  },
};
