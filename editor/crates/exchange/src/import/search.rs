//! Finds the model files in what a designer has dropped: files, folders and zips.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use engine_base::progress::check_cancelled;
use engine_base::real_path::RealPath;

use super::archive::Staging;
use super::error::ImportError;
use super::paths::{file_name, is_archive, is_image, is_model};

/// How many folders down a search goes. It is enough for any art folder.
const MOST_DEPTH: usize = 12;
/// Stores wrap an artist's zip in one of their own, and a designer may zip several of those.
const MOST_NESTED_ARCHIVES: usize = 3;

/// A model file, and where it is as the designer sees it.
pub struct Found {
    pub file: PathBuf,
    /// The index of the path that it was found at or under.
    pub asked: usize,
    /// The folder that holds what was dropped.
    pub above: PathBuf,
    /// The folders and zips from the one that was dropped down to the file. A file that was dropped itself has none.
    pub folders: Vec<String>,
}

pub struct Search<'a> {
    root: &'a Path,
    pub staging: Option<Staging>,
    pub found: Vec<Found>,
    pub images: Vec<PathBuf>,
    /// The real folders that have been searched for the last path, since links may lead to one again.
    visited: HashSet<PathBuf>,
    /// What went wrong under each of the paths that were asked for.
    pub errors: Vec<Vec<ImportError>>,
}

/// Where the search of one path has got to.
#[derive(Clone)]
struct Place {
    above: PathBuf,
    folders: Vec<String>,
    archives: usize,
}

impl<'a> Search<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, staging: None, found: Vec::new(), images: Vec::new(), visited: HashSet::new(), errors: Vec::new() }
    }

    /// Adds the models at or under a path, in the order of their names. Hidden files and folders are passed over.
    pub fn add(&mut self, path: &Path) {
        let mut errors = Vec::new();
        self.visited.clear();
        let before = self.found.len();
        let real = path.real_or_given();
        let place = Place { above: real.parent().unwrap_or(&real).to_owned(), folders: Vec::new(), archives: 0 };
        if path.is_dir() {
            self.add_folder(&real, &file_name(&real), place, &mut errors);
        } else if is_archive(path) {
            self.add_archive(path, place, &mut errors);
        } else if is_model(path) {
            self.push(path.to_owned(), place);
        } else {
            errors.push(ImportError::NotAModel { file: path.to_owned() });
        }
        if self.found.len() == before && errors.is_empty() {
            errors.push(ImportError::NoModels { folder: path.to_owned() });
        }
        self.errors.push(errors);
    }

    fn push(&mut self, file: PathBuf, Place { above, folders, .. }: Place) {
        self.found.push(Found { file, asked: self.errors.len(), above, folders });
    }

    /// Zips count only where there is no model, since beside models they mostly hold those same ones again.
    fn add_folder(&mut self, folder: &Path, name: &str, place: Place, errors: &mut Vec<ImportError>) {
        let before = self.found.len();
        let mut archives = Vec::new();
        self.walk(folder, name, place, &mut archives, errors);
        let has_models = self.found.len() > before;
        for (archive, place) in archives {
            if !has_models {
                self.add_archive(&archive, place, errors);
            } else if !archive.with_extension("").is_dir() {
                errors.push(ImportError::ArchiveAmongModels { archive });
            }
        }
    }

    fn add_archive(&mut self, archive: &Path, place: Place, errors: &mut Vec<ImportError>) {
        if place.archives == MOST_NESTED_ARCHIVES {
            return errors.push(ImportError::TooDeep { folder: archive.to_owned(), depth: place.archives });
        }
        let unpacked = match &mut self.staging {
            Some(staging) => staging.unpack(archive, errors),
            None => Staging::under(self.root).and_then(|new| self.staging.insert(new).unpack(archive, errors)),
        };
        match unpacked {
            Ok(folder) if folder.exists() => {
                let name = archive.file_stem().unwrap_or_default().to_string_lossy();
                self.add_folder(&folder, &name, Place { archives: place.archives + 1, ..place }, errors);
            }
            Ok(_) => {}
            Err(error) => errors.push(error),
        }
    }

    fn walk(
        &mut self,
        folder: &Path,
        name: &str,
        mut place: Place,
        archives: &mut Vec<(PathBuf, Place)>,
        errors: &mut Vec<ImportError>,
    ) {
        if !self.visited.insert(folder.real_or_given()) {
            return;
        }
        if place.folders.len() == MOST_DEPTH {
            return errors.push(ImportError::TooDeep { folder: folder.to_owned(), depth: MOST_DEPTH });
        }
        place.folders.push(name.to_owned());
        let listed = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut entries: Vec<PathBuf> = match listed {
            Ok(entries) => entries,
            Err(cause) => return errors.push(ImportError::Read { file: folder.to_owned(), cause }),
        };
        entries.retain(|entry| !file_name(entry).starts_with('.'));
        entries.sort();
        for entry in entries.into_iter().take_while(|_| check_cancelled().is_ok()) {
            if entry.is_dir() {
                self.walk(&entry, &file_name(&entry), place.clone(), archives, errors);
            } else if is_model(&entry) {
                self.push(entry, place.clone());
            } else if is_archive(&entry) {
                archives.push((entry, place.clone()));
            } else if is_image(&entry) {
                self.images.push(entry);
            }
        }
    }
}
