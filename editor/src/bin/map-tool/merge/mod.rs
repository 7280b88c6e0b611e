//! `map-tool merge` merges three versions of one file, by hand or as Git's merge driver.
//!
//! `inputs` finds the three files and, where Git is the caller, the commits that they come from. Their content says
//! whether `maps` or `images` merges them. The result is always written, with ours kept in each conflict, and the exit
//! code tells Git whether to stop.

mod images;
mod inputs;
mod maps;
mod report;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use editor_versioning::compare::{self, OURS, Strategy};
use editor_versioning::git;
use engine_level::prefabs::{self, PrefabFile, Prefabs};
use engine_map::project::Project;
use engine_map::{Map, ReadError};

use crate::shared::file_versions::FileVersions;
use crate::shared::output::Outcome;
use inputs::{Call, Inputs};
use report::Report;

#[derive(clap::Args)]
pub struct Arguments {
    /// What both sides started from
    base: PathBuf,
    /// Our version, which wins a conflict
    ours: PathBuf,
    /// The other version
    theirs: PathBuf,
    /// Save here instead of over OURS
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The file's real path, for messages and for finding its project
    #[arg(long, value_name = "PATH")]
    name: Option<PathBuf>,
    /// Git is merging two merge bases, for which it needs only a placeholder
    #[arg(long, hide = true)]
    virtual_base: bool,
}

pub fn run(arguments: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let outcome = Inputs::prepare(arguments, root).and_then(|call| match call {
        // Git takes no notice of a conflict here, and would stop on it if this were the real merge after all.
        Call::VirtualBase => Ok(Outcome::FoundSomething),
        Call::Merge(inputs) => merge(&inputs),
    });
    outcome.with_context(|| format!("cannot merge {}", arguments.name.as_ref().unwrap_or(&arguments.ours).display()))
}

fn merge(inputs: &Inputs<'_>) -> Result<Outcome> {
    let files = FileVersions::read(inputs.files.each_ref(), inputs.name, inputs.root);
    // Other programs name their files `.map` too.
    let is_foreign = match &files {
        Ok(FileVersions::Maps(maps)) => maps.iter().all(|map| map.zones().is_empty()),
        Ok(FileVersions::Images(_) | FileVersions::Projects(_)) => false,
        Err(error) => matches!(error.downcast_ref(), Some(ReadError::NotAMap(_))),
    };
    if inputs.is_driver && is_foreign {
        return merge_lines(inputs);
    }
    let report = match files? {
        FileVersions::Maps(maps) if prefabs::is_prefab(inputs.name) => merge_prefabs(inputs, &maps)?,
        FileVersions::Maps(maps) => maps::merge(inputs, maps)?,
        FileVersions::Images(images) => images::merge(inputs, images)?,
        FileVersions::Projects(projects) => merge_projects(inputs, projects)?,
    };
    report.print(inputs);
    if !report.is_clean()
        && let Some(commits) = &inputs.commits
    {
        commits.record()?;
    }
    Ok(Outcome::well_if(report.is_clean()))
}

fn merge_prefabs(inputs: &Inputs<'_>, maps: &[Map; 3]) -> Result<Report> {
    let name = prefabs::name_of(inputs.name);
    // An empty file is how Git says that there was none.
    let alone = |bytes: Vec<u8>| Prefabs::from_iter((!bytes.is_empty()).then(|| (name.clone(), bytes)));
    let places = maps::MapFiles::locate(&inputs.file, inputs.root, Some(&maps[0])).places;
    let project = Project::load(places.project.parent().unwrap_or(&places.root)).source;
    let merge = |sides: [&Prefabs; 3], strategy: &Strategy| compare::merge_prefabs(sides, &project, strategy);
    let given = maps.each_ref().map(|map| alone(map.to_bytes()));
    let merged = inputs.three_way(given, |bytes| Ok(alone(bytes)), &merge)?.merge(&merge, PartialEq::eq);
    inputs.save(|out| out.write_all(merged.result.file(&name).and_then(PrefabFile::bytes).unwrap_or_default()))?;
    Ok(Report::of(merged))
}

fn merge_projects(inputs: &Inputs<'_>, projects: [Vec<u8>; 3]) -> Result<Report> {
    let merge = |files: [&Vec<u8>; 3], strategy: &Strategy| compare::merge_projects(files.map(Vec::as_slice), strategy);
    let merged = inputs.three_way(projects, Ok, &merge)?.merge(&merge, PartialEq::eq);
    inputs.save(|out| out.write_all(&merged.result))?;
    Ok(Report::of(merged))
}

/// Merges a file that is none of ours as Git would have without this driver.
fn merge_lines(inputs: &Inputs<'_>) -> Result<Outcome> {
    if inputs.has_virtual_base {
        bail!("it is not one of our maps, and the branches have several merge bases: merge it by hand");
    }
    let is_clean = git::merge_lines(&inputs.files)?;
    let merged = std::fs::read(&inputs.files[OURS])?;
    inputs.save(|out| out.write_all(&merged))?;
    Ok(Outcome::well_if(is_clean))
}
