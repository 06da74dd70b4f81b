// All the bots. They hear the same chat, so only the first one in the game passes it on.

const { Companion } = require("./companion.js");

/** Servers turn away logins that come at once. */
const JOIN_GAP = 500;

/** Another launcher's bots count too, or two bots could talk to each other for ever. */
const isBot = (/** @type {string} */ name) => /^AIPlayer\d+$/i.test(name);

class Crew {
  /** @type {Set<string>} The players whom the core has been told of. */
  #players = new Set();

  /**
   * @param {number} count
   * @param {import("./link.js").Link} link
   */
  constructor(count, link) {
    this.link = link;
    this.all = Array.from({ length: count }, (_, index) => new Companion(index + 1, link));
    for (const companion of this.all) {
      companion.on("players", () => this.#countHeads());
      companion.on("chat", (name, message) => {
        if (companion === this.first && !isBot(name)) link.event("player_chat", { player_name: name, message });
      });
    }
  }

  get first() {
    return this.all.find((companion) => companion.body);
  }

  /** @param {unknown} name */
  find(name) {
    return this.all.find((companion) => companion.name.toLowerCase() === String(name).toLowerCase());
  }

  join() {
    this.all.forEach((companion, index) => companion.joinAfter(index * JOIN_GAP));
  }

  /** Tells a core that has just connected who is here. */
  introduce() {
    for (const companion of this.all) {
      this.link.event("bot_created", { player_name: companion.name });
      companion.announce();
    }
    for (const companion of this.all) companion.report();
    this.#players.clear();
    this.#countHeads();
  }

  #countHeads() {
    const now = new Set(Object.keys(this.first?.body?.bot.players ?? {}).filter((name) => !isBot(name)));
    for (const name of now) if (!this.#players.has(name)) this.link.event("player_join", { player_name: name });
    for (const name of this.#players) if (!now.has(name)) this.link.event("player_leave", { player_name: name });
    this.#players = now;
  }
}

exports.Crew = Crew;
