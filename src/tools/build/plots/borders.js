// A build program: a coloured border in the ground around each of `plots`, with its holder's sign at the front.

const COLOURS = ["red", "yellow", "lime", "light_blue", "magenta", "orange", "cyan", "pink"];

plots.forEach(([holder, { low, high }], number) => {
  const [west, east, north, south] = [low[0] - 1, high[0] + 1, low[2] - 1, high[2] + 1];
  const pave = (/** @type {number} */ x, /** @type {number} */ z) => block(x, ground(x, z) - 1, z, `${COLOURS[number % COLOURS.length]}_concrete`);
  for (let x = west; x <= east; x++) for (const z of [north, south]) pave(x, z);
  for (let z = north + 1; z < south; z++) for (const x of [west, east]) pave(x, z);
  const middle = Math.floor((west + east) / 2);
  sign(middle, ground(middle, north), north, holder);
});
