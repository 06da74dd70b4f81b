// Gives the packs our fakes for the game's modules. A module inherits the query of its importer, so `reload` gets fresh ones.

const at = (path) => new URL(path, import.meta.url).href;
/** The companions' scripts get the fake that has entities. */
const BODIES = /\/(blocks|bot|crafting|crew|dealings|entities|inventory|parameters|recipes|senses|space|summoning|task|terrain|threats|tools|walking|server-gametest)\.js/;
const FAKES = {
  "@minecraft/server": at("fake-server.js"),
  "@minecraft/server-net": at("fake-server-net.js"),
  "@minecraft/server-ui": at("../../addon/fakes/server-ui.js"),
  "@minecraft/server-gametest": at("../../companions/fakes/server-gametest.js"),
};

export function resolve(name, { parentURL }, next) {
  if (name.startsWith("node:")) return next(name);
  const isForBody = name === "@minecraft/server" && BODIES.test(parentURL);
  const url = new URL(isForBody ? at("../../companions/fakes/server.js") : (FAKES[name] ?? name), parentURL);
  url.search ||= new URL(parentURL).search;
  return { url: url.href, format: "module", shortCircuit: true };
}
