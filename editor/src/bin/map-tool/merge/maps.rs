//! Merges three maps, with as much of their images and projects as can be had.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use editor_versioning::compare::{self, Subject, Unreadable, Version, Wish};
use editor_versioning::git::{History, Outcome, ThreeWay};
use encoding_rs::Encoding;
use engine_assets::Raster;
use engine_base::path_spelling::same_path;
use engine_level::prelude::*;
use engine_level::store::{self, Part, Places};
use engine_map::Map;
use engine_map::project::{FILE_NAME, Project};
use rayon::prelude::*;

use super::{Inputs, Report};

/// Where the other files of a map are.
pub struct Home {
    pub places: Places,
    pub code_page: Option<&'static Encoding>,
}

impl Home {
    /// `like` is a version of the map, which makes reading it quicker where that is needed.
    pub fn of(map: &Path, root: Option<&Path>, like: Option<&Map>) -> Self {
        let folder = map.parent().unwrap_or(map);
        let named = root.filter(|root| root.join(FILE_NAME).is_file()).map(Path::to_owned);
        let project = named.or_else(|| store::project_folder(folder));
        // A map with no project has the root at which most of its files are found. Only images make that matter here.
        let has_images = map.is_file() && like.is_none_or(|map| map.terrain_images().next().is_some());
        let found = || Some(has_images.then(|| store::open_like(map, None, like))?.ok()?.assets.root().to_owned());
        let root = root.map(Path::to_owned).or(project.clone()).or_else(found).unwrap_or_else(|| folder.to_owned());
        Self {
            code_page: project.as_ref().and_then(|folder| Project::load(folder).code_page),
            places: Places { map: map.to_owned(), project: project.unwrap_or(root.clone()).join(FILE_NAME), root },
        }
    }

    fn image(&self, path: &str) -> Option<Arc<Raster>> {
        Unreadable::decode(&std::fs::read(self.places.file(&Part::Image(path.to_owned())).ok()?).ok()?).ok()
    }
}

pub fn merge(inputs: &Inputs<'_>, maps: [Map; 3]) -> Result<Report> {
    ensure!(
        maps.iter().any(|map| !map.zones().is_empty()) || maps[1].has_same_bytes(&maps[2]),
        "it has no zones in any version, so it is not a map that can be merged"
    );
    let home = Home::of(&inputs.file, inputs.root, Some(&maps[1]));
    let had_zones = !maps[0].zones().is_empty();
    let sides = match &inputs.history {
        Some(history) => history.sides_of_map(&home.places, home.code_page, Some(maps), None)?,
        None => from_disk(inputs, &home, maps)?,
    };
    let merged = sides.merge(&compare::merge, Version::is_same);
    inputs.save(|out| merged.result.map.write_to(out))?;

    let files = FileMerges { history: inputs.history.as_deref(), home: &home, sides: sides.sides(), had_zones };
    let is_in_conflict = |path: &str| {
        merged.conflicts.iter().any(|it| matches!(&it.subject, Subject::Image(other) if same_path(other, path)))
    };
    let is_unwritten = |path: &String| {
        merged.result.images.get(path).is_some_and(|wanted| !is_in_conflict(path) && !files.give(path, wanted))
    };
    let unwritten = merged.result.image_paths().into_par_iter().filter(is_unwritten).collect();
    Ok(Report { unwritten, ..Report::of(merged) })
}

/// Each map with those of the images beside it that are known to be its own.
fn from_disk(inputs: &Inputs<'_>, home: &Home, maps: [Map; 3]) -> Result<ThreeWay<Version>> {
    let mut own_homes = Vec::new();
    for (file, map) in inputs.files.iter().zip(&maps).filter(|_| !inputs.is_named) {
        let file = std::path::absolute(file)?;
        own_homes.push(file.is_file().then(|| Home::of(&file, inputs.root, Some(map))));
    }
    let home_of = |side: usize| own_homes.get(side).and_then(Option::as_ref).unwrap_or(home);
    // The project only says what the types are. Merging it is a call of its own.
    let project = Project::load(home.places.project.parent().unwrap_or(&home.places.root)).source;
    let mut versions = maps.map(|map| Version { project: project.clone(), ..Version::of_map(map) });
    let wanted = compare::images_in_question(&versions, |_| false);
    compare::add_images_by_stamp(&mut versions, &wanted, |side, path| home_of(side).image(path));
    Ok(ThreeWay::plain(versions))
}

/// The merges of the map's image files, which are made one by one and apart from this one.
struct FileMerges<'a> {
    history: Option<&'a History>,
    home: &'a Home,
    sides: [&'a Version; 3],
    had_zones: bool,
}

impl FileMerges<'_> {
    /// Whether they leave these pixels at a path.
    fn give(&self, path: &str, wanted: &Raster) -> bool {
        let file = self.home.places.file(&Part::Image(path.to_owned())).ok();
        let Some((history, file)) = self.history.zip(file) else { return self.give_by_pixel(path, wanted) };
        match history.outcome(&file) {
            Outcome::Deleted => false,
            Outcome::Taken(image) => image.is_ok_and(|image| *image == *wanted),
            // The image's driver finds this map, and makes the same merge.
            Outcome::Merged if history.keeps_name(&self.home.places.map, self.had_zones) => true,
            Outcome::Merged | Outcome::Untracked => self.give_by_pixel(path, wanted),
        }
    }

    /// The same for a merge that knows nothing of the map. A file that a side no longer uses is still there.
    fn give_by_pixel(&self, path: &str, wanted: &Raster) -> bool {
        let [base, ours, theirs] = self.sides.map(|side| side.images.get(path).map(|image| &**image));
        match (ours.or(base), theirs.or(base)) {
            (Some(ours), Some(theirs)) => {
                compare::merge_images(path, base, [ours, theirs], &Wish::default()).result == *wanted
            }
            (ours, theirs) => ours.or(theirs) == Some(wanted),
        }
    }
}
