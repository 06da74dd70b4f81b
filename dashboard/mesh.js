// The triangles of a box of blocks. The server says how each kind of block looks.

/**
 * A side's number is twice its axis, plus one for the high end. `rim` has its bit if a neighbour can cover the face.
 * @typedef {{side: number, low: number[], size: number[], rim: number, material: number}} Face
 * @typedef {{faces: Face[], grain: number, isWhole: boolean, isClear: boolean}} Shape
 * @typedef {{low: number[], size: number[], runs: number[], shapes: Shape[], texels: string}} Solid
 * @typedef {{positions: number[], uvs: number[], colours: number[], indices: number[]}} Triangles
 */

export const TILE = 16;
/** For a face across each axis, the axes that run along it and up it. */
const SPANS = [[2, 1], [0, 2], [0, 1]];
const CORNERS = [[0, 0], [1, 0], [1, 1], [0, 1]];
/** How bright each side is. Fixed light keeps rooms readable. */
const SHADES = [0.5, 0.62, 0.45, 1, 0.78, 0.7];
/** Keeps a face from showing the next tile's edge. */
const INSET = 0.002;

/** @param {Solid} solid */
export function cellsOf({ size, runs }) {
  const cells = new Uint16Array(size[0] * size[1] * size[2]);
  for (let run = 0, at = 0; run < runs.length; at += runs[run + 1], run += 2) cells.fill(runs[run], at, at + runs[run + 1]);
  return cells;
}

/**
 * The layers up to the highest that shows anything.
 * @param {Solid} solid
 * @param {Uint16Array} cells
 */
export function heightOf({ size, shapes }, cells) {
  let last = cells.length - 1;
  while (last > 0 && !shapes[cells[last]].faces.length) last--;
  return Math.floor(last / (size[0] * size[2])) + 1;
}

/**
 * @param {Triangles} triangles
 * @param {number[]} cell
 * @param {Face} face
 * @param {number} tile Its place in a texture of `tiles` tiles, one above the other.
 * @param {number} tiles
 * @param {number} shade
 */
function addFace({ positions, uvs, colours, indices }, cell, { side, low, size }, tile, tiles, shade) {
  const [[along, up], first] = [SPANS[side >> 1], positions.length / 3];
  for (const [u, v] of CORNERS) {
    const point = [...low];
    point[along] += u * size[0];
    point[up] += v * size[1];
    positions.push(cell[0] + point[0], cell[1] + point[1], cell[2] + point[2]);
    uvs.push(point[along], (tile + Math.min(Math.max(point[up], INSET), 1 - INSET)) / tiles);
    colours.push(shade, shade, shade);
  }
  indices.push(first, first + 1, first + 2, first, first + 2, first + 3);
}

/**
 * The faces that show in the lowest layers: the solid ones, and then the clear ones.
 * @param {Solid} solid
 * @param {Uint16Array} cells
 * @param {number} layers
 * @param {number} tiles
 */
export function trianglesOf({ size, shapes }, cells, layers, tiles) {
  /** @type {Triangles[]} */
  const both = [0, 1].map(() => ({ positions: [], uvs: [], colours: [], indices: [] }));
  const [ends, strides] = [[size[0], layers, size[2]], [1, size[0] * size[2], size[0]]];
  for (let at = 0; at < layers * strides[1]; at++) {
    const shape = shapes[cells[at]];
    if (!shape.faces.length) continue;
    const cell = [at % size[0], Math.floor(at / strides[1]), Math.floor(at / size[0]) % size[2]];
    for (const face of shape.faces) {
      const [axis, step] = [face.side >> 1, face.side & 1 ? 1 : -1];
      const isAtEdge = cell[axis] + step < 0 || cell[axis] + step >= ends[axis];
      const beside = isAtEdge ? null : shapes[cells[at + step * strides[axis]]];
      if (face.rim && beside?.isWhole && (!beside.isClear || shape.isClear)) continue;
      // What the cut has opened is darker, so that walls stand out from the floor.
      const isCut = face.rim && face.side === 3 && isAtEdge && shapes[cells[at + strides[1]]]?.isWhole;
      addFace(both[Number(shape.isClear)], cell, face, 2 * face.material + Number(axis === shape.grain), tiles, isCut ? 0.3 : SHADES[face.side]);
    }
  }
  return both;
}
