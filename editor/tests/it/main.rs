//! The end-to-end suite: tests that drive the window or run the built programs.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod architecture;
mod command_line;
#[path = "../../crates/session/tests/it/fixtures/mod.rs"]
mod fixtures;
mod game_window;
mod git;
mod git_histories;
mod git_prefabs;
mod git_shapes;
mod importing;
mod large_land;
mod manual;
mod merge_land;
mod merge_meaning;
mod merge_worlds;
mod merging;
mod packaging;
mod programs;
#[cfg(target_os = "linux")]
mod real_window;
mod releases;
mod renaming;
mod saving;
mod serving;
mod support;
mod together_window;
mod tours;
mod ui_art;
mod ui_building;
mod ui_device;
mod ui_editing;
mod ui_files;
mod ui_fit;
mod ui_ground;
mod ui_hidden;
mod ui_hosting;
mod ui_jobs;
mod ui_land;
mod ui_land_files;
mod ui_lighting;
mod ui_mac;
mod ui_moving;
mod ui_placing;
mod ui_play;
mod ui_proof;
mod ui_recovery;
mod ui_search;
mod ui_selecting;
mod ui_shapes;
mod ui_types;
mod ui_unfinished;
mod ui_versions;
mod ui_window;
mod ui_wiring;
mod ui_workspaces;
mod ui_zones;
mod unknown_ground;
