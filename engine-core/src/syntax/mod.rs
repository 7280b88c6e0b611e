//! The text of a map: encodings, scanning, numbers and splicing. It knows nothing of zones as a world.

pub(crate) mod content;
pub mod damage;
pub mod encoding;
pub mod foreign;
pub mod lines;
pub mod name;
pub mod number;
pub(crate) mod plain;
pub mod properties;
pub mod reader;
pub mod scanner;
pub mod splice;

/// A range of bytes in decoded text.
pub type Span = std::ops::Range<usize>;

/// The largest map file that opens.
pub(crate) const MAX_FILE_BYTES: u64 = 1 << 30;
/// The longest line that opens.
pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;
