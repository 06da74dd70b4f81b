/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "FollowPlayer",
  class: "movement",
  description: "Keep following until off",
  args: [
    { name: "playerName", type: "string", required: true },
    { name: "state", type: "string", required: true, enum: ["on", "off"] },
  ],
  execute(_bot, { playerName, state }, task) {
    const leader = state === "on" ? task.player(playerName).username : undefined;
    task.body.orders.leader = leader;
    return { message: leader ? `Following ${leader}.` : "No longer following." };
  },
};
