//! Why a file is not opened as a map.

use engine_base::progress::Cancelled;

/// Why some bytes were not opened as a map. Damage is never a reason.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The file is plainly something else.
    #[error("this is {0}, not a tagged map")]
    NotAMap(&'static str),
    /// The file is past the size limit.
    #[error("the file is larger than the limit of 1 GiB for a map")]
    TooLarge,
    /// This line is past the length limit.
    #[error("line {0} is longer than the limit of 1 MiB")]
    LineTooLong(usize),
    // Hidden, since only the editor can cancel reading.
    #[doc(hidden)]
    #[error(transparent)]
    Cancelled(Cancelled),
}
