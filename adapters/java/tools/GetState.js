/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "GetState",
  class: "perception",
  description: "Health, food, position",
  args: [],
  execute(bot, _args, task) {
    return { message: `Health ${Math.ceil(bot.health)}/20, food ${bot.food}/20, at ${task.senses.spot(bot.entity.position)} in ${bot.game.dimension}.` };
  },
};
