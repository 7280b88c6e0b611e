// The lights that the models are compared under. Directions are in the map's left-handed axes.

/** @typedef {[number, number, number]} Vector */

/**
 * @typedef {object} Lights
 * @property {string} name
 * @property {number} hour
 * @property {(direction: Vector) => Vector} sky The linear light that comes from a direction.
 */

/** What a white, matte surface shows of a high sun, as in the level crate's daylight.rs. */
export const SUNLIGHT = [1.02, 0.93, 0.76];
const NOON_HEIGHT = (58 * Math.PI) / 180;
const PANORAMA_WIDTH = 1024;

/** @type {Lights[]} */
export const LIGHTS = [
  // Release 0.1.0 has just this sun and these two halves built in, so it can only differ in its materials.
  { name: "day", hour: 14.5, sky: ([, y]) => (y > 0 ? [0.36, 0.43, 0.55] : [0.27, 0.26, 0.21]) },
  { name: "studio", hour: 10, sky: studio },
];

/**
 * A dim room with a warm panel and a cool one, which show any reflection that is turned or mirrored.
 * @param {Vector} direction
 * @returns {Vector}
 */
function studio([x, y, z]) {
  if (-0.7 * x + 0.4 * y - 0.59 * z > 0.93) {
    return [5, 3.6, 2.2];
  }
  if (0.85 * x + 0.1 * y + 0.52 * z > 0.88) {
    return [0.6, 1.4, 3];
  }
  return y > 0 ? [0.12, 0.14, 0.18] : [0.1, 0.06, 0.04];
}

/**
 * @param {number} hour
 * @returns {Vector}
 */
export function towardsSun(hour) {
  const angle = ((hour - 12) / 12) * Math.PI;
  return [-Math.sin(angle), Math.cos(angle) * Math.sin(NOON_HEIGHT), -Math.cos(angle) * Math.cos(NOON_HEIGHT)];
}

/**
 * A sky as a Radiance HDR file, with +Z in its middle.
 * @param {Lights["sky"]} sky
 * @returns {Buffer}
 */
export function panorama(sky) {
  const height = PANORAMA_WIDTH / 2;
  const pixels = [];
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < PANORAMA_WIDTH; column++) {
      const around = ((column + 0.5) / PANORAMA_WIDTH - 0.5) * 2 * Math.PI;
      const down = ((row + 0.5) / height) * Math.PI;
      const light = sky([Math.sin(around) * Math.sin(down), Math.cos(down), Math.cos(around) * Math.sin(down)]);
      const exponent = Math.floor(Math.log2(Math.max(...light))) + 1;
      pixels.push(...light.map((channel) => Math.floor(channel * 2 ** (8 - exponent))), exponent + 128);
    }
  }
  const header = `#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${height} +X ${PANORAMA_WIDTH}\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(pixels)]);
}
