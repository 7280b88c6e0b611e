//! A project in a temporary folder.

use std::fs;
use std::path::{Path, PathBuf};

use engine_level::{Level, store};
use image::RgbaImage;

/// The file or folder at a path from the repository's root.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..").join(path)
}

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

    /// Writes a file, with any folders that it needs, and gives its path.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    /// Opens the map afresh.
    pub fn level(&self) -> Level {
        store::open(&self.map, None).unwrap()
    }

    /// The text of the map's file.
    pub fn text(&self) -> String {
        fs::read_to_string(&self.map).unwrap()
    }
}

pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let copy = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &copy);
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
}
