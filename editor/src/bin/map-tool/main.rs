//! `map-tool`: everything without a window.

mod check;
mod diff;
mod dump;
mod edit;
mod export;
mod fix;
mod git_setup;
mod merge;
mod model;
mod render;
mod repair;
mod resolve;
mod sample;
mod versions;
mod walk;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use editor_app::program::{self, print, say};
use editor_session::save::{Destination, Save};
use editor_versioning::compare::Version;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::store::{self, StoreError};
use engine_map::ZoneId;
use engine_map::syntax::number;

/// Checks, edits, merges, exports, draws and walks tagged maps without a window.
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
    /// Say what differs between two maps, by object; exit 1 if anything does
    Diff(diff::Arguments),
    /// Print a map as JSON; exit 1 if some text was not understood
    Dump(dump::Arguments),
    /// Apply a script of edits, all of it or none, and save
    Edit(edit::Arguments),
    /// Write the world as GLB, a copy in the format of 2008, or a heightmap
    Export(export::Arguments),
    /// Set a Git repository up to merge maps with this program
    GitSetup(git_setup::Arguments),
    /// Merge three maps, terrain images or project.toml files; exit 1 on conflicts
    Merge(merge::Arguments),
    /// Describe a .x or glTF model as JSON
    Model(model::Arguments),
    /// Draw a map into a PNG with the editor's renderer
    Render(render::Arguments),
    /// Settle a save that was interrupted, where a file has changed since
    Repair(repair::Arguments),
    /// Finish a merge that Git has stopped in, and add the map to Git; exit 1 on conflicts
    Resolve(resolve::Arguments),
    /// Write the built-in sample world into a folder
    Sample(sample::Arguments),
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

fn main() -> ExitCode {
    let Arguments { root, command } = program::start("error");
    let root = root.as_deref();
    let result = match command {
        Command::Check(arguments) => check::run(&arguments, root),
        Command::Diff(arguments) => diff::run(&arguments, root),
        Command::GitSetup(arguments) => git_setup::run(&arguments),
        Command::Merge(arguments) => merge::run(&arguments, root),
        Command::Repair(arguments) => repair::run(&arguments, root),
        Command::Resolve(arguments) => resolve::run(&arguments, root),
        Command::Sample(arguments) => sample::run(&arguments),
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
            let code = program::fail("map-tool", &error);
            if let Some(StoreError::Interrupted { .. }) = error.downcast_ref() {
                say("Settle that with `map-tool repair MAP --finish` or `--abandon`. Neither loses anything.");
            }
            code
        }
    }
}

fn print_json(value: &impl serde::Serialize) -> Result<()> {
    Ok(print(|out| {
        serde_json::to_writer(&mut *out, value)?;
        writeln!(out)
    })?)
}

/// Opens a map, and says what is wrong with its project, since that can change how it reads.
fn open(map: &Path, root: Option<&Path>) -> Result<Level> {
    Ok(with_warnings(store::open(map, root)?))
}

fn with_warnings(level: Level) -> Level {
    for mistake in &level.project.mistakes {
        say(format_args!("{}:{}: warning: {}", level.project_file().display(), mistake.line, mistake.message));
    }
    level
}

/// Says which of the map's files and how much of its text cannot be read, since the result does without them.
fn warn_of_files(level: &Level, map: &Path) {
    for it in editor_edit::check::check_files(level) {
        let file = if it.spot.is_some() { map.to_owned() } else { level.project_file() };
        say(format_args!("{}:{}: warning: {}", file.display(), it.line, it.problem.message));
    }
    if let Some(damage) = editor_exchange::export::damaged_text(&level.map) {
        say(format_args!("{}: warning: this does without {damage}; `map-tool check` says where", map.display()));
    }
}

/// Saves the map, with whatever else differs from the level as it was opened.
fn save(level: &mut Level, (opened, origin): (&Level, &Path), to: Destination) -> Result<()> {
    let as_read = |path: &str| level.images.get(path).and_then(|_| opened.assets.lim_tex(path).ok());
    let saved = Version::of(opened).completed(as_read);
    let mut save = Save { to, level: level.clone(), origin: Some(origin.to_owned()), saved, keeping: None };
    let mut warnings = Vec::new();
    if let Some((copies, reason)) = save.edit_needed()? {
        copies.plan(&save.level)?.swap.apply(&mut save.level);
        warnings.push(reason);
    }
    warnings.extend(save.write()?.warnings);
    warnings.iter().for_each(|warning| say(format_args!("{}: warning: {warning}", save.to.path.display())));
    *level = save.level;
    Ok(())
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
