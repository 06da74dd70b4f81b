import js from "@eslint/js";
import globals from "globals";

const SHAPES = "block box hollow walls line sphere cylinder cone roof door bed mix random".split(" ");

export default [
  { ignores: ["target"] },
  js.configs.recommended,
  { files: ["*.js", "tests/node/**"], languageOptions: { globals: globals.node } },
  { files: ["tests/product/addon/fakes/**", "tests/product/companions/fakes/**"], languageOptions: { globals: { game: false, stage: false } } },
  { files: ["adapters/java/**"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  { files: ["dashboard/**", "tests/node/dashboard.test.js"], languageOptions: { globals: globals.browser } },
  { files: ["examples/builds/**"], languageOptions: { globals: Object.fromEntries(SHAPES.map((name) => [name, false])) } },
];
