//! Why a file cannot be used as a heightmap or a mask.

use std::io;
use std::path::{Path, PathBuf};

use engine_assets::ImageError;
use engine_base::lfs;
use engine_base::progress::Cancelled;
use glam::UVec2;

#[derive(Debug, thiserror::Error)]
#[error("cannot open {}: {fault}", file.display())]
pub struct HeightmapError {
    file: PathBuf,
    fault: Fault,
}

impl HeightmapError {
    pub(super) fn new(file: &Path, fault: Fault) -> Self {
        Self { file: file.to_owned(), fault }
    }

    /// How many pixels a RAW file has, if all that is wrong is that its width and height are not known.
    pub fn unsized_pixels(&self) -> Option<u64> {
        if let Fault::NotSquare { pixels } = self.fault { Some(pixels) } else { None }
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("{}", lfs::NOT_FETCHED)]
    LfsPointer,
    #[error("it is larger than 4 GiB")]
    FileTooLarge,
    #[error("its {pixels} pixels make no square: it is cut short, or it needs a `size`")]
    NotSquare { pixels: u64 },
    #[error("it is cut short: {bytes} bytes are no whole number of {bits}-bit pixels")]
    PartOfPixel { bytes: usize, bits: usize },
    #[error("it has {pixels} pixels, and not {} x {}: it is cut short, or the size is wrong", size.x, size.y)]
    OtherSize { pixels: u64, size: UVec2 },
    #[error("it knows its own size: `size` is only for RAW files")]
    NeedlessSize,
    #[error("it has NaN or infinity in {count} of its pixels, first at column {} of row {}", first.x, first.y)]
    NotFinite { count: usize, first: UVec2 },
    #[error("it has no data in {count} of its pixels: fill those in first")]
    NoData { count: usize },
    #[error("the HeightRange that it records, `{0}`, is not two heights")]
    BadRange(String),
    #[error("the TIFF is damaged, cut short or of an unknown kind ({0})")]
    Tiff(#[from] tiff::TiffError),
    #[error("the EXR is damaged, cut short or of an unknown kind ({0})")]
    Exr(#[from] exr::error::Error),
    #[error(transparent)]
    Image(#[from] ImageError),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
