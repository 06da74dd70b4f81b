import { readFileSync } from "node:fs";

import js from "@eslint/js";
import globals from "globals";

const SHAPES = "block box hollow walls line sphere cylinder cone roof door bed mix random".split(" ");
// The guide names every part and whole building, each before a bracket.
const GUIDE = readFileSync(new URL("src/build/design/parts/guide.md", import.meta.url), "utf8");
const PARTS = ["STYLES", ...GUIDE.match(/\w+(?=\()/g)];

const FOR_ORDERS = "event order settings state listen end say run announceWinners local".split(" ");

export default [
  { ignores: ["target"] },
  js.configs.recommended,
  { files: ["*.js", "tests/node/**", "tests/windows/**"], languageOptions: { globals: globals.node } },
  { files: ["tests/product/addon/fakes/**", "tests/product/companions/fakes/**"], languageOptions: { globals: { game: false, stage: false } } },
  { files: ["tests/product/dedicated/**"], languageOptions: { globals: { ...globals.node, game: false, stage: false } } },
  { files: ["addon/server/**"], languageOptions: { globals: { console: false } } },
  { files: ["src/tools/orders/scripts/**"], languageOptions: { globals: Object.fromEntries(FOR_ORDERS.map((name) => [name, false])) } },
  { files: ["src/tools/build/plots/**"], languageOptions: { globals: { plots: false, block: false, sign: false, ground: false } } },
  { files: ["adapters/java/**"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  { files: ["dashboard/**", "tests/node/browser.js", "tests/node/dashboard*.test.js"], languageOptions: { globals: globals.browser } },
  { files: ["examples/builds/**", "examples/gallery/**"], languageOptions: { globals: Object.fromEntries([...SHAPES, ...PARTS].map((name) => [name, false])) } },
];
