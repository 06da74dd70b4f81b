// The Java Edition body: every bot in one process, over one connection to the core.

const { join } = require("node:path");
const { createInterface } = require("node:readline");

const { obey } = require("./console.js");
const { Crew } = require("./crew.js");
const { reasonOf } = require("./failure.js");
const { Link } = require("./link.js");
const { Requests } = require("./requests.js");
const { describe } = require("./schema.js");
const settings = require("./settings.js");
const { Toolbox } = require("./toolbox.js");
const { log, words } = require("./words.js");

/** The launcher does not start the bots again after this one. */
const EXIT_WRONG_TOKEN = 2;

const link = new Link(settings.agent, `java-${settings.host}-${settings.port}`);
const toolbox = new Toolbox(join(__dirname, "../tools"), settings.toolsFolder);
const crew = new Crew(settings.count, link);
const requests = new Requests(link, crew, toolbox);

const registerTools = () => link.notify("register_tools", { instance_id: link.instance, tools: toolbox.all.map(describe) });

toolbox.on("change", registerTools);
link.on("open", () => {
  registerTools();
  crew.introduce();
});
link.on("message", (message) => requests.handle(message));
link.on("close", () => requests.abandon());
link.on("refused", () => {
  log(words("wrongToken", { address: link.address }));
  process.exit(EXIT_WRONG_TOKEN);
});

// A stray error, from a user's tool or from one odd packet, must not take every bot out of the game.
process.on("uncaughtException", (error) => log(words("fault", { reason: reasonOf(error) })));
process.stdout.on("error", () => process.exit());
createInterface({ input: process.stdin })
  .on("line", (line) => obey(line, crew, toolbox))
  .on("close", () => process.exit());

toolbox.start();
link.open();
crew.join();
