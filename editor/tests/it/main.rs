#![allow(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod command_line;
mod driver;
mod invariants;
mod pictures;
mod support;
mod ui_editing;
mod ui_files;
