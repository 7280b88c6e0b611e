//! `map-tool check`

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use editor_edit::check::{Anchor, Located, Severity, check, fixes};
use editor_edit::wording::counted;
use engine_assets::LoadMode;
use engine_level::prelude::*;
use engine_level::store;
use engine_map::{Locator, Place};
use serde::Serialize;

use super::{Outcome, print, print_json, save, say};

/// Working out a fix can take far longer than finding the problem, and nobody reads further.
const MOST_HELPED: usize = 200;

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
}

#[derive(Serialize)]
struct Report<'a> {
    problems: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fixed: Option<Vec<Fixed<'a>>>,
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
struct Fixed<'a> {
    problem: Entry<'a>,
    fix: &'a str,
}

impl<'a> Entry<'a> {
    fn of(Located { problem, line, column, .. }: &'a Located, file: &'a Path) -> Self {
        let (code, severity, file) = (problem.code, problem.severity.name(), file.to_string_lossy());
        Self { code, severity, line: *line, column: *column, message: &problem.message, file }
    }
}

pub fn run(arguments: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let mut level = if arguments.fix { store::open_to_edit } else { store::open }(&arguments.map, root)?;
    let opened = level.clone();
    let fixed = if arguments.fix { super::fix::apply_safe(&mut level, &arguments.map) } else { Vec::new() };
    if !fixed.is_empty() {
        save(&mut level, (&opened, &arguments.map), editor_session::save::Destination::at(&arguments.map))?;
    }
    let (problems, project) = (check(&level, LoadMode::Wait), level.project_file());
    let file_of =
        |it: &Located| if matches!(it.problem.anchor, Anchor::Project { .. }) { &project } else { &arguments.map };
    let errors = problems.iter().filter(|it| it.problem.severity == Severity::Error).count();
    let as_json = |it| Entry::of(it, file_of(it));
    if arguments.json {
        let fixed = arguments.fix.then(|| fixed.iter().map(|(it, fix)| Fixed { problem: as_json(it), fix }).collect());
        print_json(&Report { problems: problems.iter().map(as_json).collect(), fixed })?;
    } else {
        let mut locator = Locator::new(&level.map);
        print(|out| {
            for (it, label) in &fixed {
                writeln!(
                    out,
                    "{}:{}: fixed[{}]: {} ({label})",
                    file_of(it).display(),
                    it.line,
                    it.problem.code,
                    it.problem.message
                )?;
            }
            for (rank, it @ Located { problem, line, column, spot }) in problems.iter().enumerate() {
                let (file, severity) = (file_of(it).display(), problem.severity.name());
                writeln!(out, "{file}:{line}:{column}: {severity}[{}]: {}", problem.code, problem.message)?;
                if let Some(place) = spot.as_ref().and_then(|spot| locator.place(spot)) {
                    write_source(out, &place)?;
                }
                if let Some(fix) = (rank < MOST_HELPED).then(|| fixes(problem, &level).into_iter().next()).flatten() {
                    writeln!(
                        out,
                        "{:>6} = {}: {}",
                        "",
                        if fix.is_safe { "--fix" } else { "in the editor" },
                        fix.label
                    )?;
                }
            }
            Ok(())
        })?;
        let warnings = counted(problems.len() - errors, "warning");
        say(format_args!("{}: {}, {warnings}", arguments.map.display(), counted(errors, "error")));
    }
    Ok(Outcome::well_if(errors == 0))
}

/// The source line, or the part of a long one around the fault, with the fault underlined.
fn write_source(out: &mut dyn Write, place: &Place<'_>) -> io::Result<()> {
    const CONTEXT_BYTES: usize = 80;
    let (line, start) = (place.source_line, place.span.start);
    let from = line.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES));
    let to = line.floor_char_boundary(start + CONTEXT_BYTES);
    let shown = line[from..to].replace(char::is_control, " ");
    let (indent, width) = (line[from..start].chars().count(), line[start..place.span.end.min(to)].chars().count());
    writeln!(out, "{:>6} | {shown}\n{:>6} | {}{}", place.line, "", " ".repeat(indent), "^".repeat(width.max(1)))
}
