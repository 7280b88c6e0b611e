use std::fs;
use std::path::{Path, PathBuf};

use image::RgbaImage;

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
        for entry in fs::read_dir(in_repository("assets/stock/Models")).unwrap().map(Result::unwrap) {
            project.write(&format!("Models/{}", entry.file_name().display()), fs::read(entry.path()).unwrap());
        }
        project
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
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
