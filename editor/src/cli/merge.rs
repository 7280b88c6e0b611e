//! `map-tool merge`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use engine_core::map::ReadError;
use engine_core::store;

use super::versions::{Files, read_all};
use super::{Outcome, say};
use crate::compare::{self, Merged, Version, Wish};
use crate::{counted, git};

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
}

pub fn run(Arguments { base, ours, theirs, output, name }: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let is_driver = name.is_some() && output.is_none();
    let (output, name) = (output.as_ref().unwrap_or(ours), name.as_ref().unwrap_or(ours));
    let save = |write: &dyn Fn(&mut dyn std::io::Write) -> std::io::Result<()>| {
        store::replace_file(output, write).with_context(|| format!("cannot save {}", output.display()))
    };
    let files = read_all(&[base, ours, theirs], name, root);
    // Other programs name their files `.map` too.
    let is_foreign = match &files {
        Ok(Files::Maps(maps)) => maps.iter().all(|map| map.zones().is_empty()),
        Ok(_) => false,
        Err(error) => matches!(error.downcast_ref(), Some(ReadError::NotAMap(_))),
    };
    if is_driver && is_foreign {
        return git::merge_lines([base, ours, theirs]).map(Outcome::well_if);
    }
    let (conflicts, notes) = match files.with_context(|| format!("cannot merge {}", name.display()))? {
        Files::Maps(maps) => {
            let versions: Vec<_> = maps.into_iter().map(Version::of_map).collect();
            ensure!(
                versions.iter().any(|it| !it.map.zones().is_empty()) || versions[1].is_same(&versions[2]),
                "{} has no zones in any version, so it is not a map that can be merged",
                name.display()
            );
            let Merged { result, conflicts, notes } =
                compare::merge([&versions[0], &versions[1], &versions[2]], &Wish::default());
            save(&|out| result.map.write_to(out))?;
            (conflicts, notes)
        }
        Files::Projects(files) => {
            let Merged { result, conflicts, notes } = compare::merge_projects([&files[0], &files[1], &files[2]]);
            save(&|out| out.write_all(&result))?;
            (conflicts, notes)
        }
        Files::Images(images) => {
            let [before, Some(own), Some(other)] = &images[..] else {
                bail!("one side of {} is empty", name.display())
            };
            let Merged { result, conflicts, notes } = compare::merge_images("the image", before.as_ref(), [own, other]);
            // Encoding the same pixels again need not give the same bytes.
            let bytes = match [(own, ours), (other, theirs)].into_iter().find(|(image, _)| **image == result) {
                Some((_, file)) => std::fs::read(file).with_context(|| format!("cannot open {}", file.display()))?,
                None if result.is_writable() => result.encode().map_err(anyhow::Error::msg)?,
                None => bail!("{} cannot be written without loss: only PNG, BMP and TGA are merged", name.display()),
            };
            save(&|out| out.write_all(&bytes))?;
            (conflicts, notes)
        }
    };
    notes.iter().for_each(|note| say(format_args!("{}: note: {note}", name.display())));
    conflicts.iter().for_each(|conflict| say(format_args!("{}: conflict: {conflict}", name.display())));
    if !conflicts.is_empty() {
        say(format_args!("{}: ours was kept in {}", name.display(), counted(conflicts.len(), "conflict")));
    }
    Ok(Outcome::well_if(conflicts.is_empty()))
}
