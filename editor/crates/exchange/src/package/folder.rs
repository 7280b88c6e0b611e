//! Putting a package into a folder, where it replaces only what an earlier one wrote.

use std::collections::HashSet;
use std::path::Path;
use std::{fs, io};

use engine_base::content_hash::ContentHash;
use engine_base::held_file;
use engine_base::path_spelling::folded_path;

use super::error::PackageError;
use super::manifest::{Manifest, ManifestError};
use super::stage::{PREFIX, Stage, path_in};

/// What a folder holds, by paths with `/`.
#[derive(Default)]
struct Contents {
    /// The files that are as the last package wrote them, without its manifest.
    packaged: Vec<String>,
    /// The files that somebody has added, such as a cover picture. They stay.
    added: Vec<String>,
}

/// A stage from which files can be renamed into a folder, if a package may go there.
pub fn stage_for(folder: &Path) -> Result<Stage, PackageError> {
    contents_of(folder)?;
    Stage::near(folder)
}

/// The manifest lists at every moment all the files that are the package's, so another try mends an interrupted one.
pub fn put_in_place(stage: Stage, folder: &Path) -> Result<(), PackageError> {
    let Contents { mut packaged, added } = contents_of(folder)?;
    let new_files: HashSet<_> = stage.names().map(folded_path).collect();
    let new_folders: HashSet<_> = stage.names().flat_map(|name| with_folders(name).skip(1)).map(folded_path).collect();
    let is_in_the_way = |name: &String| {
        with_folders(name).any(|own| new_files.contains(&folded_path(own)))
            || (!name.ends_with('/') && new_folders.contains(&folded_path(name)))
    };
    let in_the_way: Vec<_> = added.into_iter().filter(is_in_the_way).collect();
    if !in_the_way.is_empty() {
        return Err(PackageError::WouldLose { package: folder.to_owned(), files: in_the_way });
    }

    // Windows does not remove a program that is running. It goes first, so that such a failure changes nothing.
    packaged.sort_by_key(|name| !name.ends_with(".exe"));
    for name in &packaged {
        let file = path_in(folder, name);
        held_file::change(|| fs::remove_file(&file)).map_err(|cause| PackageError::Replace { file, cause })?;
        // Removing a folder fails unless it is empty, which is just what is wanted.
        for parent in with_folders(name).skip(1) {
            if fs::remove_dir(path_in(folder, parent)).is_err() {
                break;
            }
        }
    }
    let others = stage.names().filter(|name| *name != Manifest::FILE_NAME);
    for name in std::iter::once(Manifest::FILE_NAME).chain(others) {
        let file = path_in(folder, name);
        fs::create_dir_all(file.parent().unwrap_or(folder)).map_err(PackageError::cannot_write(&file))?;
        held_file::change(|| fs::rename(stage.path_of(name), &file)).map_err(PackageError::cannot_write(&file))?;
    }
    Ok(())
}

/// A name, and then those of the folders that it is in, from the innermost out.
fn with_folders(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| Some(name.rsplit_once('/')?.0))
}

/// Fails unless the folder is absent, empty, or a package whose own files are as they were written.
fn contents_of(folder: &Path) -> Result<Contents, PackageError> {
    let not_a_package = || PackageError::NotAPackage(folder.to_owned());
    if !folder.is_dir() {
        return if folder.symlink_metadata().is_ok() { Err(not_a_package()) } else { Ok(Contents::default()) };
    }
    let manifest = match Manifest::of_folder(folder) {
        Ok(Some(manifest)) => manifest,
        Ok(None) if entries(folder).map_err(PackageError::cannot_read(folder))?.is_empty() => {
            return Ok(Contents::default());
        }
        Err(ManifestError::Read { file, cause }) => return Err(PackageError::Read { file, cause }),
        Ok(None) | Err(ManifestError::Damaged { .. } | ManifestError::Later(_)) => return Err(not_a_package()),
    };
    // The folder is searched, and the manifest only consulted, so that no path in it can lead anywhere else.
    let mut found = Vec::new();
    list_files(folder, "", &mut found).map_err(PackageError::cannot_read(folder))?;
    let mut contents = Contents::default();
    let mut changed = Vec::new();
    for name in found.into_iter().filter(|name| name != Manifest::FILE_NAME) {
        let file = path_in(folder, &name);
        match manifest.files.get(&name) {
            None => contents.added.push(name),
            Some(hash) if ContentHash::of_file(&file).map_err(PackageError::cannot_read(&file))? == Some(*hash) => {
                contents.packaged.push(name);
            }
            Some(_) => changed.push(name),
        }
    }
    if changed.is_empty() {
        Ok(contents)
    } else {
        Err(PackageError::WouldLose { package: folder.to_owned(), files: changed })
    }
}

/// Adds the files in and below a folder, and each empty folder with a `/`. A link counts as a file, and is not followed.
fn list_files(folder: &Path, prefix: &str, files: &mut Vec<String>) -> io::Result<()> {
    let entries = entries(folder)?;
    if entries.is_empty() {
        files.push(prefix.to_owned());
    }
    for entry in entries {
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            list_files(&entry.path(), &format!("{name}/"), files)?;
        } else {
            files.push(name);
        }
    }
    Ok(())
}

/// What a folder holds apart from stages, by name.
fn entries(folder: &Path) -> io::Result<Vec<fs::DirEntry>> {
    let mut entries = folder.read_dir()?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes()));
    entries.sort_by_key(fs::DirEntry::file_name);
    Ok(entries)
}
