//! Makes a merge that Git has stopped in again, this time of all the map's files together.

use engine_level::Level;
use engine_level::store::Places;

use super::resolved::{ResolvedFiles, where_git_left_off};
use super::{Unmerged, with_images_of_merge};
use crate::compare::{self, Conflict, Merged, Strategy, Version};

/// What is left to do of a merge that Git has stopped in.
pub struct PendingMerge {
    /// The base, ours and theirs.
    pub sides: [Version; 3],
    /// What the files should hold if ours is kept in every open conflict. Those resolved by hand are as on disk.
    pub result: Version,
    /// The conflicts that are still open.
    pub conflicts: Vec<Conflict>,
    /// The conflicts in files that have been resolved by hand.
    pub resolved_conflicts: Vec<Conflict>,
    pub notes: Vec<String>,
    resolved_files: ResolvedFiles,
    on_disk: Version,
}

impl PendingMerge {
    /// Reads the sides out of Git and merges them. `on_disk` need have no images.
    pub fn new(unmerged: &Unmerged, level: &Level, places: &Places, on_disk: &Version) -> anyhow::Result<Self> {
        let sides = unmerged.sides(level, places, on_disk)?;
        let on_disk = &with_images_of_merge(on_disk, &sides, places);
        let Merged { result, conflicts, notes } = compare::merge(sides.each_ref(), &Strategy::default());
        let resolved_files =
            where_git_left_off(on_disk, &sides, &result, &conflicts, |file| unmerged.includes(places, file));
        let (resolved_conflicts, conflicts) =
            conflicts.into_iter().partition(|conflict| resolved_files.covers(conflict));
        let result = resolved_files.keep_in(result, on_disk, &sides);
        Ok(Self { sides, result, conflicts, resolved_conflicts, notes, resolved_files, on_disk: on_disk.clone() })
    }

    /// Whether an image's file does not hold yet what it should.
    pub fn changes_an_image(&self) -> bool {
        let differs = |path: &String| {
            self.result.images.get(path).is_some_and(|image| self.on_disk.images.get(path) != Some(image))
        };
        self.result.image_paths().iter().any(differs)
    }

    /// What the files should hold if theirs is taken in every open conflict.
    pub fn result_with_theirs(&self) -> Version {
        let merged = compare::merge(self.sides.each_ref(), &Strategy::Theirs);
        self.resolved_files.keep_in(merged.result, &self.on_disk, &self.sides)
    }
}
