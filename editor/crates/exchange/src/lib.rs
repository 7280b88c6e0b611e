//! Files that enter or leave a project: importing models, exporting levels, and copying a map to another root.

pub mod export;
mod files;
pub mod import;
pub mod relocate;

pub use files::in_real_folder;
