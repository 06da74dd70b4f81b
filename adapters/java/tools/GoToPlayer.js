const { goals } = require("mineflayer-pathfinder");

/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "GoToPlayer",
  class: "movement",
  description: "Walk to a player",
  args: [{ name: "playerName", type: "string", required: true }],
  timeout: 120_000,
  resumes: true,
  async execute(_bot, { playerName }, task) {
    const { entity, username } = task.player(playerName);
    await task.travel(new goals.GoalFollow(entity, 2), entity.position);
    // Fails if they left on the way.
    task.player(playerName);
    return { message: `Beside ${username}.` };
  },
};
