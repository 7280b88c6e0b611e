#![allow(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod command_line;
mod driver;
mod export;
mod invariants;
mod land;
mod land_pictures;
mod pictures;
mod problems;
mod scatter;
mod seams;
mod support;
mod terrains;
mod ui_editing;
mod ui_files;
mod ui_land;
mod ui_moving;
mod ui_placing;
mod ui_selecting;
mod ui_types;
mod ui_window;
mod ui_zones;
mod zones;
