//! `map-tool diff` says what differs between two maps, images or projects.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use editor_app::program::print;
use editor_versioning::compare::{self, Difference, Differences, Version};
use engine_level::prelude::*;
use engine_map::{Locator, Map};
use serde_json::{Value, json};

use crate::shared::file_versions::FileVersions;
use crate::shared::output::{Outcome, print_json};

#[derive(clap::Args)]
pub struct Arguments {
    /// A map, a terrain image or a project.toml
    old: PathBuf,
    /// Another version of it
    new: PathBuf,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
}

/// The line of a difference in the old map and in the new.
type Lines = [Option<usize>; 2];

pub fn run(Arguments { old, new, json }: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let blank = Version::of_map(Map::read("")?);
    let mut versions = [blank.clone(), blank.clone()];
    let differences = match FileVersions::read([old, new], new, root)? {
        FileVersions::Maps(maps) => {
            versions = maps.map(Version::of_map);
            compare::diff(&versions[0], &versions[1])
        }
        FileVersions::Projects(projects) => {
            versions = projects.map(|project| Version { project, ..blank.clone() });
            compare::diff(&versions[0], &versions[1])
        }
        FileVersions::Images([Some(before), Some(after)]) => {
            Differences(Vec::from_iter(Difference::of_images(new.display().to_string(), &before, &after)))
        }
        FileVersions::Images(_) => bail!("an empty file is no image"),
    };
    let lines = lines_of(&differences, &versions);
    if *json {
        print_json(&as_json(&differences, &lines))?;
    } else {
        print(|out| write_text(out, &differences, &lines))?;
    }
    Ok(Outcome::well_if(differences.0.is_empty()))
}

/// The lines of each difference. They are looked for in file order, which passes over each text once.
fn lines_of(differences: &Differences, versions: &[Version; 2]) -> Vec<Lines> {
    let mut lines = vec![[None, None]; differences.0.len()];
    for (side, Version { map, .. }) in versions.iter().enumerate() {
        let numbered = differences.0.iter().enumerate();
        let mut spans: Vec<_> =
            numbered.filter_map(|(index, difference)| Some((index, difference.spans[side].as_ref()?))).collect();
        spans.sort_by_key(|(_, span)| map.file_order(span));
        let mut locator = Locator::new(map);
        for (index, span) in spans {
            lines[index][side] = locator.place(span).map(|place| place.line);
        }
    }
    lines
}

fn as_json(differences: &Differences, lines: &[Lines]) -> Value {
    let counts: serde_json::Map<_, _> =
        differences.object_counts().iter().map(|(verb, count)| (verb.word().into(), json!(count))).collect();
    let entries: Vec<_> =
        differences.0.iter().zip(lines).map(|(difference, lines)| json_entry(difference, lines)).collect();
    json!({"summary": differences.summary(), "objects": counts, "differences": entries})
}

fn json_entry(difference: &Difference, lines: &Lines) -> Value {
    let [old, new] = [0, 1].map(|side| {
        let figure = difference.figures[side].as_ref();
        let position = figure.map(|figure| figure.at.pos.to_array().map(|coordinate| (coordinate * 1e6).round() / 1e6));
        lines[side].map(|line| json!({"line": line, "position": position}))
    });
    let verbs: Vec<_> = difference.verbs().iter().map(|verb| verb.word()).collect();
    json!({
        "kind": difference.kind(),
        "title": difference.title,
        "changes": verbs,
        "details": difference.details(),
        "old": old,
        "new": new,
    })
}

fn write_text(out: &mut dyn Write, differences: &Differences, lines: &[Lines]) -> io::Result<()> {
    writeln!(out, "{}", differences.summary())?;
    if !differences.0.is_empty() {
        writeln!(out)?;
    }
    for (difference, lines) in differences.0.iter().zip(lines) {
        let place = match lines {
            [_, Some(line)] => format!(" (line {line})"),
            [Some(line), None] => format!(" (was line {line})"),
            [None, None] => String::new(),
        };
        writeln!(out, "{}{place}: {}", difference.title, difference.details())?;
    }
    Ok(())
}
