//! `map-tool resolve`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use editor_edit::wording::counted;
use editor_session::save::Destination;
use editor_versioning::compare::{self, Conflict, Merged, Version, Wish};
use editor_versioning::git::{self, Unmerged};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::store::{self, Places};
use engine_map::project::Project;

use super::{Outcome, save, say, with_warnings};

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
    let opened = with_warnings(store::open_to_edit(map, root)?);
    let places = Places::of(&opened, map);
    let on_disk = Version::of(&opened).completed(|path| opened.assets.lim_tex(path).ok());
    let unmerged =
        Unmerged::find(&places, &on_disk).with_context(|| format!("Git has left no file of {name} unmerged"))?;
    let sides = unmerged.sides(&opened, &places, &on_disk)?;

    let Merged { mut result, mut conflicts, notes } = compare::merge(sides.each_ref(), &Wish::default());
    let settled =
        git::where_git_left_off(&on_disk, &sides, &result, &conflicts, |part| unmerged.includes(&places, part));
    for Conflict { title, .. } in conflicts.iter().filter(|conflict| settled.covers(conflict)) {
        say(format_args!("{name}: note: {title} stays as it is, since its file has been settled by hand"));
    }
    conflicts.retain(|conflict| !settled.covers(conflict));
    notes.iter().for_each(|note| say(format_args!("{name}: note: {note}")));
    conflicts.iter().for_each(|conflict| say(format_args!("{name}: conflict: {conflict}")));
    if !(conflicts.is_empty() || *ours || *theirs) {
        let count = counted(conflicts.len(), "conflict");
        say(format_args!("{name}: nothing was changed: settle the {count} in the editor, or with --ours or --theirs"));
        return Ok(Outcome::FoundSomething);
    }
    if *theirs {
        result = compare::merge(sides.each_ref(), &Wish::Theirs).result;
    }

    let result = settled.keep_in(result, &on_disk, &sides);
    let mut level = opened.clone();
    level.map = result.map.clone();
    level.project = Arc::new(Project::from_bytes(opened.project_file(), result.project.clone()));
    for path in result.image_paths() {
        let image = result.images.get(&path).filter(|image| opened.assets.lim_tex(&path).ok().as_ref() != Some(image));
        level.images.replace(&path, image.cloned());
    }
    save(&mut level, (&opened, map), Destination::at(map))?;
    for advice in git::mark_settled(&places, &Version::of(&level))? {
        say(format_args!("{name}: note: {advice}"));
    }
    say(format_args!("{name}: merged, and added to Git"));
    Ok(Outcome::AllWell)
}

/// Refuses a map whose merge has stopped before its images were put right. An edit would build on the wrong ground,
/// and would then pass for having settled it.
pub fn ensure_ground_is_merged(level: &Level, map: &Path) -> Result<()> {
    let places = Places::of(level, map);
    let Some(unmerged) = Unmerged::find(&places, &Version::of(level)) else { return Ok(()) };
    let on_disk = Version::of(level).completed(|path| level.assets.lim_tex(path).ok());
    let sides = unmerged.sides(level, &places, &on_disk)?;
    let Merged { result, conflicts, .. } = compare::merge(sides.each_ref(), &Wish::default());
    let settled =
        git::where_git_left_off(&on_disk, &sides, &result, &conflicts, |part| unmerged.includes(&places, part));
    let wanted = settled.keep_in(result, &on_disk, &sides);
    ensure!(
        wanted.image_paths().iter().all(|path| wanted.images.get(path) == on_disk.images.get(path)),
        "the merge of the ground of {} is unfinished: run `map-tool resolve` on it first",
        map.display()
    );
    Ok(())
}
