/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "Jump",
  class: "movement",
  description: "Keep jumping for lastTime ms",
  args: [{ name: "lastTime", type: "number", minimum: 0 }],
  execute(_bot, { lastTime = 5000 }, task) {
    // A press shorter than a tick or two would be missed.
    task.body.legs.hold("jump", Math.max(lastTime, 100));
    return { message: "Jumping." };
  },
};
