// Makes the id tables of src/bedrock/data from Mojang's typings. `npm run game-data` writes them.

import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const FOLDER = new URL("../../src/bedrock/data/", import.meta.url);
const PACKAGE = new URL("../../node_modules/@minecraft/vanilla-data/", import.meta.url);

const typings = (kind) => readFileSync(new URL(`lib/mojang-${kind}.d.ts`, PACKAGE), "utf8");
const members = (kind) => [...typings(kind).matchAll(/^ +(\w+) = "(?:minecraft:)?([^"]+)"/gm)];
const ids = (kind) => members(kind).map(([, , id]) => id);

function blocks() {
  const picks = typings("block").matchAll(/type (\w+)States = Pick<BlockStateSuperset, ([^>]+)>/g);
  const states = new Map([...picks].map(([, name, list]) => [name, list.match(/[\w:]+/g)]));
  return members("block").map(([, name, id]) => [id, ...(states.get(name) ?? [])].join(" "));
}

/** The text of each table, by file name. */
export function tables() {
  const { version } = JSON.parse(readFileSync(new URL("package.json", PACKAGE), "utf8"));
  const credit = `# Generated from @minecraft/vanilla-data ${version} (MIT, Mojang) by tests/node/game-data.js`;
  const states = [...typings("block").matchAll(/\['([\w:]+)'\]\?: (\w+)/g)];
  const rows = {
    blocks: blocks(),
    states: states.map(([, name, type]) => `${name} ${type}`),
    items: ids("item"),
    entities: ids("entity"),
    effects: ids("effect"),
    enchantments: ids("enchantment"),
  };
  return Object.entries(rows).map(([name, lines]) => [`${name}.txt`, [credit, ...lines.sort(), ""].join("\n")]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [file, text] of tables()) writeFileSync(new URL(file, FOLDER), text);
}
