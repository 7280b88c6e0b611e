//! Putting a package into a zip, which replaces only an earlier one that nobody has changed.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::Path;

use engine_base::content_hash::ContentHash;
use engine_base::{held_file, progress};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::error::PackageError;
use super::manifest::Manifest;
use super::stage::Stage;

/// A stage beside a zip, if a package may go there.
pub fn stage_for(zip: &Path) -> Result<Stage, PackageError> {
    ensure_replaceable(zip)?;
    Stage::near(zip)
}

/// Everything goes into one folder that is named after the zip, so that unpacking it scatters nothing.
pub fn put_in_place(stage: Stage, zip: &Path, program: &str) -> Result<(), PackageError> {
    let folder = zip.file_stem().unwrap_or_default().to_string_lossy();
    // No file at the top of a package starts with a dot.
    let temporary = stage.path_of(".zip");
    let mut writer =
        ZipWriter::new(BufWriter::new(File::create_new(&temporary).map_err(PackageError::cannot_write(zip))?));
    let progress = progress::Stage::begin("Compressing", stage.size().0);
    for name in stage.names() {
        let mut add = || -> io::Result<()> {
            let mut file = held_file::open(stage.path_of(name))?;
            let options = SimpleFileOptions::default()
                .unix_permissions(if name == program { 0o755 } else { 0o644 })
                .large_file(file.metadata()?.len() >= u64::from(u32::MAX));
            writer.start_file(format!("{folder}/{name}"), options)?;
            io::copy(&mut file, &mut writer).map(drop)
        };
        add().map_err(PackageError::cannot_write(zip))?;
        progress.advance(1)?;
    }
    let mut written = writer.finish().map_err(PackageError::cannot_write(zip))?;
    written.flush().map_err(PackageError::cannot_write(zip))?;
    drop(written);
    ensure_replaceable(zip)?;
    fs::create_dir_all(zip.parent().unwrap_or(zip)).map_err(PackageError::cannot_write(zip))?;
    held_file::change(|| fs::rename(&temporary, zip))
        .map_err(|cause| PackageError::Replace { file: zip.to_owned(), cause })
}

fn ensure_replaceable(zip: &Path) -> Result<(), PackageError> {
    if zip.symlink_metadata().is_err() {
        return Ok(());
    }
    let not_a_package = || PackageError::NotAPackage(zip.to_owned());
    if !zip.is_file() {
        return Err(not_a_package());
    }
    let file = BufReader::new(File::open(zip).map_err(PackageError::cannot_read(zip))?);
    let mut archive = ZipArchive::new(file).map_err(|_| not_a_package())?;
    let mut indices = BTreeMap::new();
    for (index, name) in archive.file_names().enumerate() {
        let name = name.map_err(PackageError::cannot_read(zip))?;
        if !name.ends_with('/') {
            indices.insert(name.into_owned(), index);
        }
    }
    let mut read = |index| -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        archive.by_index(index)?.read_to_end(&mut bytes)?;
        Ok(bytes)
    };

    let is_manifest = |name: &&String| name.split_once('/').is_some_and(|(_, rest)| rest == Manifest::FILE_NAME);
    let manifest_name = indices.keys().find(is_manifest).cloned().ok_or_else(not_a_package)?;
    let bytes = read(indices[&manifest_name]).map_err(PackageError::cannot_read(zip))?;
    let manifest = Manifest::parse(&bytes, zip.to_owned()).map_err(|_| not_a_package())?;
    let folder = manifest_name.trim_end_matches(Manifest::FILE_NAME);
    let mut changed = Vec::new();
    for (name, index) in indices.iter().filter(|(name, _)| **name != manifest_name) {
        let is_as_written = match name.strip_prefix(folder).and_then(|name| manifest.files.get(name)) {
            Some(hash) => ContentHash::of(&read(*index).map_err(PackageError::cannot_read(zip))?) == *hash,
            None => false,
        };
        if !is_as_written {
            changed.push(name.clone());
        }
    }
    if changed.is_empty() { Ok(()) } else { Err(PackageError::WouldLose { package: zip.to_owned(), files: changed }) }
}
