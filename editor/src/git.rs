//! What Git knows of a map: its last commit, and the sides of a merge that it has left unfinished.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use engine_core::Level;
use engine_core::assets::Raster;
use engine_core::map::Map;
use engine_core::real_path::RealPath;
use engine_core::store::{Part, Places};

use crate::compare::Version;

/// What the driver and the diff tool are called in Git's settings.
pub const DRIVER: &str = "map-tool";

/// Runs Git in a folder, and gives its output.
pub fn run(folder: &Path, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<u8>> {
    let mut command = Command::new("git");
    // Merely opening a map must not start a program that its repository names.
    command.args(["-c", "core.fsmonitor=false", "--literal-pathspecs"]).args(arguments).current_dir(folder);
    let output = command.stdin(Stdio::null()).output().context("cannot run git")?;
    if !output.status.success() {
        bail!("Git says: {}", String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("fatal: "));
    }
    Ok(output.stdout)
}

/// Merges into `ours` as Git does without a driver. False if there are conflicts.
pub fn merge_lines([base, ours, theirs]: [&PathBuf; 3]) -> Result<bool> {
    let labels = ["-L", "ours", "-L", "base", "-L", "theirs", "--"];
    let status = Command::new("git").arg("merge-file").args(labels).args([ours, base, theirs]).status();
    Ok(status.context("cannot run git")?.success())
}

/// The nearest folder above a file that exists, and the way from there.
fn split(file: &Path) -> Result<(&Path, &Path)> {
    let folder = file.ancestors().skip(1).find(|it| it.is_dir()).context("it has no folder")?;
    Ok((folder, file.strip_prefix(folder)?))
}

/// A file as it would be checked out. `prefix` is such as `HEAD:`, or `:2:` for a stage of a merge.
fn file_at(prefix: &str, file: &Path) -> Result<Vec<u8>> {
    let ((folder, rest), mut name) = (split(file)?, OsString::from(format!("{prefix}.")));
    rest.iter().for_each(|part| name.extend([OsStr::new("/"), part]));
    run(folder, [OsStr::new("cat-file"), OsStr::new("--filters"), &name])
}

fn decoded(bytes: &[u8]) -> Option<Arc<Raster>> {
    Raster::decode(bytes).ok().map(Arc::new)
}

pub fn last_commit(level: &Level, places: &Places) -> Result<Version> {
    let file = |part: Part| file_at("HEAD:", &places.file(&part)?);
    let map = Map::read_in(file(Part::Map)?, level.project.code_page, Some(&level.map))?;
    // What was never committed counts as unchanged.
    let project = file(Part::Project).unwrap_or_else(|_| level.project.source.clone());
    Ok(Version { project, ..Version::of_map(map) }.completed(|path| decoded(&file(Part::Image(path.to_owned())).ok()?)))
}

/// The files under a folder that Git has left unmerged, and what it says of them.
fn unmerged_under(folder: &Path) -> (BTreeSet<PathBuf>, Vec<u8>) {
    let Some(folder) = folder.real_path().ok().filter(|it| it.ancestors().any(|it| it.join(".git").exists())) else {
        return Default::default();
    };
    let listing =
        run(&folder, ["ls-files", "--unmerged", "-z"]).inspect_err(|error| log::info!("{error:#}")).unwrap_or_default();
    let file = |line: &[u8]| Some(folder.join(std::str::from_utf8(line).ok()?.split_once('\t')?.1));
    (listing.split(|byte| *byte == 0).filter_map(file).collect(), listing)
}

/// A merge that Git has left unfinished.
pub struct Unmerged {
    files: BTreeSet<PathBuf>,
    /// Differs from one merge to the next.
    pub signature: Vec<u8>,
}

impl Unmerged {
    /// `None` unless it concerns the map, its images or its `project.toml`.
    pub fn find(places: &Places, on_disk: &Version) -> Option<Self> {
        let (mut files, mut signature) = unmerged_under(&places.root);
        let map = places.file(&Part::Map).ok()?;
        if !places.root.real_path().is_ok_and(|root| map.starts_with(root)) {
            let (more, listing) = unmerged_under(map.parent()?);
            files.extend(more);
            signature.extend(listing);
        }
        (!files.is_empty() && files_of(places, on_disk).any(|file| files.contains(&file)))
            .then_some(Self { files, signature })
    }

    /// The base, ours and theirs. A file that Git did merge is the same in all three.
    pub fn sides(&self, level: &Level, places: &Places, on_disk: &Version) -> Result<[Version; 3]> {
        let side = |stage: u8| -> Result<Version> {
            // A file that both sides added has no base.
            let file = |part: Part| {
                let file = places.file(&part).ok().filter(|file| self.files.contains(file))?;
                Some(
                    file_at(&format!(":{stage}:"), &file)
                        .or_else(|error| if stage == 1 { Ok(Vec::new()) } else { Err(error) }),
                )
            };
            let map = file(Part::Map)
                .map(|bytes| anyhow::Ok(Map::read_in(bytes?, level.project.code_page, Some(&level.map))?))
                .transpose()?;
            let project = file(Part::Project).transpose()?.unwrap_or(on_disk.project.clone());
            let image = |path: &str| match file(Part::Image(path.to_owned())) {
                Some(bytes) => decoded(&bytes.ok()?),
                None => on_disk.images.get(path).cloned().or_else(|| level.assets.lim_tex(path).ok()),
            };
            Ok(Version { project, ..Version::of_map(map.unwrap_or(on_disk.map.clone())) }.completed(image))
        };
        Ok([side(1)?, side(2)?, side(3)?])
    }
}

fn files_of(places: &Places, version: &Version) -> impl Iterator<Item = PathBuf> {
    let parts = [Part::Map, Part::Project].into_iter().chain(version.image_paths().into_iter().map(Part::Image));
    parts.filter_map(|part| places.file(&part).ok())
}

/// Tells Git that the map's conflicts are settled, by adding its files.
pub fn mark_settled(places: &Places, version: &Version) -> Result<()> {
    let files: Vec<_> = files_of(places, version).filter(|file| file.is_file()).map(PathBuf::into_os_string).collect();
    run(split(&places.file(&Part::Map)?)?.0, ["add".into(), "--".into()].into_iter().chain(files)).map(drop)
}
