use std::fs;
use std::path::{Path, PathBuf};

use eframe::egui::Modifiers;
use engine_level::scene::{Instance, Placed, Scene};
use engine_level::{Level, store};
use image::RgbaImage;
use proptest::test_runner::{Config, RngSeed};

use crate::driver::Driver;

pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const SHIFT: Modifiers = Modifiers::SHIFT;
pub const WELL: [f64; 3] = [-6.0, 0.0, 2.0];
pub const ROCK: [f64; 3] = [6.0, 0.0, 5.0];

pub fn open(text: &str) -> (Driver, Project) {
    let project = Project::new(text);
    (Driver::open(&project.map), project)
}

pub fn yard() -> (Driver, Project) {
    open(YARD)
}

/// The yard with more objects at the end of its first zone, from index 3 on.
pub fn yard_with(objects: &[(&str, [f64; 3])]) -> String {
    let write =
        |(name, [x, y, z]): &(&str, [f64; 3])| format!("  [{name}\\]\n    Pos = {x}; {y}; {z};\n  [\\{name}]\n");
    YARD.replace("[\\zone 0]", &(objects.iter().map(write).collect::<Vec<_>>().concat() + "[\\zone 0]"))
}

/// The first zone rises by 1 in 4 along X, through 0 at its middle. The well stands on that, and the rock is 1 above it.
pub fn on_slope(text: &str) -> String {
    (text.replacen("Size = 24; 24;", "Size = 24; 24; LimTex = slope.png; HeightRange = -3; 3;", 1))
        .replace("-6.00; 0.00;", "-6.00; -1.5;")
        .replace("6; 0; 5", "6; 2.5; 5")
}

#[track_caller]
pub fn assert_near(found: glam::DVec3, wanted: [f64; 3]) {
    assert!(found.abs_diff_eq(wanted.into(), 0.02), "{found} is not {wanted:?}");
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// Two flat zones with a well and a mirrored rock.
pub const YARD: &str = "\
// The yard
[zone 0\\]
  [zoneobjects\\]
    mesh well 'Models\\well.x';
    mesh rock 'Models\\rock.x';
  [\\zoneobjects]
  [nanoterra\\]
    Pos = 0; 0; 0;
    Neighbors = -1; 1; -1; -1;
    Size = 24; 24;
  [\\nanoterra]
  [well\\]
    Pos = -6.00; 0.00; 2.00; // keep
  [\\well]
  [rock\\]
    Pos = 6; 0; 5;
    Rotate = 0; 3.1416; 0;
    Scale = -2; 2; 2;
  [\\rock]
[\\zone 0]
[zone 1\\]
  [nanoterra\\]
    Pos = 0; 0; 24;
    Neighbors = -1; -1; -1; 0;
    Size = 24; 24;
  [\\nanoterra]
[\\zone 1]
";

/// A map in a folder of its own, with the stock models.
pub struct Project {
    pub folder: tempfile::TempDir,
    pub map: PathBuf,
}

impl Project {
    pub fn new(map_text: &str) -> Self {
        let folder = tempfile::Builder::new().prefix("проект ").tempdir().unwrap();
        let project = Self { map: folder.path().join("yard.map"), folder };
        project.write("yard.map", map_text);
        project.write("project.toml", fs::read(in_repository("assets/stock/project.toml")).unwrap());
        copy_folder(&in_repository("assets/stock/Models"), &project.folder.path().join("Models"));
        let slope = RgbaImage::from_fn(2, 2, |x, _| [255 * x as u8, 0, 0, 255].into());
        slope.save(project.folder.path().join("slope.png")).unwrap();
        project
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn level(&self) -> Level {
        store::open(&self.map, None).unwrap()
    }

    pub fn text(&self) -> String {
        fs::read_to_string(&self.map).unwrap()
    }
}

/// How many pixels differ visibly.
pub fn differing(left: &RgbaImage, right: &RgbaImage) -> usize {
    let differs =
        |(left, right): &(&image::Rgba<u8>, &image::Rgba<u8>)| (0..3).any(|it| left[it].abs_diff(right[it]) > 12);
    left.pixels().zip(right.pixels()).filter(differs).count()
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2008), failure_persistence: None, ..Config::default() }
}

pub fn text_of(level: &Level) -> String {
    String::from_utf8(level.map.to_bytes()).unwrap()
}

/// The code of each problem, in file order.
pub fn codes_in(level: &Level) -> Vec<&'static str> {
    editor_edit::check::check(level, engine_assets::LoadMode::Wait).iter().map(|it| it.problem.code).collect()
}

/// What the editor's frames do after an edit.
pub fn catch_up(document: &mut editor_session::document::Document) {
    while document.is_loading() || document.is_checking() {
        document.catch_up();
    }
}

/// With the built-in file chooser, so that no test opens a dialog of the system's.
pub fn launch(map: Option<&Path>, project: &Project) -> Driver {
    project.write("config/settings.json", r#"{ "own_file_chooser": true, "quality": "Low" }"#);
    Driver::launch(map.map(Path::to_owned), Some(&project.folder.path().join("config")))
}

pub fn choose(driver: &mut Driver, path: &Path) {
    driver.type_text(path.to_str().unwrap());
    driver.press(eframe::egui::Key::Enter);
}

pub fn delete_the_well(driver: &mut Driver) {
    driver.click("1 well");
    driver.press(eframe::egui::Key::Delete);
}

/// All that a scene would draw, batch by batch, with each shape by its model and clip.
pub fn drawn(scene: &Scene) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    let of_batch = |Placed { batch, matrix }| {
        let instance = |it: &Instance| {
            let shape = &batch.shapes[it.shape as usize];
            (it.matrix, it.phase, std::sync::Arc::as_ptr(&shape.model), shape.clip)
        };
        (matrix, batch.instances.iter().map(instance).collect::<Vec<_>>(), batch.bounds, batch.ranks.clone())
    };
    scene.placed().map(of_batch).collect()
}

/// Zones of 200 units in a row along X, with stock trees, rocks and houses all over them.
pub fn forest(zones: u32, per_zone: usize) -> String {
    const MODELS: [&str; 6] = ["oak.glb", "pine.x", "birch.glb", "pine.x", "rock.x", "cottage.glb"];
    let (mut chance, name) = (fastrand::Rng::with_seed(1), |file: &'static str| file.split('.').next().unwrap());
    let declared = MODELS.iter().collect::<std::collections::BTreeSet<_>>().into_iter();
    let declared: String = declared.map(|file| format!("    mesh {} 'Models\\{file}';\n", name(file))).collect();
    let zone = |zone: u32| {
        let mut text = format!("[zone {zone}\\]\n");
        text.extend((zone == 0).then(|| format!("  [zoneobjects\\]\n{declared}  [\\zoneobjects]\n")));
        let links =
            format!("{}; -1; {}; -1", i64::from(zone) - 1, if zone + 1 < zones { i64::from(zone) + 1 } else { -1 });
        text += &format!(
            "  [nanoterra\\] Pos = {}; 0; 0; Neighbors = {links}; Size = 200; 200; [\\nanoterra]\n",
            zone * 200
        );
        for _ in 0..per_zone {
            let (name, [x, z, turn]) =
                (name(MODELS[chance.usize(..16) / 3]), [0; 3].map(|_| chance.f64() * 198.0 - 99.0));
            text +=
                &format!("  [{name}\\]\n    Pos = {x:.2}; 0; {z:.2};\n    Rotate = 0; {turn:.3}; 0;\n  [\\{name}]\n");
        }
        text + &format!("[\\zone {zone}]\n")
    };
    (0..zones).map(zone).collect()
}

pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}
