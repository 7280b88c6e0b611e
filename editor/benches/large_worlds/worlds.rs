//! The maps that are measured: flat zones of 256 units in a square, with objects of eight models of 100 triangles.

use std::f64::consts::{PI, TAU};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

pub const MILLION: usize = 1_000_000;
/// The objects to a zone of the two worlds that the targets hold for.
pub const CROWDINGS: [usize; 2] = [1000, 100_000];
pub const COLUMNS: [&str; 4] = ["Work", "Target", "1,000 a zone", "100,000 a zone"];

pub struct Worlds {
    folder: tempfile::TempDir,
    tools: Option<PathBuf>,
}

impl Worlds {
    /// They go beside the build, since the system's temporary folder may be in memory, where syncing is free.
    pub fn new(tools: Option<PathBuf>) -> Result<Self> {
        Ok(Self { folder: tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?, tools })
    }

    pub fn scratch(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn map(&self, objects: usize, per_zone: usize) -> Result<PathBuf> {
        let folder = self.scratch(&format!("{objects}-{per_zone}"));
        match &self.tools {
            _ if folder.exists() => {}
            Some(tools) => {
                let mut command = Command::new("python3");
                command.arg(tools.join("make_big_map.py")).arg(objects.to_string()).arg(&folder);
                ensure!(command.args(["--per-zone", &per_zone.to_string()]).stdout(Stdio::null()).status()?.success());
            }
            None => write_world(&folder, objects, per_zone)?,
        }
        Ok(folder.join("big.map"))
    }
}

fn write_world(folder: &Path, objects: usize, per_zone: usize) -> Result<()> {
    let (models, mut declarations) = (folder.join("Media/Models"), String::new());
    std::fs::create_dir_all(&models)?;
    let flat = [[-128.0, 0.0, -128.0], [-128.0, 0.0, 128.0], [128.0, 0.0, 128.0], [128.0, 0.0, -128.0]];
    let ground = ("nanoterra".to_owned(), model(&flat, &[[0, 1, 2], [0, 2, 3]], [0.35, 0.5, 0.25]));
    for (name, text) in [ground].into_iter().chain((0..8).map(|kind| (format!("prop{kind}"), egg(kind.into())))) {
        std::fs::write(models.join(format!("{name}.x")), text)?;
        writeln!(declarations, "    mesh {name} 'Media\\Models\\{name}.x';")?;
    }
    let (zones, mut chance, mut text) = (objects.div_ceil(per_zone), fastrand::Rng::with_seed(1), String::new());
    let side = (zones - 1).isqrt() + 1;
    for zone in 0..zones {
        writeln!(text, "[zone {zone}\\]")?;
        if zone == 0 {
            writeln!(text, "  [zoneobjects\\]\n{declarations}  [\\zoneobjects]")?;
        }
        let [x, z] = [zone % side, zone / side].map(|place| 256.0 * place as f64 - 128.0 * (side - 1) as f64);
        let beside = [
            (zone % side > 0).then(|| zone - 1),
            Some(zone + side),
            (zone % side + 1 < side).then_some(zone + 1),
            zone.checked_sub(side),
        ];
        let links =
            beside.map(|it| it.filter(|it| *it < zones).map_or("-1".to_owned(), |it| it.to_string())).join("; ");
        writeln!(text, "  [nanoterra\\]\n    Pos = {x}; 0; {z};\n    Neighbors = {links};\n  [\\nanoterra]")?;
        for _ in 0..per_zone.min(objects - zone * per_zone) {
            let [x, z, turn, scale] =
                [(-127.0, 254.0), (-127.0, 254.0), (0.0, TAU), (0.5, 1.5)].map(|it| it.0 + it.1 * chance.f64());
            let kind = chance.u8(..8);
            writeln!(text, "  [prop{kind}\\]\n    Pos = {x:.3}; 0; {z:.3};\n    Rotate = 0; {turn:.4}; 0;")?;
            writeln!(text, "    Scale = {scale:.2}; {scale:.2}; {scale:.2};\n  [\\prop{kind}]")?;
        }
        writeln!(text, "[\\zone {zone}]")?;
    }
    Ok(std::fs::write(folder.join("big.map"), text.replace('\n', "\r\n"))?)
}

/// Seven rings of ten points, of which the first and the last are poles.
fn egg(kind: f64) -> String {
    let point = |index: u32| {
        let ((reach, height), (x, z)) =
            ((f64::from(index / 10) * PI / 6.0).sin_cos(), (f64::from(index % 10) * TAU / 10.0).sin_cos());
        [x * reach * (0.6 + 0.1 * kind), (1.0 + height) * (0.75 + 0.2 * kind), z * reach * (0.6 + 0.1 * kind)]
    };
    let next = |index: u32| index / 10 * 10 + (index + 1) % 10;
    let faces = (0..50).map(|at| [at, at + 10, next(at) + 10]).chain((10..60).map(|at| [at, next(at) + 10, next(at)]));
    model(
        &(0..70).map(point).collect::<Vec<_>>(),
        &faces.collect::<Vec<_>>(),
        [0.2 + 0.1 * kind, 0.7 - 0.06 * kind, 0.3],
    )
}

fn model(points: &[[f64; 3]], faces: &[[u32; 3]], [red, green, blue]: [f64; 3]) -> String {
    let corners: Vec<_> =
        points.iter().map(|point| point.map(|it| format!("{:.5};", (it * 1e5).round() / 1e5)).concat()).collect();
    let triangles: Vec<_> = faces.iter().map(|[a, b, c]| format!("3;{a},{b},{c};")).collect();
    let mesh = format!("{};{};\n{};{};", corners.len(), corners.join(",\n"), triangles.len(), triangles.join(",\n"));
    let material = format!("Material {{ {red};{green};{blue};1;; 0; 0;0;0;; 0;0;0;; }}");
    format!("xof 0303txt 0032\nMesh {{ {mesh}\nMeshMaterialList {{ 1; 1; 0;; {material} }} }}\n")
}
