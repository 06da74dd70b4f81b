// Folds minecraft-data's row for each Java block state into rules. src/minecraft/block/java.rs reads them.

const SIDES = ["north", "east", "south", "west"];
/** A rule's value where the Bedrock block has no such state, or keeps its default. */
const OMITTED = "-";

/** `minecraft:id[a=1,b=2]` as its id and its states. */
export function parsed(written) {
  const [, id, list] = /^minecraft:(\w+)\[(.*)\]$/.exec(written);
  return { id, states: Object.fromEntries(list.split(",").filter(Boolean).map((it) => it.split("="))) };
}

/** The states of a block of `blocks.json` that nobody has given any. */
function defaults({ states, defaultState, minStateId }) {
  let rest = defaultState - minStateId;
  const pairs = states.toReversed().map(({ name, num_values, values = ["true", "false"] }) => {
    const value = values[rest % num_values];
    rest = Math.floor(rest / num_values);
    return [name, value];
  });
  return Object.fromEntries(pairs);
}

/** The rows predate the states of corners and connections. Older games refuse those, so a default is left out. */
function withConnections(java, { id, states }, stateNames) {
  const added = SIDES.filter((side) => java[side] === "true").map((side) => [`minecraft:connection_${side}`, "true"]);
  if (java.shape && java.shape !== "straight") added.push(["minecraft:corner", java.shape]);
  return { id, states: { ...states, ...Object.fromEntries(added.filter(([name]) => stateNames.get(id).includes(name))) } };
}

/** `a,b:w|x|y|z`: the properties that decide a value, and the value for each combination of theirs. */
function rule(rows, properties, valueOf) {
  const table = (names) => {
    const found = new Map();
    const key = (row) => names.map((name) => row.java[name]).join();
    const isEnough = rows.every((row) => (found.get(key(row)) ?? found.set(key(row), valueOf(row)).get(key(row))) === valueOf(row));
    return isEnough && found;
  };
  const all = Object.keys(properties);
  const needed = all.filter((name) => !table(all.filter((it) => it !== name)));
  const combinations = needed.reduce((sofar, name) => sofar.flatMap((start) => properties[name].map((it) => [...start, it])), [[]]);
  const values = table(needed);
  return `${needed.join()}:${combinations.map((it) => values.get(it.join())).join("|")}`;
}

/**
 * The lines of two tables. One has each Java id with its family and the rule for its Bedrock id. The other has each
 * family with its properties, whose default comes first, and after a semicolon the rule for each Bedrock state.
 */
export function javaTables(javaToBedrock, javaBlocks, stateNames) {
  const byId = new Map();
  for (const [from, to] of Object.entries(javaToBedrock)) {
    const { id, states } = parsed(from);
    if (!byId.has(id)) byId.set(id, []);
    byId.get(id).push({ java: states, ...withConnections(states, parsed(to), stateNames) });
  }
  const known = new Map(javaBlocks.map((it) => [it.name, defaults(it)]));
  const [families, blocks] = [new Map(), []];
  for (const [id, rows] of byId) {
    // A block that is newer than the list of defaults has those of another of its shape.
    const first = known.get(id) ?? known.get(id.replace(/.*_/, "tuff_")) ?? {};
    const values = (name) => [...new Set([first[name] ?? rows[0].java[name], ...rows.map((it) => it.java[name])])];
    const properties = Object.fromEntries(Object.keys(rows[0].java).map((name) => [name, values(name)]));
    const states = [...new Set(rows.flatMap((it) => Object.keys(it.states)))].sort();
    const family = [
      ...Object.entries(properties).map(([name, all]) => `${name}=${all.join("|")}`),
      ";",
      ...states.map((name) => `${name}=${rule(rows, properties, (it) => it.states[name] ?? OMITTED)}`),
    ].join(" ");
    if (!families.has(family)) families.set(family, id);
    blocks.push(`${id} ${families.get(family)} ${rule(rows, properties, (it) => it.id)}`);
  }
  return { blocks, families: [...families].map(([family, name]) => `${name} ${family}`) };
}
