const { goals } = require("mineflayer-pathfinder");

const LIMIT = 10_000;
const PATIENCE = 3000;
/** @type {Record<string, {control: import("mineflayer").ControlState, turn: number}>} */
const DIRECTIONS = {
  forward: { control: "forward", turn: 0 },
  backward: { control: "back", turn: Math.PI },
  left: { control: "left", turn: Math.PI / 2 },
  right: { control: "right", turn: -Math.PI / 2 },
};

/** @type {import("../src/types.js").Tool} */
module.exports = {
  name: "Move",
  class: "movement",
  description: "Walk straight",
  args: [
    { name: "direction", type: "string", required: true, enum: ["forward", "backward", "left", "right"] },
    { name: "blocks", type: "number", required: true, minimum: 0 },
  ],
  resumes: true,
  async execute(bot, { direction, blocks }, task) {
    // After a flight, "forward" from here would lead somewhere else.
    if (task.memory.end) {
      const { x, z } = task.memory.end;
      await task.walk(new goals.GoalXZ(x, z));
    } else {
      const { control, turn } = DIRECTIONS[direction];
      const [start, yaw] = [bot.entity.position.clone(), bot.entity.yaw + turn];
      task.memory.end = start.offset(-Math.sin(yaw) * blocks, 0, -Math.cos(yaw) * blocks);
      const deadline = performance.now() + LIMIT;
      let mark = { covered: 0, time: performance.now() };
      for (let covered = 0; covered < blocks; ) {
        bot.setControlState(control, true);
        await task.wait(50);
        covered = bot.entity.position.xzDistanceTo(start);
        const time = performance.now();
        // Sliding along a wall is no headway.
        if (covered > mark.covered + 0.5) mark = { covered, time };
        if (covered < blocks && (time > deadline || time - mark.time > PATIENCE)) {
          bot.setControlState(control, false);
          throw task.failure(time > deadline ? "TIMEOUT" : "STUCK", `Walked only ${Math.round(covered)} of ${blocks} blocks. MoveTo finds a path.`);
        }
      }
      bot.setControlState(control, false);
    }
    return { message: `At ${task.senses.spot(bot.entity.position)}.` };
  },
};
