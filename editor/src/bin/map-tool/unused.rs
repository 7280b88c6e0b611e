//! `map-tool unused` lists the types and the art files of a project that no map uses.

use std::path::{Path, PathBuf};

use anyhow::Result;
use editor_session::unused;
use serde::Serialize;

use crate::shared::level;
use crate::shared::output::{Outcome, print_json};

#[derive(clap::Args)]
pub struct Arguments {
    /// Any map of the project
    map: PathBuf,
}

#[derive(Serialize)]
struct Report<'a> {
    maps: usize,
    types: Vec<&'a str>,
    files: Vec<File<'a>>,
}

#[derive(Serialize)]
struct File<'a> {
    path: String,
    bytes: u64,
    r#type: Option<&'a str>,
}

pub fn run(arguments: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let unused = unused::find(&level::open(&arguments.map, root)?)?;
    let files = unused.files.iter().map(|file| File {
        path: file.path.to_string_lossy().into_owned(),
        bytes: file.bytes,
        r#type: file.of_type.as_ref().map(|name| name.as_str()),
    });
    print_json(&Report {
        maps: unused.maps,
        types: unused.types.iter().map(|name| name.as_str()).collect(),
        files: files.collect(),
    })?;
    Ok(if unused.types.is_empty() && unused.files.is_empty() { Outcome::AllWell } else { Outcome::FoundSomething })
}
