// Joins the link, the capabilities and the panel to the game's events.

import { CommandPermissionLevel, CustomCommandParamType, CustomCommandStatus, system, world } from "@minecraft/server";

import { offerPanels } from "./asking.js";
import { perform } from "./capabilities.js";
import { finish, Jobs } from "./jobs.js";
import { Link, randomId } from "./link.js";
import { Panels } from "./panels.js";
import { NOT_CONNECTED } from "./words.js";

const WORLD_ID = "mcbeagent:world";
/** The watchdog warns at 100 ms in one tick. */
const MILLISECONDS_PER_TICK = 20;

let worldId = "";
const link = new Link(() => system.currentTick);
const panels = new Panels(link, NOT_CONNECTED);
const placing = new Jobs(MILLISECONDS_PER_TICK);

/**
 * @param {string} id
 * @param {import("./jobs.js").Result} result
 */
function reply(id, result) {
  if (link.send({ type: "answer", id, ...result })) return;
  // Otherwise the server would wait for it in vain.
  link.send({ type: "answer", id, ok: false, payload: { error: "the answer is too large to send" } });
}

system.beforeEvents.startup.subscribe(({ customCommandRegistry }) => {
  const { String: Word, Integer } = CustomCommandParamType;
  customCommandRegistry.registerCommand(
    {
      name: "mcbeagent:ailink",
      description: "Used by the mcbe-agent server. 供 mcbe-agent 服务器使用。",
      permissionLevel: CommandPermissionLevel.Host,
      mandatoryParameters: [
        { name: "key", type: Word },
        { name: "run", type: Word },
        { name: "offset", type: Integer },
      ],
    },
    (_, key, run, offset) => ({ status: CustomCommandStatus.Success, message: link.poll(key, run, offset, worldId, { places: true }) }),
  );
});

offerPanels(panels);

world.afterEvents.worldLoad.subscribe(() => {
  worldId = String(world.getDynamicProperty(WORLD_ID) ?? randomId());
  world.setDynamicProperty(WORLD_ID, worldId);
});

system.afterEvents.scriptEventReceive.subscribe(({ id, message }) => {
  if (id !== "mcbeagent:part") return;
  for (const received of link.receive(message)) {
    if (received.type !== "call") {
      panels.handle(received);
      continue;
    }
    const work = perform(received.name, received.payload);
    if (received.name === "place_blocks") placing.add({ work, reply: (result) => reply(received.id, result) });
    else reply(received.id, finish(work));
  }
});
