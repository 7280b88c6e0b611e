//! The files of an exported map, and the paths by which that map names them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use engine_base::file_name::portable_file_name;
use engine_base::real_path::RealPath;
use engine_level::store;

use crate::export::ExportError;
use crate::in_real_folder;

pub struct Output {
    /// Where the new map's paths start.
    pub root: PathBuf,
    /// The folder for the files that are made, as the new map writes it.
    folder: String,
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl Output {
    /// `map` is the new map's file, whose folder need not exist. `old_root` is that of the level being exported.
    pub fn new(map: &Path, old_root: &Path) -> Result<Self, ExportError> {
        let map = in_real_folder(map)?;
        let map_folder = map.parent().ok_or(ExportError::NotAFileName)?;
        let old_root = old_root.real_or_given();
        let root = match store::project_folder(map_folder) {
            Some(project) => project,
            None if map_folder.starts_with(&old_root) => old_root,
            None => map_folder.to_owned(),
        };
        let below_root = map_folder.iter().skip(root.iter().count());
        let prefix: String = below_root.map(|part| format!("{}\\", part.display())).collect();
        let folder = format!("{prefix}{}-files", map.file_stem().unwrap_or_default().display());
        Ok(Self { root, folder, files: BTreeMap::new() })
    }

    /// Adds a file that was made, under a name that no other file of this export has. Gives its path for the map.
    pub fn add_made(&mut self, stem: &str, extension: &str, bytes: Vec<u8>) -> Result<String, ExportError> {
        let stem = portable_name(stem);
        let mut number = 1;
        loop {
            let suffix = if number == 1 { String::new() } else { format!("-{number}") };
            let written = format!("{}\\{stem}{suffix}.{extension}", self.folder);
            let file = if self.root.exists() {
                store::place_for(&self.root, &written)?
            } else {
                written.split('\\').fold(self.root.clone(), |path, part| path.join(part))
            };
            if self.files.get(&file).is_none_or(|known| *known == bytes) {
                self.files.insert(file, bytes);
                return Ok(written);
            }
            number += 1;
        }
    }

    /// Adds a copy of a file, at a path that the caller has chosen.
    pub fn add_copy(&mut self, file: PathBuf, bytes: Vec<u8>) {
        self.files.insert(file, bytes);
    }

    /// All the files. The map comes last, so that it is never there without the others.
    pub fn finish(mut self, map: &Path, bytes: Vec<u8>) -> Vec<(PathBuf, Vec<u8>)> {
        self.files.remove(map);
        self.files.into_iter().chain([(map.to_owned(), bytes)]).collect()
    }
}

/// A name that any system, any code page and any `.x` reader can hold.
fn portable_name(name: &str) -> String {
    const MOST_LETTERS: usize = 40;
    let mut portable = String::new();
    for letter in name.chars().take(MOST_LETTERS) {
        if letter.is_ascii_alphanumeric() || letter == '-' {
            portable.push(letter.to_ascii_lowercase());
        } else if letter.is_ascii() {
            portable.push('_');
        } else {
            portable += &format!("{:x}", u32::from(letter));
        }
    }
    portable_file_name(&portable)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_folder_outside_the_root_becomes_the_new_root() {
        let top = tempfile::tempdir().unwrap();
        let top = top.path().real_path().unwrap();
        let old_root = top.join("project");
        store::put_file(&old_root.join("project.toml"), b"").unwrap();

        let mut output = Output::new(&old_root.join("../missing/old.map"), &old_root).unwrap();
        assert_eq!(output.add_made("zone0", "bmp", Vec::new()).unwrap(), "old-files\\zone0.bmp");
        assert_eq!(output.add_made("Aux", "x", Vec::new()).unwrap(), "old-files\\aux_.x");
        assert_eq!(output.root, top.join("missing"));
    }
}
