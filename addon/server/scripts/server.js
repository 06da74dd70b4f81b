// Joins a dedicated server's link to the game. The agent writes the main.js that calls this.

import { PlayerPermissionLevel, system, world } from "@minecraft/server";

import { offerPanels } from "./asking.js";
import { named, perform } from "./capabilities.js";
import { runAll, runCommand } from "./commands.js";
import { Jobs } from "./jobs.js";
import { Panels } from "./panels.js";
import { VERSION } from "./protocol.js";
import { NOT_RUNNING } from "./words.js";

/** @typedef {import("./protocol.js").Down} Down */
/** @typedef {import("./protocol.js").Up} Up */

/** A server's watchdog warns when scripts keep taking 10 ms in a tick. */
const MILLISECONDS_PER_TICK = 8;
/** No event tells of `op` and `deop`. */
const PRESENCE_TICKS = 10;
/** A player who has just spawned may still see the loading screen. */
const WELCOME_TICKS = 60;

/**
 * @param {import("./protocol.js").Link} link
 * @param {string} chatKey What the chat pack's script events begin with.
 * @param {typeof import("./crew.js").Crew} [Crew] Only with Beta APIs.
 */
export function start(link, chatKey, Crew) {
  const jobs = new Jobs(MILLISECONDS_PER_TICK);
  const crew = Crew && new Crew((message) => link.send({ type: "bots", message }));
  let [hearsChat, told] = [false, ""];

  const people = () => world.getAllPlayers().filter((player) => !crew?.bots.some((it) => it.player.id === player.id));
  const presence = () => {
    const all = people();
    const operators = all.filter((it) => it.playerPermissionLevel === PlayerPermissionLevel.Operator);
    return { players: all.map((it) => it.name), operators: operators.map((it) => it.name), hearsChat };
  };
  const tellPresence = () => {
    if (!link.isConnected) return;
    const now = presence();
    const json = JSON.stringify(now);
    if (json !== told && link.send({ type: "presence", presence: now })) told = json;
  };
  /**
   * A player acts with the rights that they have now.
   * @param {Up} message
   */
  const sendAction = (message) => {
    tellPresence();
    return link.isConnected && link.send(message);
  };
  const panels = new Panels(
    {
      get isConnected() {
        return link.isConnected;
      },
      send: sendAction,
    },
    NOT_RUNNING,
  );

  /** @type {(id: string) => (result: import("./jobs.js").Result) => void} */
  const replyTo = (id) => (result) => void link.send({ type: "answer", id, ...result });

  /** @param {Down} message */
  function obey(message) {
    switch (message.type) {
      case "greet": {
        const now = presence();
        told = JSON.stringify(now);
        link.send({ type: "hello", version: VERSION, hasCompanions: crew !== undefined, presence: now });
        return crew?.greet();
      }
      case "test":
        return replyTo(message.id)({ ok: true, payload: runCommand("time query day") });
      case "run":
        return jobs.add({ work: runAll(message.lines), reply: replyTo(message.id) }, !message.isBulk);
      case "call":
        return jobs.add({ work: perform(message.name, message.payload), reply: replyTo(message.id) });
      case "say":
        return (message.to === null ? world : named(message.to)).sendMessage(message.text);
      case "status":
        return named(message.player).onScreenDisplay.setActionBar(message.text);
      case "data":
        return system.sendScriptEvent("server:data", message.text);
      case "bots":
        return crew?.handle(message.message);
      default:
        return panels.handle(message);
    }
  }

  offerPanels(panels);

  system.afterEvents.scriptEventReceive.subscribe(({ id, message }) => {
    if (id !== "mcbeagent:chat" || !message.startsWith(`${chatKey}|`)) return;
    hearsChat = true;
    const { player, text } = JSON.parse(message.slice(chatKey.length + 1));
    if (people().some((it) => it.name === player)) sendAction({ type: "chat", player, text });
  });

  world.afterEvents.playerSpawn.subscribe(({ player, initialSpawn }) => {
    const { name } = player;
    if (initialSpawn) system.runTimeout(() => people().some((it) => it.name === name) && sendAction({ type: "joined", player: name }), WELCOME_TICKS);
  });

  world.afterEvents.worldLoad.subscribe(() => {
    link.open((message) => {
      try {
        obey(message);
      } catch {
        // Its player has left. The rest of the batch is for others.
      }
    });
    system.runInterval(tellPresence, PRESENCE_TICKS);
    if (crew) system.runInterval(() => crew.tick(link.isConnected), 1);
  });
}
