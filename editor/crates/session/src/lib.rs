//! The open document and all that happens to it. It has no window, and does not use egui.

pub mod document;
pub mod keeping;
pub mod launch;
pub mod save;
pub mod script;
pub mod settings;
pub mod shared_images;
pub mod starter;
pub mod tools;
