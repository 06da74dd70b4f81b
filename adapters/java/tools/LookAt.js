const { Vec3 } = require("vec3");

/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "LookAt",
  class: "movement",
  description: "Face a point",
  args: ["x", "y", "z"].map((name) => ({ name, type: "number", required: true })),
  async execute(bot, { x, y, z }) {
    await bot.lookAt(new Vec3(x, y, z), true);
    return { message: "Looking there." };
  },
};
