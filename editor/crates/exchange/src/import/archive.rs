//! Unpacks zip files into a hidden folder under the root, from which their models are imported like any others.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use engine_base::file_name::{FileNameError, check_file_name, portable_file_name};
use engine_base::held_file;
use engine_base::path_spelling::{last_part, path_parts};
use engine_base::progress::Stage;
use tempfile::TempDir;
use zip::ZipArchive;

use super::error::{EntryFault, ImportError};
use super::paths::{is_archive, is_art, is_model};

const STAGING_PREFIX: &str = ".importing-";
/// A staging folder that is older than this was left by a program that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 3600);

const MAX_ENTRIES: usize = 100_000;
/// An archive may unpack to this much, and to so many times its own size besides.
const FREE_BYTES: u64 = 128 << 20;
const MAX_EXPANSION: u64 = 50;
const MAX_BYTES: u64 = 16 << 30;

/// Whether a path from the root leads into a folder in which an archive is unpacked.
pub fn is_staged(relative: &Path) -> bool {
    relative.to_string_lossy().starts_with(STAGING_PREFIX)
}

/// A folder that is removed with all that was unpacked in it when this is dropped.
pub struct Staging {
    folder: TempDir,
    /// Each folder that was unpacked, with the archive that it stands for.
    unpacked: Vec<(PathBuf, PathBuf)>,
    /// How many more bytes the archive that is being unpacked may give, with any that are inside it.
    room: u64,
}

impl Staging {
    pub fn under(root: &Path) -> Result<Self, ImportError> {
        remove_abandoned(root);
        let create = || -> io::Result<TempDir> {
            let folder = tempfile::Builder::new().prefix(STAGING_PREFIX).tempdir_in(root)?;
            // These keep Git, and our own searches for maps, out of it.
            fs::write(folder.path().join(".gitignore"), "*\n")?;
            fs::write(folder.path().join("CACHEDIR.TAG"), "Signature: 8a477f597d28d172789f06886806bc55\n")?;
            Ok(folder)
        };
        let folder = create().map_err(|cause| ImportError::Write { file: root.to_owned(), cause })?;
        Ok(Self { folder, unpacked: Vec::new(), room: 0 })
    }

    pub fn holds(&self, file: &Path) -> bool {
        file.starts_with(self.folder.path())
    }

    /// A message with the paths of archives in place of those of the folders that they were unpacked in.
    pub fn in_users_terms(&self, mut message: String) -> String {
        for (folder, archive) in self.unpacked.iter().rev() {
            message = message.replace(&*folder.to_string_lossy(), &archive.to_string_lossy());
        }
        message
    }

    /// Unpacks the art in an archive, and gives its folder. Each file that fails is added to `errors`.
    pub fn unpack(&mut self, archive: &Path, errors: &mut Vec<ImportError>) -> Result<PathBuf, ImportError> {
        let unreadable = |cause| ImportError::Read { file: archive.to_owned(), cause };
        let file = held_file::open(archive).map_err(unreadable)?;
        let folder = if self.holds(archive) {
            // An inner archive stays among its neighbours, where its models may have their textures.
            archive.with_added_extension("unpacked")
        } else {
            let size = file.metadata().map_err(unreadable)?.len();
            self.room = FREE_BYTES.saturating_add(size.saturating_mul(MAX_EXPANSION)).min(MAX_BYTES);
            self.folder.path().join(format!("{}.unpacked", self.unpacked.len()))
        };
        self.unpacked.push((folder.clone(), archive.to_owned()));

        let damaged = |cause| ImportError::Archive { archive: archive.to_owned(), cause };
        let mut zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        if zip.len() > MAX_ENTRIES {
            return Err(ImportError::TooManyEntries { archive: archive.to_owned(), limit: MAX_ENTRIES });
        }
        let mut wanted = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(damaged)?;
            let name = entry.name().map_err(damaged)?.replace('\\', "/");
            if is_wanted(&name) {
                wanted.push((entry.size() / entry.compressed_size().max(1), index, name));
            }
        }
        // What expands least goes first, so that one entry which never ends cannot use up the room of the others.
        wanted.sort();
        let stage = Stage::begin("Unpacking", wanted.len());
        for (_, index, entry) in wanted {
            stage.advance(1)?;
            if let Err(fault) = self.unpack_entry(&mut zip, index, &entry, &folder) {
                errors.push(ImportError::Entry { archive: archive.to_owned(), entry, fault });
            }
        }
        Ok(folder)
    }

    fn unpack_entry(
        &mut self,
        zip: &mut ZipArchive<BufReader<File>>,
        index: usize,
        name: &str,
        folder: &Path,
    ) -> Result<(), EntryFault> {
        if name.starts_with('/') || name.contains(':') || name.split('/').any(|part| part == "..") {
            return Err(EntryFault::LeadsOut);
        }
        let entry = zip.by_index(index)?;
        let size = entry.size();
        if entry.is_symlink() {
            return Err(EntryFault::Link);
        }
        self.room = self.room.checked_sub(size).ok_or(EntryFault::TooLarge { size, room: self.room })?;
        let path = folder.join(unpacked_path(name)?);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        let mut out = match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Err(EntryFault::NameTaken),
            created => created?,
        };
        let fault = match io::copy(&mut entry.take(size + 1), &mut out) {
            Ok(written) if written <= size => return Ok(()),
            Ok(_) => EntryFault::LongerThanDeclared,
            Err(cause) => cause.into(),
        };
        drop(out);
        held_file::change(|| fs::remove_file(&path))?;
        Err(fault)
    }
}

/// Where an entry goes in its archive's folder, under names that every system allows.
fn unpacked_path(name: &str) -> Result<PathBuf, FileNameError> {
    // Models name their textures and buffers, so those cannot be renamed.
    if is_art(Path::new(name)) {
        check_file_name(last_part(name))?;
    }
    Ok(path_parts(name).into_iter().map(portable_file_name).collect())
}

/// Only art is unpacked. A download also holds programs, and the same models for other engines.
fn is_wanted(name: &str) -> bool {
    let path = Path::new(name);
    let is_resource_fork = name.starts_with("__MACOSX/");
    !name.ends_with('/') && !is_resource_fork && (is_model(path) || is_art(path) || is_archive(path))
}

/// This is only tidying, so a folder that cannot be listed or removed stays, and is tried again next time.
fn remove_abandoned(root: &Path) {
    for entry in root.read_dir().into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
        if entry.file_name().as_encoded_bytes().starts_with(STAGING_PREFIX.as_bytes())
            && age.is_some_and(|age| age > ABANDONED_AFTER)
            && entry.path().join("CACHEDIR.TAG").exists()
        {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}
