// Several commands for one model call. They still pass the gate, as the player who asked.

const KITS = {
  mining: ["iron_pickaxe 1", "torch 32", "bread 8"],
  farming: ["iron_hoe 1", "wheat_seeds 16", "water_bucket 1"],
  exploring: ["compass 1", "empty_map 1", "oak_boat 1", "cooked_beef 8"],
};

export default class {
  metadata() {
    return {
      name: "starter_kit",
      description: "Gives the player what they need to begin an activity.",
      input_schema: { type: "object", properties: { kit: { type: "string", enum: Object.keys(KITS) } }, required: ["kit"] },
    };
  }

  /**
   * @param {{kit: keyof typeof KITS}} params
   * @param {{runCommands: (lines: string[]) => Promise<{success: boolean, message: string}>}} ctx
   */
  async execute({ kit }, ctx) {
    const { success, message } = await ctx.runCommands(KITS[kit].map((stack) => `give @s ${stack}`));
    return success ? { success, data: { given: KITS[kit] } } : { success, error: { code: "NOT_GIVEN", message } };
  }
}
