//! Tests of documents, scripts and the layers under them, with no window and none of the programs.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod art_export;
mod art_in_play;
mod behaviours;
mod detail;
mod driven;
mod export;
mod fixtures;
mod groups;
mod importing;
mod invariants;
mod kit_companions;
mod kits;
mod land;
mod land_pictures;
mod large_maps;
mod layers;
mod long_scripts;
mod look;
mod merge_pairs;
mod merge_pieces;
mod merging;
mod no_effect;
mod pictures;
mod playing;
mod prefabs;
mod problems;
mod random_pieces;
mod renaming;
mod resting;
mod saving;
mod scatter;
mod seams;
mod streaming;
mod support;
mod undoing;
mod unknown_ground;
mod walkability;
mod windowless;
mod zones;
