//! `map-tool resolve` finishes a merge that Git has stopped in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use editor_app::program::say;
use editor_edit::wording::counted;
use editor_session::save::Destination;
use editor_versioning::compare::{Conflict, Version};
use editor_versioning::git::{self, PendingMerge, Unmerged};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::store::Places;
use engine_map::project::Project;

use crate::shared::level::{open_to_edit, save};
use crate::shared::output::Outcome;

#[derive(clap::Args)]
pub struct Arguments {
    /// A map that Git has left unmerged, or one of whose files it has
    map: PathBuf,
    /// Keep ours in every conflict
    #[arg(long, conflicts_with = "theirs")]
    ours: bool,
    /// Take theirs in every conflict
    #[arg(long)]
    theirs: bool,
}

pub fn run(Arguments { map, ours, theirs }: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let name = map.display();
    let opened = open_to_edit(map, root)?;
    let places = Places::of(&opened, map);
    let on_disk = Version::of(&opened);
    let unmerged =
        Unmerged::find(&places, &on_disk).with_context(|| format!("Git has left no file of {name} unmerged"))?;
    let pending = PendingMerge::new(&unmerged, &opened, &places, &on_disk)?;

    for Conflict { title, .. } in &pending.resolved_conflicts {
        say(format_args!("{name}: note: {title} stays as it is, since its file has been settled by hand"));
    }
    for note in &pending.notes {
        say(format_args!("{name}: note: {note}"));
    }
    for conflict in &pending.conflicts {
        say(format_args!("{name}: conflict: {conflict}"));
    }
    if !pending.conflicts.is_empty() && !ours && !theirs {
        let count = counted(pending.conflicts.len(), "conflict");
        say(format_args!("{name}: nothing was changed: settle the {count} in the editor, or with --ours or --theirs"));
        return Ok(Outcome::FoundSomething);
    }

    let result = if *theirs { pending.result_with_theirs() } else { pending.result };
    let mut level = level_holding(&result, &opened);
    save(&mut level, &opened, map, Destination::at(map))?;
    for note in git::mark_settled(&places, &Version::of(&level))? {
        say(format_args!("{name}: note: {note}"));
    }
    say(format_args!("{name}: merged, and added to Git"));
    Ok(Outcome::AllWell)
}

/// The opened level, changed to hold a version. Only the images that differ from their files count as edited.
fn level_holding(version: &Version, opened: &Level) -> Level {
    let mut level = opened.clone();
    level.map = version.map.clone();
    if let Some(prefabs) = &version.prefabs {
        level.prefabs = prefabs.clone();
    }
    level.project = Arc::new(Project::from_bytes(opened.project_file(), version.project.clone()));
    for path in version.image_paths() {
        let edited =
            version.images.get(&path).filter(|image| opened.assets.lim_tex(&path).ok().as_ref() != Some(image));
        level.images.replace(&path, edited.cloned());
    }
    level
}

/// Refuses a map whose merge has stopped before its images were put right. An edit would build on the wrong ground,
/// and would then pass for having resolved it.
pub fn ensure_ground_is_merged(level: &Level, map: &Path) -> Result<()> {
    let places = Places::of(level, map);
    let on_disk = Version::of(level);
    let Some(unmerged) = Unmerged::find(&places, &on_disk) else { return Ok(()) };
    ensure!(
        !PendingMerge::new(&unmerged, level, &places, &on_disk)?.changes_an_image(),
        "the merge of the ground of {} is unfinished: run `map-tool resolve` on it first",
        map.display()
    );
    Ok(())
}
