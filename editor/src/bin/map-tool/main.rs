//! `map-tool`: everything without a window.
//!
//! Each command is a module with its `Arguments` and a `run` function, and has a variant of `Command` and an arm in
//! `main`. What several commands need is in `shared`.

mod check;
mod diff;
mod dump;
mod edit;
mod export;
mod git_setup;
mod merge;
mod model;
mod package;
mod render;
mod repair;
mod resolve;
mod sample;
mod schema;
mod serve;
mod shared;
mod unused;
mod walk;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use editor_app::program::{self, say};
use engine_level::store::StoreError;

use shared::output::Outcome;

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
    /// Describe a model file as JSON
    Model(model::Arguments),
    /// Write a folder or a zip that plays a map with no editor
    Package(package::Arguments),
    /// Draw a map into a PNG with the editor's renderer
    Render(render::Arguments),
    /// Settle a save that was interrupted, where a file has changed since
    Repair(repair::Arguments),
    /// Finish a merge that Git has stopped in, and add the map to Git; exit 1 on conflicts
    Resolve(resolve::Arguments),
    /// Write the built-in sample world into a folder
    Sample(sample::Arguments),
    /// Print the JSON Schema of a line of an edit script, or of project.toml
    Schema(schema::Arguments),
    /// Host a map with no window, and print the invite
    Serve(serve::Arguments),
    /// List the types and art files of a project that no map uses; exit 1 if there are any
    Unused(unused::Arguments),
    /// Run the play-test's player straight at a point; exit 1 if they do not arrive
    Walk(walk::Arguments),
}

fn main() -> ExitCode {
    let Arguments { root, command } = program::start("error");
    let root = root.as_deref();
    let result = match command {
        Command::Check(arguments) => check::run(&arguments, root),
        Command::Diff(arguments) => diff::run(&arguments, root),
        Command::Dump(arguments) => dump::run(&arguments, root),
        Command::Edit(arguments) => edit::run(&arguments, root),
        Command::Export(arguments) => export::run(&arguments, root),
        Command::GitSetup(arguments) => git_setup::run(&arguments),
        Command::Merge(arguments) => merge::run(&arguments, root),
        Command::Model(arguments) => model::run(&arguments),
        Command::Package(arguments) => package::run(&arguments, root),
        Command::Render(arguments) => render::run(&arguments, root),
        Command::Repair(arguments) => repair::run(&arguments, root),
        Command::Resolve(arguments) => resolve::run(&arguments, root),
        Command::Sample(arguments) => sample::run(&arguments),
        Command::Schema(arguments) => schema::run(&arguments),
        Command::Serve(arguments) => serve::run(&arguments, root),
        Command::Unused(arguments) => unused::run(&arguments, root),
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
