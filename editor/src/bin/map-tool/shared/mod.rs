//! What several commands share: parsing their arguments, opening and saving a level, and reporting.
//!
//! Results go to standard output, and warnings and notes to standard error.

pub mod arguments;
pub mod file_versions;
pub mod level;
pub mod output;
