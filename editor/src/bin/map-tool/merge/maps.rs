//! Merges three maps, with as much of their images and projects as can be had.

use engine_assets::{Assets, Raster};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use editor_versioning::compare::{self, BASE, OURS, Strategy, Subject, THEIRS, Unreadable, Version};
use editor_versioning::git::{CommitMerge, FileOutcome, ThreeWay};
use encoding_rs::Encoding;
use engine_base::path_spelling::same_path;
use engine_level::prelude::*;
use engine_level::store::{self, Part, Places};
use engine_map::Map;
use engine_map::project::{FILE_NAME, Project};
use rayon::prelude::*;

use super::inputs::Inputs;
use super::report::Report;

/// Where the other files of a map are, and how its text is encoded.
pub struct MapFiles {
    pub places: Places,
    pub code_page: Option<&'static Encoding>,
}

impl MapFiles {
    /// `like` is a version of the map, which makes reading it quicker where that is needed.
    pub fn locate(map: &Path, root: Option<&Path>, like: Option<&Map>) -> Self {
        let folder = map.parent().unwrap_or(map);
        let project_folder = match root {
            Some(root) if root.join(FILE_NAME).is_file() => Some(root.to_owned()),
            _ => store::project_folder(folder),
        };
        let root = match root.or(project_folder.as_deref()) {
            Some(root) => root.to_owned(),
            None => root_without_project(map, like).unwrap_or_else(|| folder.to_owned()),
        };
        let code_page = project_folder.as_ref().and_then(|folder| Project::load(folder).code_page);
        let project = project_folder.as_ref().unwrap_or(&root).join(FILE_NAME);
        Self { code_page, places: Places { map: map.to_owned(), project, root } }
    }

    fn image_file(&self, path: &str) -> Option<PathBuf> {
        self.places.file(&Part::Image(path.to_owned())).ok()
    }

    fn read_image(&self, path: &str) -> Option<Arc<Raster>> {
        Unreadable::decode(&std::fs::read(self.image_file(path)?).ok()?).ok()
    }
}

/// The root at which most of a map's files are found. Only images make that matter here, so a map with none is not
/// read.
fn root_without_project(map: &Path, like: Option<&Map>) -> Option<PathBuf> {
    if !map.is_file() || like.is_some_and(|like| like.terrain_images().next().is_none()) {
        return None;
    }
    Some(store::open_like(map, None, like).ok()?.assets.root().to_owned())
}

pub fn merge(inputs: &Inputs<'_>, maps: [Map; 3]) -> Result<Report> {
    ensure!(
        maps.iter().any(|map| !map.zones().is_empty()) || maps[OURS].has_same_bytes(&maps[THEIRS]),
        "it has no zones in any version, so it is not a map that can be merged"
    );
    let files = MapFiles::locate(&inputs.file, inputs.root, Some(&maps[OURS]));
    let has_base = !maps[BASE].zones().is_empty();
    let three_way = match &inputs.commits {
        Some(commits) => commits.sides_of_map(&files.places, files.code_page, Some(maps), None)?,
        None => with_images_from_disk(inputs, &files, maps)?,
    };
    let merge = |versions: [&Version; 3], strategy: &Strategy| match &inputs.commits {
        Some(commits) => commits.merge_map(&files.places, versions, strategy),
        None => compare::merge(versions, strategy),
    };
    let merged = three_way.merge(&merge, Version::is_same);
    inputs.save(|out| merged.result.map.write_to(out))?;

    let image_merges =
        ImageMerges { commits: inputs.commits.as_deref(), files: &files, sides: three_way.sides(), has_base };
    let is_in_conflict = |path: &str| {
        merged
            .conflicts
            .iter()
            .any(|conflict| matches!(&conflict.subject, Subject::Image(other) if same_path(other, path)))
    };
    let is_unwritten = |path: &String| {
        merged
            .result
            .images
            .get(path)
            .is_some_and(|wanted| !is_in_conflict(path) && !image_merges.produce(path, wanted))
    };
    let unwritten_images = merged.result.image_paths().into_par_iter().filter(is_unwritten).collect();
    Ok(Report { unwritten_images, ..Report::of(merged) })
}

/// Each map with those of the images beside it that are known to be its own.
fn with_images_from_disk(inputs: &Inputs<'_>, files: &MapFiles, maps: [Map; 3]) -> Result<ThreeWay<Version>> {
    // Without `--name`, each version may lie in a copy of the project of its own.
    let mut own_files = [None, None, None];
    for side in [BASE, OURS, THEIRS] {
        if !inputs.is_named && inputs.files[side].is_file() {
            let file = std::path::absolute(&inputs.files[side])?;
            own_files[side] = Some(MapFiles::locate(&file, inputs.root, Some(&maps[side])));
        }
    }
    // The project only says what the types are. Merging it is a call of its own.
    let project = Project::load(files.places.project.parent().unwrap_or(&files.places.root)).source;
    let assets = Some(Arc::new(Assets::new(files.places.root.clone())));
    let mut versions =
        maps.map(|map| Version { project: project.clone(), assets: assets.clone(), ..Version::of_map(map) });
    let wanted = compare::images_in_question(&versions, |_| false);
    compare::add_images_by_stamp(&mut versions, &wanted, |side, path| {
        own_files[side].as_ref().unwrap_or(files).read_image(path)
    });
    Ok(ThreeWay::new(versions))
}

/// The merges of the map's image files, which are made one by one and apart from the map's.
struct ImageMerges<'a> {
    commits: Option<&'a CommitMerge>,
    files: &'a MapFiles,
    sides: [&'a Version; 3],
    /// Whether the base has the map.
    has_base: bool,
}

impl ImageMerges<'_> {
    /// Whether they leave these pixels at a path.
    fn produce(&self, path: &str, wanted: &Raster) -> bool {
        if let Some(commits) = self.commits
            && let Some(file) = self.files.image_file(path)
        {
            match commits.outcome(&file) {
                FileOutcome::Deleted => return false,
                FileOutcome::Taken(image) => return image.is_ok_and(|image| *image == *wanted),
                // The image's driver finds this map, and makes the same merge.
                FileOutcome::Merged if commits.keeps_name(&self.files.places.map, self.has_base) => return true,
                FileOutcome::Merged | FileOutcome::Untracked => {}
            }
        }
        compare::merge_by_pixel(self.sides, path).as_ref() == Some(wanted)
    }
}
