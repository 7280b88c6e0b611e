//! What Git knows of a map: its last commit, the commits that a merge is joining, and a merge left unfinished.

mod ancestor;
mod commits;
mod history;
mod left_off;
pub mod lfs;
mod repository;
pub mod stand_in;
mod unmerged;

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::store::{Part, Places};
use engine_map::Map;

use crate::compare::{Unreadable, Version};

pub use ancestor::ThreeWay;
pub use history::{Found, History, Outcome, is_same_file};
pub use left_off::{Settled, has_markers, where_git_left_off};
pub use repository::{Form, Repository};
pub use unmerged::{Unmerged, mark_settled};

/// What the driver and the diff tool are called in Git's settings.
pub const DRIVER: &str = "map-tool";

/// Git, ready to run in a folder.
fn command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    // Merely opening a map must not start a program that its repository names.
    command.args(["-c", "core.fsmonitor=false", "--literal-pathspecs"]).current_dir(folder);
    command
}

/// Runs Git in a folder, and gives its output.
pub fn run(folder: &Path, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<u8>> {
    output_of(command(folder).args(arguments), &[])
}

/// Runs a command of Git's with some input, and gives its output.
fn output_of(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    let pipes = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = pipes.spawn().context("cannot run git")?;
    let mut stdin = child.stdin.take().context("cannot write to git")?;
    // Git may start answering before it has read everything, so the two ends are served at once.
    let (written, output) = std::thread::scope(|scope| {
        let writer = scope.spawn(move || stdin.write_all(input));
        let output = child.wait_with_output();
        (writer.join(), output)
    });
    let output = output.context("cannot run git")?;
    if !output.status.success() {
        bail!("Git says: {}", String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("fatal: "));
    }
    written.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).context("cannot write to git")?;
    Ok(output.stdout)
}

/// Whether Git hands this file to our driver. It need not exist yet.
pub fn is_merged_by_object(file: &Path) -> bool {
    let attribute = || {
        let file = std::path::absolute(file).ok()?;
        run(file.parent()?, ["check-attr".as_ref(), "-z".as_ref(), "merge".as_ref(), "--".as_ref(), file.file_name()?])
            .ok()
    };
    // Without Git, or outside a repository, nothing is ever merged.
    attribute().is_some_and(|fields| fields.split(|byte| *byte == 0).nth(2) == Some(DRIVER.as_bytes()))
}

/// Merges into `ours` as Git does without a driver. False if there are conflicts.
pub fn merge_lines([base, ours, theirs]: [&PathBuf; 3]) -> Result<bool> {
    let labels = ["-L", "ours", "-L", "base", "-L", "theirs", "--"];
    let status = Command::new("git").arg("merge-file").args(labels).args([ours, base, theirs]).status();
    Ok(status.context("cannot run git")?.success())
}

/// The map, its project and its images, as `HEAD` has them.
pub fn last_commit(level: &Level, places: &Places) -> Result<Version> {
    let map_file = places.file(&Part::Map)?;
    let tree = Repository::around(&map_file)?.tree("HEAD")?;
    let map = tree.blob(&map_file).with_context(|| format!("the last commit has no {}", places.map.display()))?;
    let map = Map::read_in(map.read(Form::CheckedOut)?, level.project.code_page, Some(&level.map))?;
    let project = match tree.blob(&places.file(&Part::Project)?) {
        Some(blob) => blob.read(Form::CheckedOut)?,
        // Reverting to a project that was never committed would only empty it.
        None => level.project.source.clone(),
    };
    let image = |path: &str| {
        let blob = places.file(&Part::Image(path.to_owned())).ok().and_then(|file| tree.blob(&file));
        blob.ok_or_else(|| Unreadable::because("the last commit does not have it"))?.image()
    };
    Ok(Version { project, ..Version::of_map(map) }.with_images_read(|path| Some(image(path))))
}
