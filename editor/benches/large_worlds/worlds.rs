//! The maps that are measured: flat zones of 256 units in a square, with objects of eight models of 100 triangles.

use std::f64::consts::{PI, TAU};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

pub const MILLION: usize = 1_000_000;
/// The objects to a zone of the two worlds that the targets hold for.
pub const OBJECTS_PER_ZONE: [usize; 2] = [1000, 100_000];
pub const COLUMNS: [&str; 4] = ["Work", "Target", "1,000 a zone", "100,000 a zone"];

pub struct Worlds {
    folder: tempfile::TempDir,
    tools: Option<PathBuf>,
}

impl Worlds {
    /// The maps go beside the build, since the system's temporary folder may be in memory, where syncing is free.
    pub fn new(tools: Option<PathBuf>) -> Result<Self> {
        Ok(Self { folder: tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?, tools })
    }

    pub fn scratch(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The map of a world with so many objects, which is written when it is first asked for.
    pub fn map(&self, objects: usize, per_zone: usize) -> Result<PathBuf> {
        let folder = self.scratch(&format!("{objects}-{per_zone}"));
        let map = folder.join("big.map");
        if folder.exists() {
            return Ok(map);
        }
        if let Some(tools) = &self.tools {
            let mut command = Command::new("python3");
            command.arg(tools.join("make_big_map.py")).arg(objects.to_string()).arg(&folder);
            ensure!(command.args(["--per-zone", &per_zone.to_string()]).stdout(Stdio::null()).status()?.success());
        } else {
            let declarations = write_models(&folder)?;
            std::fs::write(&map, map_text(&declarations, objects, per_zone)?.replace('\n', "\r\n"))?;
        }
        Ok(map)
    }
}

/// Writes the ground and the eight props under a root, and gives the lines that declare them.
fn write_models(root: &Path) -> Result<String> {
    let folder = root.join("Media/Models");
    std::fs::create_dir_all(&folder)?;
    let flat = [[-128.0, 0.0, -128.0], [-128.0, 0.0, 128.0], [128.0, 0.0, 128.0], [128.0, 0.0, -128.0]];
    let mut models = vec![("nanoterra".to_owned(), model(&flat, &[[0, 1, 2], [0, 2, 3]], [0.35, 0.5, 0.25]))];
    models.extend((0..8).map(|kind| (format!("prop{kind}"), egg(kind.into()))));
    let mut declarations = String::new();
    for (name, text) in models {
        std::fs::write(folder.join(format!("{name}.x")), text)?;
        writeln!(declarations, "    mesh {name} 'Media\\Models\\{name}.x';")?;
    }
    Ok(declarations)
}

fn map_text(declarations: &str, objects: usize, per_zone: usize) -> Result<String> {
    let zones = objects.div_ceil(per_zone);
    let side = (zones - 1).isqrt() + 1;
    let mut rng = fastrand::Rng::with_seed(1);
    let mut text = String::new();
    for zone in 0..zones {
        writeln!(text, "[zone {zone}\\]")?;
        if zone == 0 {
            writeln!(text, "  [zoneobjects\\]\n{declarations}  [\\zoneobjects]")?;
        }
        let [x, z] = [zone % side, zone / side].map(|place| 256.0 * place as f64 - 128.0 * (side - 1) as f64);
        let links = neighbors(zone, side, zones);
        writeln!(text, "  [nanoterra\\]\n    Pos = {x}; 0; {z};\n    Neighbors = {links};\n  [\\nanoterra]")?;
        for _ in 0..per_zone.min(objects - zone * per_zone) {
            let [x, z, turn, scale] = [(-127.0, 254.0), (-127.0, 254.0), (0.0, TAU), (0.5, 1.5)]
                .map(|(least, range)| least + range * rng.f64());
            let kind = rng.u8(..8);
            writeln!(text, "  [prop{kind}\\]\n    Pos = {x:.3}; 0; {z:.3};\n    Rotate = 0; {turn:.4}; 0;")?;
            writeln!(text, "    Scale = {scale:.2}; {scale:.2}; {scale:.2};\n  [\\prop{kind}]")?;
        }
        writeln!(text, "[\\zone {zone}]")?;
    }
    Ok(text)
}

/// The value of `Neighbors` for one of so many `zones`, which lie in rows of `side`.
fn neighbors(zone: usize, side: usize, zones: usize) -> String {
    let column = zone % side;
    let left = if column > 0 { Some(zone - 1) } else { None };
    let right = if column + 1 < side { Some(zone + 1) } else { None };
    let link = |neighbor: Option<usize>| match neighbor {
        Some(number) if number < zones => number.to_string(),
        _ => "-1".to_owned(),
    };
    [left, Some(zone + side), right, zone.checked_sub(side)].map(link).join("; ")
}

/// A model of seven rings of ten points, of which the first and the last are poles.
fn egg(kind: f64) -> String {
    let point = |index: u32| {
        let (radius, height) = (f64::from(index / 10) * PI / 6.0).sin_cos();
        let (x, z) = (f64::from(index % 10) * TAU / 10.0).sin_cos();
        [x * radius * (0.6 + 0.1 * kind), (1.0 + height) * (0.75 + 0.2 * kind), z * radius * (0.6 + 0.1 * kind)]
    };
    let next = |index: u32| index / 10 * 10 + (index + 1) % 10;
    let points: Vec<_> = (0..70).map(point).collect();
    let mut faces: Vec<_> = (0..50).map(|at| [at, at + 10, next(at) + 10]).collect();
    faces.extend((10..60).map(|at| [at, next(at) + 10, next(at)]));
    model(&points, &faces, [0.2 + 0.1 * kind, 0.7 - 0.06 * kind, 0.3])
}

/// The text of a `.x` file with one mesh of one colour.
fn model(points: &[[f64; 3]], faces: &[[u32; 3]], colour: [f64; 3]) -> String {
    let [red, green, blue] = colour;
    let corners: Vec<_> =
        points.iter().map(|point| point.map(|axis| format!("{:.5};", (axis * 1e5).round() / 1e5)).concat()).collect();
    let triangles: Vec<_> = faces.iter().map(|[a, b, c]| format!("3;{a},{b},{c};")).collect();
    let mesh = format!("{};{};\n{};{};", corners.len(), corners.join(",\n"), triangles.len(), triangles.join(",\n"));
    let material = format!("Material {{ {red};{green};{blue};1;; 0; 0;0;0;; 0;0;0;; }}");
    format!("xof 0303txt 0032\nMesh {{ {mesh}\nMeshMaterialList {{ 1; 1; 0;; {material} }} }}\n")
}
