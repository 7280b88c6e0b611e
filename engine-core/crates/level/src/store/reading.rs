//! Getting a map's file into memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use engine_base::file_signature;
use engine_base::progress::Stage;
use engine_map::ReadError;
use engine_map::syntax::MAX_FILE_BYTES;
use rayon::prelude::*;

/// How much one core reads at a time.
const STRETCH: usize = 1 << 22;

/// What is plainly no map, or is too large, is refused before it is read.
pub(super) fn read_map_file(path: &Path) -> io::Result<Result<Vec<u8>, ReadError>> {
    let (mut file, mut start) = (File::open(path)?, Vec::new());
    file.by_ref().take(16).read_to_end(&mut start)?;
    match file_signature::kind_by_signature(&start) {
        Some(kind) => Ok(Err(ReadError::NotAMap(kind))),
        None => read_rest(&file, start),
    }
}

/// Any file that is no larger than a map may be.
pub fn read_file(path: &Path) -> io::Result<Result<Vec<u8>, ReadError>> {
    read_rest(&File::open(path)?, Vec::new())
}

fn read_rest(mut file: &File, mut bytes: Vec<u8>) -> io::Result<Result<Vec<u8>, ReadError>> {
    let length = file.metadata()?.len();
    if length > MAX_FILE_BYTES {
        return Ok(Err(ReadError::TooLarge));
    }
    if length > STRETCH as u64 {
        let (mut whole, stage) = (vec![0; length as usize], Stage::begin("Reading the file", length as usize));
        whole.par_chunks_mut(STRETCH).enumerate().try_for_each(|(index, stretch)| {
            read_at(file, stretch, (index * STRETCH) as u64)?;
            io::Result::Ok(stage.advance(stretch.len())?)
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
