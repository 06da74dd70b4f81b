/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "GetInventory",
  class: "perception",
  description: "Items carried",
  args: [],
  execute(bot, _args, { senses }) {
    return { message: senses.listItems(senses.stock(bot)) || "Nothing." };
  },
};
