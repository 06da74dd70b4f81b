// Shows blocks with three.js, to be turned, zoomed and cut open. It draws only when something has changed.

import { OrbitControls } from "./OrbitControls.js";
import { TILE, cellsOf, heightOf, trianglesOf } from "./mesh.js";
import * as three from "./three.module.min.js";

const UP = new three.Vector3(0, 1, 0);
/** From where a new view is seen: the side on which the player stands. */
const FIRST_SIDE = new three.Vector3(-0.55, 0.6, -0.8).normalize();

/** @param {string} texels */
function textureOf(texels) {
  const bytes = Uint8Array.from(atob(texels), (it) => it.charCodeAt(0));
  const texture = new three.DataTexture(bytes, TILE, bytes.length / 4 / TILE);
  return Object.assign(texture, { colorSpace: three.SRGBColorSpace, needsUpdate: true });
}

/** @param {import("./mesh.js").Triangles} triangles */
function geometryOf({ positions, uvs, colours, indices }) {
  return new three.BufferGeometry()
    .setAttribute("position", new three.Float32BufferAttribute(positions, 3))
    .setAttribute("uv", new three.Float32BufferAttribute(uvs, 2))
    .setAttribute("color", new three.Float32BufferAttribute(colours, 3))
    .setIndex(indices);
}

/**
 * It throws where the browser has no WebGL.
 * @param {HTMLElement} place
 */
export function open(place) {
  const renderer = new three.WebGLRenderer({ alpha: true, antialias: true });
  const [scene, camera, canvas] = [new three.Scene(), new three.PerspectiveCamera(40, 1, 0.2, 2000), renderer.domElement];
  const controls = new OrbitControls(camera, canvas);
  const meshes = [false, true].map((transparent) => {
    const material = new three.MeshBasicMaterial({ vertexColors: true, side: three.DoubleSide, transparent, depthWrite: !transparent });
    return new three.Mesh(new three.BufferGeometry(), material);
  });
  /** @type {{solid: import("./mesh.js").Solid, cells: Uint16Array, height: number, tiles: number} | null} */
  let shown = null;
  let [share, layers] = [0, 0];

  const render = () => renderer.render(scene, camera);
  const rebuild = (isNew = false) => {
    const wanted = shown ? Math.max(1, Math.round(shown.height * (1 - share))) : 0;
    if (!shown || (wanted === layers && !isNew)) return;
    layers = wanted;
    trianglesOf(shown.solid, shown.cells, layers, shown.tiles).forEach((triangles, number) => {
      meshes[number].geometry.dispose();
      meshes[number].geometry = geometryOf(triangles);
    });
    render();
  };
  /** @param {(offset: three.Vector3) => unknown} move Of the camera, from what it looks at. */
  const moveCamera = (move) => {
    move(camera.position.sub(controls.target));
    camera.position.add(controls.target);
    controls.update();
  };

  scene.add(...meshes);
  Object.assign(controls, { minDistance: 1, maxDistance: 600, maxPolarAngle: Math.PI / 2 }).addEventListener("change", render);
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  place.append(canvas);
  new ResizeObserver(() => {
    if (!canvas.clientHeight) return;
    renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
    camera.aspect = canvas.clientWidth / canvas.clientHeight;
    camera.updateProjectionMatrix();
    render();
  }).observe(canvas);

  return {
    /** @param {HTMLElement} other */
    moveTo: (other) => void (other.contains(canvas) || other.append(canvas)),
    /** @param {import("./mesh.js").Solid} solid */
    show(solid) {
      const [cells, map] = [cellsOf(solid), textureOf(solid.texels)];
      const [height, isSameGround] = [heightOf(solid, cells), shown && `${shown.solid.low} ${shown.solid.size}` === `${solid.low} ${solid.size}`];
      for (const { material } of meshes) {
        material.map?.dispose();
        Object.assign(material, { map, needsUpdate: true });
      }
      if (!isSameGround) {
        const side = shown ? camera.position.clone().sub(controls.target).normalize() : FIRST_SIDE.clone();
        controls.target.set(solid.size[0] / 2, height * 0.4, solid.size[2] / 2);
        camera.position.copy(controls.target).addScaledVector(side, 1.25 * Math.hypot(solid.size[0], height, solid.size[2]));
        controls.update();
      }
      shown = { solid, cells, height, tiles: map.image.height / TILE };
      rebuild(true);
    },
    /** @param {number} fromTop The share of the layers to take off. */
    cut(fromTop) {
      share = fromTop;
      rebuild();
    },
    /** @param {number} eighths */
    turn: (eighths) => moveCamera((it) => it.applyAxisAngle(UP, (eighths * Math.PI) / 4)),
    /** @param {number} factor */
    zoom: (factor) => moveCamera((it) => it.multiplyScalar(factor)),
  };
}
