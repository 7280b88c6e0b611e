//! What a designer needs. This library is private to the three programs and their tests.

// Each module uses only those above it.
pub mod formula;

pub mod edit;

pub mod palette;

pub mod prefabs;

pub mod import;

pub mod script;

pub mod check;

pub mod document;

pub mod relocate;

pub mod starter;

pub mod tools;

pub mod settings;

pub mod ui;

pub mod cli;

/// "1 object", "2 objects".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
