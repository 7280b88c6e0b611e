//! `map-tool check`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use engine_core::assets::Patience;
use engine_core::map::{Locator, Place};
use engine_core::store;
use serde_json::json;

use super::{Outcome, print, print_json, project_file, say};
use crate::check::{Severity, check};
use crate::counted;

#[derive(clap::Args)]
pub struct Arguments {
    map: PathBuf,
    /// Print the problems as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let level = store::open(&arguments.map, root)?;
    let (problems, project) = (check(&level, Patience::Wait), project_file(&level));
    let with_files = problems.iter().map(|it| (it, if it.spot.is_some() { &arguments.map } else { &project }));
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    if arguments.json {
        let entries = with_files.map(|(problem, file)| {
            json!({
                "code": problem.code,
                "severity": problem.severity.name(),
                "line": problem.line,
                "column": problem.column,
                "message": problem.message,
                "file": file.to_string_lossy(),
            })
        });
        print_json(&json!({ "problems": entries.collect::<Vec<_>>() }))?;
    } else {
        let mut locator = Locator::new(&level.map);
        print(|out| {
            for (problem, file) in with_files {
                let (file, severity) = (file.display(), problem.severity.name());
                writeln!(
                    out,
                    "{file}:{}:{}: {severity}[{}]: {}",
                    problem.line, problem.column, problem.code, problem.message
                )?;
                if let Some(place) = problem.spot.as_ref().and_then(|spot| locator.place(spot)) {
                    write_source(out, &place)?;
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
