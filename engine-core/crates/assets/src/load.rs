//! Reading one file into an asset.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use engine_base::{file_signature, lfs};

use crate::error::AssetError;
use crate::formats::{self, BoxedError, Surroundings, without_preamble};
use crate::image_file::ImageError;
use crate::limits::MAX_MODEL_BYTES;
use crate::locator::Locator;
use crate::model::Model;
use crate::rig::ClipLibrary;

/// Why a file that is there could not be loaded. [`AssetError::Bad`] adds its path.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file is larger than the limit of {} MiB", .limit >> 20)]
    TooLarge { limit: u64 },
    #[error("the file is empty")]
    Empty,
    #[error("{}", lfs::NOT_FETCHED)]
    LfsPointer,
    #[error("this is not a {} model", formats::listed_names())]
    UnknownFormat,
    #[error("this is not a {} model: it is {kind}", formats::listed_names())]
    OtherKindOfFile { kind: &'static str },
    #[error(transparent)]
    Model(BoxedError),
    #[error(transparent)]
    Image(#[from] ImageError),
    #[error(transparent)]
    OtherFile(#[from] AssetError),
    #[error("it is not an HDR, EXR, PNG, JPEG or WebP image")]
    NotAPanorama,
    #[error("it is {width} x {height} pixels, past a panorama's limit of {most} x {}", most / 2)]
    PanoramaTooLarge { width: u32, height: u32, most: u32 },
    #[error("the file is damaged in a way that its decoder did not expect")]
    DecoderPanicked,
    #[error("the file has changed while it was in use")]
    ChangedInUse,
}

/// Gives something for a file that a model names, from the spellings that the name may stand for.
pub type ByName<'a, T, E = AssetError> = &'a dyn Fn(&[String]) -> Result<T, E>;

/// Runs a decoder, and turns its panic into an error. Decoders are other people's code, fed with anybody's files.
pub fn catching_panics<T>(decode: impl FnOnce() -> Result<T, LoadError>) -> Result<T, LoadError> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or(Err(LoadError::DecoderPanicked))
}

/// A file's bytes, refused before they are read if there are more than `limit`.
pub fn bytes(locator: &Locator, path: &Path, limit: u64) -> Result<Vec<u8>, LoadError> {
    locator.read(path, limit)?.ok_or(LoadError::TooLarge { limit })
}

/// A model from the bytes of its file, known by content. Its textures are not loaded.
pub fn model_from_bytes(bytes: &[u8], read_sibling: ByName<'_, Vec<u8>, io::Error>) -> Result<Model, LoadError> {
    decode_model(bytes, Surroundings { stem: "", read: &|spellings| Ok(read_sibling(spellings)?), libraries: &[] })
}

/// A model from its file, without its textures. `find` locates the files that it names.
pub fn model(
    locator: &Locator,
    path: &Path,
    find: ByName<'_, PathBuf>,
    libraries: &[ClipLibrary],
) -> Result<Model, LoadError> {
    let bytes = bytes(locator, path, MAX_MODEL_BYTES)?;
    in_surroundings(locator, path, find, |surroundings| {
        decode_model(&bytes, Surroundings { libraries, ..surroundings })
    })
}

fn in_surroundings<T>(
    locator: &Locator,
    path: &Path,
    find: ByName<'_, PathBuf>,
    read: impl FnOnce(Surroundings<'_>) -> T,
) -> T {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    read(Surroundings {
        stem: &stem,
        read: &|spellings| Ok(sibling_bytes(locator, &find(spellings)?)?),
        libraries: &[],
    })
}

/// The spellings of each file name in a model's file. A damaged file gives those that can be read.
pub fn references(locator: &Locator, path: &Path, find: ByName<'_, PathBuf>) -> Result<Vec<Vec<String>>, LoadError> {
    let bytes = bytes(locator, path, MAX_MODEL_BYTES)?;
    let content = without_preamble(&bytes);
    let Some(format) = formats::by_content(content) else { return Ok(Vec::new()) };
    Ok(in_surroundings(locator, path, find, |surroundings| (format.references)(content, surroundings)))
}

fn decode_model(bytes: &[u8], surroundings: Surroundings<'_>) -> Result<Model, LoadError> {
    let content = without_preamble(bytes);
    if let Some(format) = formats::by_content(content) {
        let mut model = (format.read)(content, surroundings).map_err(LoadError::Model)?;
        model.contents.is_right_handed = format.is_right_handed;
        Ok(model)
    } else if content.is_empty() {
        Err(LoadError::Empty)
    } else if lfs::is_pointer(content) {
        Err(LoadError::LfsPointer)
    } else if let Some(kind) = file_signature::kind_by_signature(content) {
        Err(LoadError::OtherKindOfFile { kind })
    } else {
        Err(LoadError::UnknownFormat)
    }
}

/// The bytes of a file that a model needs in order to load, such as a glTF buffer.
fn sibling_bytes(locator: &Locator, path: &Path) -> Result<Vec<u8>, AssetError> {
    let content = bytes(locator, path, MAX_MODEL_BYTES).map_err(|cause| AssetError::bad(path, cause))?;
    // A buffer has no signature, so a pointer could pass for a small one.
    if lfs::is_pointer(&content) {
        return Err(AssetError::bad(path, LoadError::LfsPointer));
    }
    Ok(content)
}
