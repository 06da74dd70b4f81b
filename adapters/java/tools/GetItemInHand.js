/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "GetItemInHand",
  class: "perception",
  description: "Item held",
  args: [],
  execute({ heldItem }) {
    return { message: heldItem ? `${heldItem.count} ${heldItem.name}` : "Nothing." };
  },
};
