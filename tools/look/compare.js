// Draws every glTF model in a folder with map-tool and with three.js in Chromium, and prints how far they differ.
//
//     node compare.js MAP_TOOL MODELS OUT
//
// OUT must not exist yet. It gets each pair of pictures. The exit code is 1 if any pair differs by more than allowed.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

import { LIGHTS, SUNLIGHT, panorama, towardsSun } from "./lights.js";

/**
 * One picture to compare. Paths count from OUT, and points are in the map's axes.
 * @typedef {object} Shot
 * @property {string} name
 * @property {string} model
 * @property {string} panorama
 * @property {boolean} hasShadows
 * @property {number} scale
 * @property {number[]} position
 * @property {number[]} eye
 * @property {number[]} towardsSun
 * @property {number[]} sunlight
 * @property {number} side
 */

/** @typedef {{ name: string, difference: number, picture: string }} Result */

/** The mean difference over a model's pixels that is allowed, in 255ths. */
const ALLOWED = 6;
const SIDE = 640;
/** Each model is scaled to this radius, and seen from here. */
const RADIUS = 2;
const EYE = [1.1, 0.8, -3.4];
const TIME_LIMIT_MS = 600_000;

const HERE = path.dirname(fileURLToPath(import.meta.url));
const PAGE = `<!doctype html>
<script type="importmap">{"imports": {"three": "/tool/node_modules/three/build/three.module.js",
  "three/addons/": "/tool/node_modules/three/examples/jsm/"}}</script>
<script type="module" src="/tool/page.js"></script>`;

/**
 * Draws one model under each light, at each quality.
 * @param {string} tool
 * @param {string} out
 * @param {string} model
 * @returns {Shot[]}
 */
function drawWithTool(tool, out, model) {
  const run = (/** @type {string[]} */ ...words) => execFileSync(tool, words, { cwd: out, encoding: "utf8" });
  /** @type {{ min: number[], max: number[] }} */
  const { min, max } = JSON.parse(run("model", model));
  const scale = (2 * RADIUS) / Math.hypot(...max.map((high, axis) => high - min[axis]));
  const position = max.map((high, axis) => (-(high + min[axis]) / 2) * scale);
  const shots = [];
  for (const { name: light, hour } of LIGHTS) {
    // The ground is a speck far below, so that it is in no picture.
    const map = `[zone 0\\]
      [zoneobjects\\] mesh model '${model.replaceAll("'", "''")}'; [\\zoneobjects]
      [nanoterra\\] Pos = 0; -1000; 0; Size = 1; 1; EnvHour = ${hour}; EnvPanorama = ${light}.hdr; [\\nanoterra]
      [model\\] Pos = ${position[0]}; ${position[1] + 1000}; ${position[2]}; Scale = ${scale}; ${scale}; ${scale}; [\\model]
      [\\zone 0]`;
    fs.writeFileSync(path.join(out, "look.map"), map);
    for (const quality of ["low", "high"]) {
      const name = `${path.parse(model).name} ${light} ${quality}`;
      const camera = [`--eye=${EYE}`, "--target=0,0,0", "--far=1e9", `--size=${SIDE}x${SIDE}`];
      run("render", "look.map", "-o", `${name}.png`, "--quality", quality, "--no-lod", ...camera);
      shots.push({
        name,
        model,
        panorama: `${light}.hdr`,
        hasShadows: quality === "high",
        scale,
        position,
        eye: EYE,
        towardsSun: towardsSun(hour),
        sunlight: SUNLIGHT,
        side: SIDE,
      });
    }
  }
  return shots;
}

/**
 * Has page.js draw and compare the shots, in a Chromium that reaches only a server on the loopback address.
 * @param {string} out
 * @param {Shot[]} shots
 * @returns {Promise<Result[]>}
 */
async function compareInBrowser(out, shots) {
  fs.writeFileSync(path.join(out, "shots.json"), JSON.stringify(shots));
  const server = http.createServer(async (request, response) => {
    const wanted = decodeURIComponent(new URL(request.url ?? "/", "http://localhost").pathname);
    const [, top, ...rest] = path.posix.normalize(wanted).split("/");
    const file = path.join(top === "tool" ? HERE : out, ...rest);
    if (request.method === "POST") {
      server.emit("report", await json(request));
      response.end();
    } else if (wanted === "/") {
      response.setHeader("Content-Type", "text/html").end(PAGE);
    } else if (fs.statSync(file, { throwIfNoEntry: false })?.isFile()) {
      response.setHeader("Content-Type", file.endsWith(".js") ? "text/javascript" : "application/octet-stream");
      fs.createReadStream(file).pipe(response);
    } else {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const flags = [
    "--headless",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    `--user-data-dir=${path.join(out, "profile")}`,
    // Chromium's sandbox does not start for root, as in a container.
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
  const browser = spawn("chromium", [...flags, `http://127.0.0.1:${port}/`], { stdio: "ignore" });
  browser.on("error", (error) => server.emit("error", error));
  try {
    const [report] = await once(server, "report", { signal: AbortSignal.timeout(TIME_LIMIT_MS) });
    if (report.error) {
      throw new Error(`three.js failed: ${report.error}`);
    }
    return report.results;
  } finally {
    browser.kill();
    server.close().closeAllConnections();
  }
}

/**
 * The paths of the glTF files under a folder of OUT.
 * @param {string} out
 * @param {string} folder
 * @returns {string[]}
 */
function modelsUnder(out, folder) {
  return fs.readdirSync(path.join(out, folder), { withFileTypes: true }).flatMap((entry) => {
    const inner = `${folder}/${entry.name}`;
    return entry.isDirectory() ? modelsUnder(out, inner) : /\.gl(b|tf)$/i.test(inner) ? [inner] : [];
  });
}

async function main() {
  const [tool, models, out, ...extra] = process.argv.slice(2).map((word) => path.resolve(word));
  if (!out || extra.length > 0) {
    throw new Error("usage: node compare.js MAP_TOOL MODELS OUT");
  }
  fs.mkdirSync(out);
  fs.cpSync(models, path.join(out, "models"), { recursive: true });
  for (const { name, sky } of LIGHTS) {
    fs.writeFileSync(path.join(out, `${name}.hdr`), panorama(sky));
  }
  const shots = modelsUnder(out, "models").flatMap((model) => drawWithTool(tool, out, model));
  if (shots.length === 0) {
    throw new Error(`${models} has no glTF model`);
  }
  for (const { name, difference, picture } of await compareInBrowser(out, shots)) {
    fs.writeFileSync(path.join(out, `${name} three.png`), Buffer.from(picture.split(",")[1], "base64"));
    const holds = difference <= ALLOWED;
    console.log(`${name.padEnd(48)} ${difference.toFixed(1).padStart(5)}${holds ? "" : "  too far"}`);
    process.exitCode ||= holds ? 0 : 1;
  }
}

await main();
