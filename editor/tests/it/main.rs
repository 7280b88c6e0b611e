#![allow(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod behaviours;
mod command_line;
mod detail;
mod driver;
mod export;
mod game_window;
mod git;
mod invariants;
mod land;
mod land_pictures;
mod large_maps;
#[path = "../../benches/large_worlds/likeness.rs"]
mod likeness;
mod manual;
mod merge_pairs;
mod merging;
mod pictures;
mod player;
mod playing;
mod problems;
mod programs;
#[cfg(target_os = "linux")]
mod real_window;
mod releases;
mod renaming;
mod scatter;
mod seams;
mod streaming;
mod support;
mod terrains;
mod tours;
mod ui_editing;
mod ui_files;
mod ui_jobs;
mod ui_land;
mod ui_moving;
mod ui_placing;
mod ui_play;
mod ui_recovery;
mod ui_selecting;
mod ui_types;
mod ui_versions;
mod ui_window;
mod ui_zones;
mod undoing;
mod zones;
