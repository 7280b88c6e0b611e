//! `map-tool check` lists a map's problems, as a compiler does or as JSON.

mod fix;
mod playable;

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use editor_app::program::{print, say};
use editor_edit::check::{Anchor, Located, Playability, Severity, Verdict, check, fixes, locate};
use editor_edit::wording::counted;
use editor_session::save::Destination;
use engine_assets::LoadMode;
use engine_level::prelude::*;
use engine_level::scene::Scene;
use engine_level::{Level, store};
use engine_map::{LineColumn, Locator};
use engine_runtime::Navigator;
use serde::Serialize;

use crate::shared::level::save;
use crate::shared::output::{Outcome, print_json};
use fix::Fixed;
use playable::PlayableReport;

/// How many problems are listed with their fix. Working one out can take far longer than finding the problem, and
/// nobody reads further.
const MOST_FIXES_SHOWN: usize = 200;

#[derive(clap::Args)]
pub struct Arguments {
    /// The map to check
    map: PathBuf,
    /// Print the problems as JSON
    #[arg(long)]
    json: bool,
    /// First apply the fixes that need no judgement, and save
    #[arg(long)]
    fix: bool,
    /// Also prove that the level can be finished, and give the route
    #[arg(long)]
    playable: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    problems: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fixed: Option<Vec<FixedEntry<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    playable: Option<PlayableReport<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    code: &'a str,
    severity: &'a str,
    line: usize,
    column: usize,
    message: &'a str,
    file: Cow<'a, str>,
}

#[derive(Serialize)]
struct FixedEntry<'a> {
    problem: Entry<'a>,
    fix: &'a str,
}

/// What a check found, with the files that it is in.
struct Findings<'a> {
    map_file: &'a Path,
    project_file: PathBuf,
    problems: Vec<Located>,
    /// `None` without `--fix`.
    fixed: Option<Vec<Fixed>>,
    /// `None` without `--playable`.
    playability: Option<Playability>,
}

pub fn run(Arguments { map, json, fix, playable }: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let mut level = if *fix { store::open_to_edit(map, root)? } else { store::open(map, root)? };
    let fixed = if *fix { Some(fix_and_save(&mut level, map)?) } else { None };
    let mut problems = check(&level, LoadMode::Wait);
    let mut playability = None;
    if *playable {
        let found = Playability::of(&mut Navigator::default(), &level, &Scene::default())?;
        problems.extend(locate(&level, found.problems.iter().filter(|problem| !problem.is_waived)));
        playability = Some(found);
    }
    let is_playable = playability.as_ref().is_none_or(|found| found.verdict() != Verdict::Fails);
    let errors = problems.iter().filter(|located| located.problem.severity == Severity::Error).count();
    let warnings = problems.len() - errors;
    let findings = Findings { map_file: map, project_file: level.project_file(), problems, fixed, playability };
    if *json {
        print_json(&findings.report())?;
    } else {
        print(|out| findings.write_text(out, &level))?;
        say(format_args!("{}: {}, {}", map.display(), counted(errors, "error"), counted(warnings, "warning")));
    }
    Ok(Outcome::well_if(errors == 0 && is_playable))
}

fn fix_and_save(level: &mut Level, map: &Path) -> Result<Vec<Fixed>> {
    let opened = level.clone();
    let fixed = fix::apply_safe_fixes(level, map);
    if !fixed.is_empty() {
        save(level, &opened, map, Destination::at(map))?;
    }
    Ok(fixed)
}

impl Findings<'_> {
    fn file_of(&self, located: &Located) -> &Path {
        if matches!(located.problem.anchor, Anchor::Project { .. }) { &self.project_file } else { self.map_file }
    }

    fn entry<'a>(&'a self, located: &'a Located) -> Entry<'a> {
        Entry {
            code: located.problem.code,
            severity: located.problem.severity.name(),
            line: located.line,
            column: located.column,
            message: &located.problem.message,
            file: self.file_of(located).to_string_lossy(),
        }
    }

    fn report(&self) -> Report<'_> {
        let problems = self.problems.iter().map(|located| self.entry(located)).collect();
        let fixed = self.fixed.as_ref().map(|fixed| {
            fixed
                .iter()
                .map(|Fixed { problem, label }| FixedEntry { problem: self.entry(problem), fix: label })
                .collect()
        });
        Report { problems, fixed, playable: self.playability.as_ref().map(PlayableReport::of) }
    }

    fn write_text(&self, out: &mut dyn Write, level: &Level) -> io::Result<()> {
        for Fixed { problem, label } in self.fixed.iter().flatten() {
            let Entry { file, line, code, message, .. } = self.entry(problem);
            writeln!(out, "{file}:{line}: fixed[{code}]: {message} ({label})")?;
        }
        let mut locator = Locator::new(&level.map);
        for (index, located) in self.problems.iter().enumerate() {
            let Entry { file, line, column, severity, code, message } = self.entry(located);
            writeln!(out, "{file}:{line}:{column}: {severity}[{code}]: {message}")?;
            if let Some(place) = located.span.as_ref().and_then(|span| locator.place(span)) {
                write_source(out, &place)?;
            }
            if index < MOST_FIXES_SHOWN
                && let Some(fix) = fixes(&located.problem, level).first()
            {
                let how = if fix.is_safe { "--fix" } else { "in the editor" };
                writeln!(out, "{:>6} = {how}: {}", "", fix.label)?;
            }
        }
        self.playability.iter().try_for_each(|found| PlayableReport::of(found).write_text(out))
    }
}

/// Writes the source line, or the part of a long one around the fault, with the fault underlined.
fn write_source(out: &mut dyn Write, place: &LineColumn<'_>) -> io::Result<()> {
    const CONTEXT_BYTES: usize = 80;
    let line = place.source_line;
    let start = place.span.start;
    let from = line.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES));
    let to = line.floor_char_boundary(start + CONTEXT_BYTES);
    let shown = line[from..to].replace(char::is_control, " ");
    let indent = line[from..start].chars().count();
    let width = line[start..place.span.end.min(to)].chars().count();
    writeln!(out, "{:>6} | {shown}\n{:>6} | {}{}", place.line, "", " ".repeat(indent), "^".repeat(width.max(1)))
}
