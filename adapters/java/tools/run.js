/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "run",
  class: "movement",
  description: "Sprint",
  args: [{ name: "state", type: "string", required: true, enum: ["on", "off"] }],
  execute(_bot, { state }, task) {
    task.body.legs.hold("sprint", state === "on" ? Infinity : 0);
    return { message: `Sprinting is ${state}.` };
  },
};
