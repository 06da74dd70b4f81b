/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "Turn",
  class: "movement",
  description: "Face, in radians. yaw 0 south, 1.57 west; pitch -1.57 up",
  args: [
    { name: "yaw", type: "number", required: true },
    { name: "pitch", type: "number" },
  ],
  async execute(bot, { yaw, pitch = 0 }) {
    // For mineflayer, yaw 0 is north and turns the other way, and a positive pitch is up.
    await bot.look(Math.PI - yaw, Math.max(-Math.PI / 2, Math.min(Math.PI / 2, -pitch)), true);
    return { message: "Turned." };
  },
};
