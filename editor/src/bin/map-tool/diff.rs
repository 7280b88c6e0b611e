//! `map-tool diff`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use editor_versioning::compare::{self, Difference, Differences, Version};
use engine_level::prelude::*;
use engine_map::{Locator, Map};
use serde_json::json;

use super::versions::{Files, read_all};
use super::{Outcome, print, print_json};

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

pub fn run(Arguments { old, new, json }: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let blank = Version::of_map(Map::read("")?);
    let (mut versions, mut found) = ([blank.clone(), blank], None);
    match read_all(&[old, new], new, root)? {
        Files::Maps(maps) => versions.iter_mut().zip(maps).for_each(|(version, map)| version.map = map),
        Files::Projects(files) => versions.iter_mut().zip(files).for_each(|(version, bytes)| version.project = bytes),
        Files::Images(images) => {
            let [Some(before), Some(after)] = &images[..] else { bail!("an empty file is no image") };
            let difference =
                (before != after).then(|| Difference::of_image(new.display().to_string(), [before, after], None));
            found = Some(Differences(difference.into_iter().collect()));
        }
    }
    let found = found.unwrap_or_else(|| compare::diff(&versions[0], &versions[1]));
    let lines = [0, 1].map(|side| lines_of(&found, side, &versions[side].map));
    if *json {
        let entry = |(index, it): (usize, &Difference)| {
            let place = |side: usize| {
                let position =
                    it.figures[side].as_ref().map(|figure| figure.at.pos.to_array().map(|it| (it * 1e6).round() / 1e6));
                lines[side][index].map(|line| json!({"line": line, "position": position}))
            };
            let mut verbs: Vec<_> = it.changes.iter().map(|(verb, _)| verb.word()).collect();
            verbs.dedup();
            json!({"kind": it.kind(), "title": it.title, "changes": verbs, "details": it.details(), "old": place(0), "new": place(1)})
        };
        let counts: serde_json::Map<_, _> =
            found.object_counts().iter().map(|(verb, count)| (verb.word().into(), json!(count))).collect();
        let differences: Vec<_> = found.0.iter().enumerate().map(entry).collect();
        print_json(&json!({"summary": found.summary(), "objects": counts, "differences": differences}))?;
    } else {
        print(|out| {
            writeln!(out, "{}{}", found.summary(), if found.0.is_empty() { "" } else { "\n" })?;
            found.0.iter().enumerate().try_for_each(|(index, it)| {
                let place = match [lines[0][index], lines[1][index]] {
                    [_, Some(line)] => format!(" (line {line})"),
                    [Some(line), _] => format!(" (was line {line})"),
                    _ => String::new(),
                };
                writeln!(out, "{}{place}: {}", it.title, it.details())
            })
        })?;
    }
    Ok(Outcome::well_if(found.0.is_empty()))
}

/// They are looked for in file order, which passes over the text once.
fn lines_of(found: &Differences, side: usize, map: &Map) -> Vec<Option<usize>> {
    let mut spots: Vec<_> =
        found.0.iter().enumerate().filter_map(|(index, it)| Some((index, it.spots[side].as_ref()?))).collect();
    spots.sort_by_key(|(_, spot)| map.file_order(spot));
    let (mut locator, mut lines) = (Locator::new(map), vec![None; found.0.len()]);
    spots.into_iter().for_each(|(index, spot)| lines[index] = locator.place(spot).map(|place| place.line));
    lines
}
