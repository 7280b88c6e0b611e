#![allow(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod bad_guest;
mod bad_host;
mod cache;
mod edits;
mod files;
mod fuzz;
mod images;
mod mock;
mod project;
mod support;
mod world;
