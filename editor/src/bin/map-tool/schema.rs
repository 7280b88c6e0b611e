//! `map-tool schema` gives the JSON Schema of an edit script's line, or of `project.toml`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use editor_app::program::print;

use crate::shared::output::Outcome;

#[derive(clap::Args)]
pub struct Arguments {
    /// What the schema describes
    subject: Subject,
    /// Write it to this file instead of printing it
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subject {
    Script,
    Project,
}

pub fn run(Arguments { subject, output }: &Arguments) -> Result<Outcome> {
    let schema = match subject {
        Subject::Script => editor_session::script::schema(),
        Subject::Project => editor_session::schema::project(),
    };
    let text = serde_json::to_string_pretty(&schema)? + "\n";
    match output {
        Some(file) => std::fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))?,
        None => print(|out| out.write_all(text.as_bytes()))?,
    }
    Ok(Outcome::AllWell)
}
