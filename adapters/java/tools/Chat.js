/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "Chat",
  class: "chat",
  description: "Say in chat",
  args: [{ name: "message", type: "string", required: true }],
  execute(_bot, { message }, task) {
    task.body.voice.say(message);
    return { message: "Said." };
  },
};
