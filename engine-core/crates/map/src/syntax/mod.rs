//! The text of a map: scanning, reading and splicing. It knows nothing of zones as a world.
//!
//! The [`scanner`] cuts text into tags, names and values. The [`reader`] uses it to read one page into typed rows, and
//! reports what fits no rule as [`damage`] instead of failing. An object's other [`properties`] are scanned again
//! whenever they are asked for. An edit never writes a map anew: it is a list of [`splice`]s in the style of the text
//! around them.

pub(crate) mod content;
pub mod damage;
pub(crate) mod fast_path;
pub mod generated;
pub mod name;
pub mod number;
pub(crate) mod object_style;
pub mod properties;
pub mod reader;
pub mod relation;
pub mod scanner;
pub mod splice;
pub(crate) mod type_name;
pub(crate) mod uid;

/// The largest map file that opens.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
/// The longest line that opens.
pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;
