// Draws each shot with three.js, measures it against map-tool's picture, and reports to compare.js.

import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { HDRLoader } from "three/addons/loaders/HDRLoader.js";

/** @typedef {import("./compare.js").Shot} Shot */

// Our curve is three.js's Neutral one without the toe, which this line takes out.
THREE.ShaderChunk.tonemapping_pars_fragment = THREE.ShaderChunk.tonemapping_pars_fragment.replace(
  "color -= offset;",
  "",
);

/**
 * A point of the map in three.js's right-handed axes.
 * @param {number[]} point
 */
function rightHanded([x, y, z]) {
  return new THREE.Vector3(x, y, -z);
}

/**
 * @param {CanvasImageSource} source
 * @param {number} side
 */
function pixelsOf(source, side) {
  const context = new OffscreenCanvas(side, side).getContext("2d");
  if (!context) {
    throw new Error("there is no 2D canvas");
  }
  context.drawImage(source, 0, 0);
  return context.getImageData(0, 0, side, side).data;
}

/** @param {Shot} shot */
async function sceneOf(shot) {
  const scene = new THREE.Scene();
  const { scene: model } = await new GLTFLoader().loadAsync(`/out/${shot.model}`);
  model.scale.setScalar(shot.scale);
  model.position.copy(rightHanded(shot.position));
  model.traverse((node) => {
    const isBlended = node instanceof THREE.Mesh && node.material.transparent;
    node.castShadow = !isBlended;
    node.receiveShadow = true;
  });

  scene.environment = await new HDRLoader().loadAsync(`/out/${shot.panorama}`);
  scene.environment.mapping = THREE.EquirectangularReflectionMapping;
  // The middle of a panorama is at +X for three.js.
  scene.environmentRotation.y = Math.PI / 2;
  scene.backgroundRotation.copy(scene.environmentRotation);

  const sun = new THREE.DirectionalLight(new THREE.Color().fromArray(shot.sunlight), Math.PI);
  sun.position.copy(rightHanded(shot.towardsSun)).multiplyScalar(10);
  sun.castShadow = shot.hasShadows;
  sun.shadow.mapSize.setScalar(2048);
  sun.shadow.normalBias = 0.015;
  sun.shadow.camera.far = 20;
  return scene.add(model, sun);
}

/** @param {Shot} shot */
async function compare(shot) {
  const renderer = new THREE.WebGLRenderer({ alpha: true, antialias: shot.hasShadows, preserveDrawingBuffer: true });
  renderer.setSize(shot.side, shot.side);
  renderer.toneMapping = THREE.NeutralToneMapping;
  renderer.shadowMap.enabled = shot.hasShadows;
  const camera = new THREE.PerspectiveCamera(60, 1, 0.1, 100);
  camera.position.copy(rightHanded(shot.eye));
  camera.lookAt(0, 0, 0);
  const scene = await sceneOf(shot);

  // With no background, the alpha says which pixels are the model's.
  renderer.render(scene, camera);
  const alone = pixelsOf(renderer.domElement, shot.side);
  scene.background = scene.environment;
  renderer.render(scene, camera);
  const theirs = pixelsOf(renderer.domElement, shot.side);
  const ours = pixelsOf(await new THREE.ImageLoader().loadAsync(`/out/${shot.name}.png`), shot.side);

  let sum = 0;
  let count = 0;
  for (let index = 0; index < ours.length; index++) {
    if (index % 4 !== 3 && alone[index | 3] > 0) {
      sum += Math.abs(ours[index] - theirs[index]);
      count++;
    }
  }
  if (count === 0) {
    throw new Error(`nothing of ${shot.model} was drawn`);
  }
  const picture = renderer.domElement.toDataURL();
  renderer.forceContextLoss();
  return { name: shot.name, difference: sum / count, picture };
}

async function compareAll() {
  const results = [];
  for (const shot of await (await fetch("/out/shots.json")).json()) {
    results.push(await compare(shot));
  }
  return { results };
}

const report = await compareAll().catch((error) => ({ error: String(error) }));
await fetch("/report", { method: "POST", body: JSON.stringify(report) });
