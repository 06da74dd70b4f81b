// The tool files of several folders, loaded again whenever they change.

const { EventEmitter } = require("node:events");
const fs = require("node:fs");
const { createRequire } = require("node:module");
const { basename, dirname, join } = require("node:path");
const { compileFunction } = require("node:vm");

const { reasonOf } = require("./failure.js");
const { log, words } = require("./words.js");

/** @import { Tool } from "./types.js" */

const DEBOUNCE = 300;

/**
 * Runs a file as CommonJS, whatever package it lies in, and past Node's cache.
 * @param {string} file
 * @param {string} source
 * @returns {Tool}
 */
function load(file, source) {
  const beside = createRequire(file);
  const find = (/** @type {string} */ name) => {
    try {
      return beside.resolve(name);
    } catch (error) {
      if (name.startsWith(".")) throw error;
      return require.resolve(name);
    }
  };
  const module = { exports: /** @type {Tool} */ ({}) };
  const run = compileFunction(source, ["exports", "require", "module", "__filename", "__dirname"], { filename: file });
  run.call(module.exports, module.exports, (/** @type {string} */ name) => beside(find(name)), module, file, dirname(file));

  const { name, execute, args = [] } = module.exports ?? {};
  if (typeof name !== "string" || !/^[A-Za-z]\w*$/.test(name) || typeof execute !== "function") throw new Error(words("toolShape"));
  if (!Array.isArray(args) || !args.every((it) => typeof it === "string" || typeof it?.name === "string")) throw new Error(words("toolArgs"));
  return module.exports;
}

/** Emits `change`. */
class Toolbox extends EventEmitter {
  /** @type {Map<string, {source: string, tool?: Tool}>} By path. `tool` is the last version that loaded. */
  #files = new Map();
  /** @type {Map<string, Tool>} By name in lower case. */
  #tools = new Map();
  /** @type {fs.FSWatcher[]} */
  #watchers = [];
  /** @type {NodeJS.Timeout | undefined} */
  #timer;

  /**
   * @param {string} shipped
   * @param {string} own The user's folder, whose tools win.
   */
  constructor(shipped, own) {
    super();
    this.shipped = shipped;
    this.own = own;
  }

  get all() {
    return [...this.#tools.values()];
  }

  /** @param {string} name */
  find(name) {
    return this.#tools.get(name.toLowerCase());
  }

  start() {
    attempt(this.own, () => fs.mkdirSync(this.own, { recursive: true }));
    this.#scan();
  }

  /**
   * Writes a tool file into the user's folder. Throws, and writes nothing, if it would not load.
   * @param {Omit<Tool, "execute"> & {code: string}} definition `code` is the body of `execute`.
   */
  register({ name, args = [], class: group = "DynamicTool", description = "", code }) {
    if (typeof code !== "string") throw new Error(words("toolCode"));
    const fields = Object.entries({ name, args, class: group, description }).map(([key, value]) => `  ${key}: ${JSON.stringify(value)},\n`);
    const source = `module.exports = {\n${fields.join("")}  async execute(bot, args, task) {\n${code}\n  },\n};\n`;
    const file = join(this.own, `${name}.js`);
    load(file, source);
    fs.mkdirSync(this.own, { recursive: true });
    fs.writeFileSync(file, source);
    this.#scan();
  }

  #scan() {
    this.#watch();
    const before = this.#files;
    this.#files = new Map();
    for (const file of [this.shipped, this.own].flatMap(scriptsIn)) {
      attempt(file, () => this.#files.set(file, read(file, before.get(file))));
    }
    const previous = this.all;
    this.#tools = new Map([...this.#files.values()].flatMap(({ tool }) => (tool ? [[tool.name.toLowerCase(), tool]] : [])));
    if (previous.length === this.#tools.size && this.all.every((tool) => previous.includes(tool))) return;

    const list = this.all.map((tool) => ({ name: tool.name, args: tool.args ?? [], class: tool.class, description: tool.description }));
    const index = join(dirname(this.own), "tools.json");
    attempt(index, () => fs.writeFileSync(index, `${JSON.stringify(list, null, 2)}\n`));
    this.emit("change");
    log(words("toolsLoaded", { count: list.length }));
  }

  /** Anew at each scan, since a watcher dies with its folder. The parent's tells when that is back. */
  #watch() {
    const soon = () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#scan(), DEBOUNCE).unref();
    };
    for (const watcher of this.#watchers.splice(0)) watcher.close();
    const parent = dirname(this.own);
    for (const folder of [this.shipped, this.own, parent].filter((it) => fs.existsSync(it))) {
      attempt(folder, () => {
        const watcher = fs.watch(folder, { persistent: false }, (_, name) => {
          if (folder !== parent || name === basename(this.own)) soon();
        });
        this.#watchers.push(watcher.on("error", soon));
      });
    }
  }
}

/** @param {string} folder */
function scriptsIn(folder) {
  const names = (fs.existsSync(folder) && attempt(folder, () => fs.readdirSync(folder))) || [];
  return names.filter((name) => /^[^.].*\.c?js$/.test(name)).sort().map((name) => join(folder, name));
}

/**
 * @param {string} file
 * @param {{source: string, tool?: Tool}} [known]
 */
function read(file, known) {
  const source = fs.readFileSync(file, "utf8");
  if (source === known?.source) return known;
  try {
    return { source, tool: load(file, source) };
  } catch (error) {
    log(words("toolSkipped", { file, reason: reasonOf(error) }));
    return { source, tool: known?.tool };
  }
}

/**
 * Trouble with one path must not take the other tools away.
 * @template T
 * @param {string} path
 * @param {() => T} work
 */
function attempt(path, work) {
  try {
    return work();
  } catch (error) {
    log(words("folderTrouble", { path, reason: reasonOf(error) }));
    return undefined;
  }
}

exports.Toolbox = Toolbox;
