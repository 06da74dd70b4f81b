/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "Sneak",
  class: "movement",
  description: "Crouch",
  args: [{ name: "state", type: "string", required: true, enum: ["on", "off"] }],
  execute(_bot, { state }, task) {
    task.body.legs.hold("sneak", state === "on" ? Infinity : 0);
    return { message: `Crouching is ${state}.` };
  },
};
