// Joins the link and the crew to the game's events.

import { CommandPermissionLevel, CustomCommandParamType, CustomCommandStatus, system, world } from "@minecraft/server";

import { Crew } from "./crew.js";
import { Link } from "./link.js";

/** @type {Link<object, import("./crew.js").Message>} */
const link = new Link(() => system.currentTick);
const crew = new Crew((message) => link.send({ jsonrpc: "2.0", ...message }));
let greeted = link.streams;

/** A poll's callback may not change the world, so a new connection is met at the next chance. */
function greetNewConnection() {
  if (greeted === link.streams) return;
  greeted = link.streams;
  crew.greet();
}

system.beforeEvents.startup.subscribe(({ customCommandRegistry }) => {
  const { String: Word, Integer } = CustomCommandParamType;
  customCommandRegistry.registerCommand(
    {
      name: "mcbebots:botlink",
      description: "Used by the mcbe-agent server. 供 mcbe-agent 服务器使用。",
      permissionLevel: CommandPermissionLevel.Host,
      mandatoryParameters: [
        { name: "key", type: Word },
        { name: "run", type: Word },
        { name: "offset", type: Integer },
      ],
    },
    // Bots are not saved with a world, so which world this is does not matter.
    (_, key, run, offset) => ({ status: CustomCommandStatus.Success, message: link.poll(key, run, offset, "") }),
  );
});

system.afterEvents.scriptEventReceive.subscribe(({ id, message }) => {
  if (id !== "mcbebots:part") return;
  greetNewConnection();
  for (const received of link.receive(message)) crew.handle(received);
});

world.afterEvents.worldLoad.subscribe(() => {
  system.runInterval(() => {
    greetNewConnection();
    crew.tick(link.isConnected);
  }, 1);
});
