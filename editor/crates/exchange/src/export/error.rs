//! Why an export fails. Each message includes its cause.

use std::error::Error;
use std::io;
use std::path::PathBuf;

use engine_assets::AssetError;
use engine_base::progress::Cancelled;
use engine_level::terrain::UnknownGround;
use engine_map::{EditError, ReadError};
use engine_render::RenderError;

use crate::damage::DamagedMap;
use crate::heightmap::FormatError;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// Another of these errors, with the file that was asked for.
    #[error("cannot export {}: {cause}", file.display())]
    Failed { file: PathBuf, cause: Box<Self> },
    #[error("cannot open {}: {cause}", file.display())]
    Open { file: PathBuf, cause: io::Error },
    #[error("cannot save {}: {cause}", file.display())]
    Save { file: PathBuf, cause: io::Error },
    #[error("that would overwrite {}, which the map needs", file.display())]
    WouldOverwrite { file: PathBuf },
    #[error("it is not a file's name")]
    NotAFileName,
    #[error("there is nothing to export")]
    Empty,
    #[error("a GLB cannot be larger than 4 GiB")]
    GlbTooLarge,
    #[error(transparent)]
    HeightmapFormat(#[from] FormatError),
    #[error("a picture can have up to {longest_side} pixels a side")]
    PictureTooLarge { longest_side: u32 },
    #[error("there is no ground to draw")]
    NoGround,
    #[error(transparent)]
    DamagedMap(#[from] DamagedMap),
    #[error("{zone} has no terrain")]
    NoTerrain { zone: String },
    #[error("its names cannot be written in the format of 2008")]
    UnwritableNames,
    /// The encoder of an image or of glTF refused what it was given.
    #[error(transparent)]
    Encoding(Box<dyn Error + Send + Sync>),
    #[error(transparent)]
    Asset(#[from] AssetError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Map(#[from] ReadError),
    #[error(transparent)]
    Render(#[from] RenderError),
    #[error(transparent)]
    UnknownGround(#[from] UnknownGround),
}

impl ExportError {
    pub(super) fn encoding(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Encoding(cause.into())
    }
}
