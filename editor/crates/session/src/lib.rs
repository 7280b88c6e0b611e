//! The open document and all that happens to it. It has no window, and does not use egui.
//!
//! Start at [`Session`], which owns a [`document::Document`]. [`tools`] turn the pointer into commands for it, and
//! [`script`] turns lines of JSON into the same commands.

mod camera;
pub mod document;
pub mod launch;
pub mod project_files;
pub mod review;
pub mod save;
pub mod schema;
pub mod script;
mod session;
pub mod settings;
pub mod shared_images;
pub mod starter;
pub mod storage;
pub mod task;
pub mod tools;
pub mod unused;
pub mod workspace;

pub use session::{
    EditReport, Event, Pending, Poll, Recovery, SaveError, SaveReport, Session, SessionOptions, UserActivity,
};
