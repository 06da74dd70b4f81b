// The ways in which a player reaches their panel: `/ai`, and a command block in the hand.

import { CommandPermissionLevel, CustomCommandParamType, CustomCommandStatus, Player, system, world } from "@minecraft/server";

/** The game's limit for one command. No parameter takes the rest of the line. */
const MAX_WORDS = 8;

/** @param {import("./panels.js").Panels} panels */
export function offerPanels(panels) {
  system.beforeEvents.startup.subscribe(({ customCommandRegistry }) => {
    customCommandRegistry.registerCommand(
      {
        name: "mcbeagent:ai",
        description: 'Open the panel, or ask in private: /ai "question". 打开面板，或私下提问：/ai "问题"。',
        permissionLevel: CommandPermissionLevel.Any,
        cheatsRequired: false,
        optionalParameters: Array.from({ length: MAX_WORDS }, (_, index) => ({ name: `word${index + 1}`, type: CustomCommandParamType.String })),
      },
      ({ sourceEntity: player }, ...words) => {
        if (!(player instanceof Player)) return { status: CustomCommandStatus.Failure };
        const question = words.join(" ").trim();
        if (question) panels.ask(player, question, "slash");
        else panels.open(player);
        return { status: CustomCommandStatus.Success };
      },
    );
  });

  world.afterEvents.itemUse.subscribe(({ itemStack, source }) => {
    if (itemStack.typeId === "minecraft:command_block") panels.open(source);
  });

  world.afterEvents.playerLeave.subscribe(({ playerName }) => panels.close(playerName));
}
