//! Making a level from its files, with a large map read on every core.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use engine_assets::Assets;
use engine_assets::prelude::*;
use engine_base::file_signature;
use engine_base::held_file;
use engine_base::progress::Stage;
use engine_map::prelude::*;
use engine_map::project::{self, Project};
use engine_map::syntax::MAX_FILE_BYTES;
use engine_map::{Map, ReadError};
use rayon::prelude::*;

use super::error::{StoreError, cannot_open};
use super::root;
use crate::id_salt::IdSalt;
use crate::images::Images;
use crate::level::{Level, LevelExt};
use crate::prefabs::Prefabs;

/// How much one core reads at a time.
const CHUNK_BYTES: usize = 1 << 22;

/// Reads the level of the map at `path`, with the text of the map taken from `source`. It shares what it can with
/// `like`.
pub(super) fn read_level(
    source: &Path,
    path: &Path,
    root: Option<&Path>,
    like: Option<&Map>,
) -> Result<Level, StoreError> {
    let refused = |cause| StoreError::Refused { path: path.to_owned(), cause };
    let bytes = read_map_file(source).map_err(cannot_open(path))?.map_err(refused)?;
    let folder = root::absolute_folder_of(path).map_err(cannot_open(path))?;
    let named_root = match root {
        Some(root) => Some(root.read_dir().and_then(|_| std::path::absolute(root)).map_err(cannot_open(root))?),
        None => None,
    };
    let project_root = match &named_root {
        Some(root) if root.join(project::FILE_NAME).is_file() => Some(root.clone()),
        _ => root::project_folder(&folder),
    };
    let project = project_root.as_deref().map(Project::load).unwrap_or_default();
    let map = Map::read_in(bytes, project.code_page, like).map_err(refused)?;
    let root = named_root.or(project_root).unwrap_or_else(|| root::where_most_paths_resolve(&map, &folder));
    let mut level = Level {
        map,
        project: Arc::new(project),
        prefabs: Prefabs::load(&root),
        id_salt: IdSalt::default(),
        assets: Arc::new(Assets::new(root)),
        images: Images::default(),
        image_salt: Arc::default(),
    };
    level.name_images_for(path);
    level.use_summary_cache();
    Ok(level)
}

/// Reads a map's bytes. What is plainly no map, or is too large, is refused before it is read.
fn read_map_file(path: &Path) -> io::Result<Result<Vec<u8>, ReadError>> {
    let mut file = held_file::open(path)?;
    let mut start = Vec::new();
    file.by_ref().take(16).read_to_end(&mut start)?;
    match file_signature::kind_by_signature(&start) {
        Some(kind) => Ok(Err(ReadError::NotAMap(kind))),
        None => read_rest(&file, start),
    }
}

/// Reads any file that is no larger than a map may be.
pub fn read_file(path: &Path) -> io::Result<Result<Vec<u8>, ReadError>> {
    read_rest(&held_file::open(path)?, Vec::new())
}

/// Reads a whole file, of which `bytes` are the start that has been read already.
fn read_rest(mut file: &File, mut bytes: Vec<u8>) -> io::Result<Result<Vec<u8>, ReadError>> {
    let length = file.metadata()?.len();
    if length > MAX_FILE_BYTES {
        return Ok(Err(ReadError::TooLarge));
    }
    if length > CHUNK_BYTES as u64 {
        let mut whole = vec![0; length as usize];
        let stage = Stage::begin("Reading the file", length as usize);
        whole.par_chunks_mut(CHUNK_BYTES).enumerate().try_for_each(|(index, chunk)| {
            read_at(file, chunk, (index * CHUNK_BYTES) as u64)?;
            io::Result::Ok(stage.advance(chunk.len())?)
        })?;
        file.seek(SeekFrom::Start(length))?;
        bytes = whole;
    }
    // A pipe has no length, and a file may have grown.
    file.take(MAX_FILE_BYTES + 1 - bytes.len() as u64).read_to_end(&mut bytes)?;
    Ok(if bytes.len() as u64 > MAX_FILE_BYTES { Err(ReadError::TooLarge) } else { Ok(bytes) })
}

#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(not(unix))]
fn read_at(mut file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = TURN.lock();
    file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(bytes))
}
