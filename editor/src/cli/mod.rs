//! `map-tool`: everything without a window.

mod check;
mod dump;
mod edit;
mod export;
mod fix;
mod model;
mod render;
mod walk;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use engine_core::assets::Patience;
use engine_core::map::ZoneId;
use engine_core::syntax::number;
use engine_core::{Level, store};

use crate::shared_images::Saving;

/// Checks, edits, draws and walks tagged maps without a window.
///
/// It exits 0 when all is well, 1 when it found something and 2 when it could not do the job.
#[derive(Parser)]
#[command(name = "map-tool", version)]
struct Arguments {
    /// The folder that the map's paths start at, if it should not be found by the usual rule
    #[arg(long, global = true, value_name = "DIR")]
    root: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List a map's problems; exit 1 on errors
    Check(check::Arguments),
    /// Print a map as JSON; exit 1 if some text was not understood
    Dump(dump::Arguments),
    /// Apply a script of edits, all of it or none, and save
    Edit(edit::Arguments),
    /// Write a copy in the format of 2008, or a heightmap
    Export(export::Arguments),
    /// Describe a .x or glTF model as JSON
    Model(model::Arguments),
    /// Draw a map into a PNG with the editor's renderer
    Render(render::Arguments),
    /// Run the play-test's player straight at a point; exit 1 if they do not arrive
    Walk(walk::Arguments),
}

/// How a command that did its job ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    AllWell,
    FoundSomething,
}

impl Outcome {
    fn well_if(is_well: bool) -> Self {
        if is_well { Self::AllWell } else { Self::FoundSomething }
    }
}

pub fn main() -> ExitCode {
    let Arguments { root, command } = Arguments::parse();
    let root = root.as_deref();
    let result = match command {
        Command::Check(arguments) => check::run(&arguments, root),
        Command::Dump(arguments) => dump::run(&arguments, root),
        Command::Edit(arguments) => edit::run(&arguments, root),
        Command::Export(arguments) => export::run(&arguments, root),
        Command::Model(arguments) => model::run(&arguments),
        Command::Render(arguments) => render::run(&arguments, root),
        Command::Walk(arguments) => walk::run(&arguments, root),
    };
    match result {
        Ok(Outcome::AllWell) => ExitCode::SUCCESS,
        Ok(Outcome::FoundSomething) => ExitCode::from(1),
        Err(error) => {
            say(format_args!("map-tool: {error:#}"));
            ExitCode::from(2)
        }
    }
}

/// Writes a message to standard error. If that is closed, there is nowhere left to say so.
fn say(message: impl std::fmt::Display) {
    writeln!(io::stderr(), "{message}").ok();
}

/// Writes a result to standard output. A reader that stops early, as `head` does, is no failure.
fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the result"),
    }
}

fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(|out| {
        serde_json::to_writer(&mut *out, value)?;
        writeln!(out)
    })
}

/// Opens a map, and says what is wrong with its project, since that can change how it reads.
fn open(map: &Path, root: Option<&Path>) -> Result<Level> {
    let level = store::open(map, root)?;
    for mistake in &level.project.mistakes {
        say(format_args!("{}:{}: warning: {}", project_file(&level).display(), mistake.line, mistake.message));
    }
    Ok(level)
}

/// Says which of the map's files cannot be used, since the result does without them.
fn warn_of_files(level: &Level, map: &Path) {
    for it in crate::check::check(level, Patience::Wait).iter().filter(|it| it.problem.code.ends_with("-file")) {
        say(format_args!("{}:{}: warning: {}", map.display(), it.line, it.problem.message));
    }
}

/// Saves the map, with whatever else differs from the level as it was opened.
fn save(level: &mut Level, (opened, origin): (&Level, &Path), map: &Path) -> Result<()> {
    let saving = Saving { path: map, root: opened.assets.root(), origin: Some(origin), saved: &opened.images };
    if let Some((copies, remark)) = saving.own_copies(level) {
        copies.plan(level)?.swap.apply(level);
        say(format_args!("{}: warning: {remark}", map.display()));
    }
    if level.project.source != opened.project.source {
        store::save_project(&level.project)?;
    }
    store::save_images(level, &mut opened.images.clone(), level.assets.root())?;
    Ok(store::save(&level.map, map)?)
}

fn project_file(level: &Level) -> PathBuf {
    level.project.file.clone().unwrap_or_default()
}

fn zone_numbered(level: &Level, map: &Path, number: u32) -> Result<ZoneId> {
    level
        .map
        .zone_numbered(number)
        .map(|zone| zone.id())
        .with_context(|| format!("{} has no zone {number}", map.display()))
}

/// `N` numbers with commas between them.
fn coordinates<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|part| number::parse(part.trim())).collect();
    numbers.and_then(|it| it.try_into().ok()).ok_or_else(|| format!("expected {N} numbers with commas between them"))
}
