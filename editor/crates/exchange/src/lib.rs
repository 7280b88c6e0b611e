//! Files that enter or leave a project: importing models, exporting levels, and copying a map to another root.

pub mod export;
pub mod import;
pub mod relocate;
