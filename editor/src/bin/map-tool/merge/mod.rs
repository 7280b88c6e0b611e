//! `map-tool merge`

mod images;
mod inputs;
mod maps;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use editor_edit::wording::counted;
use editor_versioning::compare::{self, Conflict, Merged, Wish};
use editor_versioning::git::{self, ThreeWay};
use engine_map::ReadError;

use super::versions::{Files, read_all};
use super::{Outcome, say};
use inputs::{Call, Inputs};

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
    /// Git is merging two merge bases, for which it needs only a stand-in
    #[arg(long, hide = true)]
    virtual_base: bool,
}

/// What a merge has to say.
struct Report {
    conflicts: Vec<Conflict>,
    notes: Vec<String>,
    /// The images that the merged map needs, and that merging file by file does not give.
    unwritten: Vec<String>,
}

impl Report {
    fn of<T>(Merged { conflicts, notes, .. }: Merged<T>) -> Self {
        Self { conflicts, notes, unwritten: Vec::new() }
    }

    fn is_clean(&self) -> bool {
        self.conflicts.is_empty() && self.unwritten.is_empty()
    }
}

pub fn run(arguments: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let name = arguments.name.as_ref().unwrap_or(&arguments.ours).display();
    let merge = || match Inputs::prepare(arguments, root)? {
        // Git takes no notice of a conflict here, and would stop on it if this were the real merge after all.
        Call::OfBases => Ok(Outcome::FoundSomething),
        Call::Real(inputs) => merge(&inputs),
    };
    merge().with_context(|| format!("cannot merge {name}"))
}

fn merge(inputs: &Inputs<'_>) -> Result<Outcome> {
    let files = read_all(&inputs.files.each_ref(), inputs.name, inputs.root);
    // Other programs name their files `.map` too.
    let is_foreign = match &files {
        Ok(Files::Maps(maps)) => maps.iter().all(|map| map.zones().is_empty()),
        Ok(_) => false,
        Err(error) => matches!(error.downcast_ref(), Some(ReadError::NotAMap(_))),
    };
    if inputs.is_driver && is_foreign {
        return merge_lines(inputs);
    }
    let report = match files? {
        Files::Maps(maps) => maps::merge(inputs, three(maps)?)?,
        Files::Images(images) => images::merge(inputs, three(images)?)?,
        Files::Projects(files) => {
            let sides = inputs.sides(three(files)?, |bytes| Ok(bytes.unwrap_or_default()), &merge_projects)?;
            let merged = sides.merge(&merge_projects, PartialEq::eq);
            inputs.save(|out| out.write_all(&merged.result))?;
            Report::of(merged)
        }
    };
    tell(&report, inputs);
    let is_clean = report.is_clean();
    if !is_clean && let Some(history) = &inputs.history {
        history.remember()?;
    }
    Ok(Outcome::well_if(is_clean))
}

fn three<T>(versions: Vec<T>) -> Result<[T; 3]> {
    versions.try_into().ok().context("a merge needs three files")
}

fn merge_projects(files: [&Vec<u8>; 3], wish: &Wish) -> Merged<Vec<u8>> {
    compare::merge_projects(files.map(Vec::as_slice), wish)
}

fn merge_lines(inputs: &Inputs<'_>) -> Result<Outcome> {
    if inputs.has_virtual_base {
        bail!("it is not one of our maps, and the branches have several merge bases: merge it by hand");
    }
    let is_clean = git::merge_lines(inputs.files.each_ref())?;
    let merged = std::fs::read(&inputs.files[1])?;
    inputs.save(|out| out.write_all(&merged))?;
    Ok(Outcome::well_if(is_clean))
}

fn tell(report: &Report, inputs: &Inputs<'_>) {
    let Report { conflicts, notes, unwritten } = report;
    let name = inputs.name.display();
    notes.iter().for_each(|note| say(format_args!("{name}: note: {note}")));
    conflicts.iter().for_each(|conflict| say(format_args!("{name}: conflict: {conflict}")));
    for image in unwritten {
        say(format_args!("{name}: conflict: the merged map needs pixels in {image} that neither side has there"));
    }
    let lost = conflicts.iter().filter(|conflict| !conflict.keeps_both()).count();
    if lost > 0 {
        say(format_args!("{name}: ours was kept in {}", counted(lost, "conflict")));
    }
    if inputs.is_driver && !report.is_clean() {
        say(format_args!("{name}: to finish the merge, open the map in the editor or run `map-tool resolve` on it"));
    }
}

impl Inputs<'_> {
    /// The sides of a file that is merged by itself, with the base from the commits where Git has only a stand-in.
    fn sides<T: Clone>(
        &self,
        given: [T; 3],
        parse: impl Fn(Option<Vec<u8>>) -> Result<T>,
        merge: &dyn Fn([&T; 3], &Wish) -> Merged<T>,
    ) -> Result<ThreeWay<T>> {
        match &self.history {
            Some(history) => history.sides_of_file(&self.file, given, parse, merge),
            None => Ok(ThreeWay::plain(given)),
        }
    }
}
