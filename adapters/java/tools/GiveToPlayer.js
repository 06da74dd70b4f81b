const { goals } = require("mineflayer-pathfinder");

/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "GiveToPlayer",
  class: "inventory",
  description: "Bring items to a player",
  args: [
    { name: "playerName", type: "string", required: true },
    { name: "item", type: "string", required: true },
    { name: "count", type: "integer", minimum: 1 },
  ],
  timeout: 120_000,
  resumes: true,
  async execute(bot, { playerName, item, count = 1 }, task) {
    task.carried(item);
    await task.walk(new goals.GoalFollow(task.player(playerName).entity, 2));
    task.mayFlee = false;
    const { entity, username } = task.player(playerName);
    // Not forced: the server must have the new facing before the throw.
    await bot.lookAt(entity.position.offset(0, 1, 0));
    task.signal.throwIfAborted();
    const carried = task.carried(item);
    const given = Math.min(count, carried.count);
    await bot.toss(carried.stack.type, null, given);
    return { message: `Threw ${given} ${carried.stack.name} to ${username}${given < count ? ", all that the bot had" : ""}.` };
  },
};
