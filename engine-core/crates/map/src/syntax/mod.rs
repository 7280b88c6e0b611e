//! The text of a map: scanning, numbers and splicing. It knows nothing of zones as a world.

pub(crate) mod content;
pub mod damage;
pub mod name;
pub mod number;
pub(crate) mod plain;
pub mod properties;
pub mod reader;
pub mod scanner;
pub mod splice;

/// The largest map file that opens.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
/// The longest line that opens.
pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;
