//! Keeps what shapes generate out of a merge.
//!
//! All three versions are **lifted**: their generated objects are taken out, and their ground becomes that beneath the
//! shapes. What is left is all somebody's own work, and merges as usual. The merged shapes then generate anew.

use std::collections::BTreeSet;

use editor_edit::commands::edit_map;
use editor_edit::commands::shapes::{Files, Regeneration, has_shapes, images_under_shapes, is_as_made};
use engine_base::path_spelling::folded_path;
use engine_level::prelude::*;
use engine_map::{EditError, Map, Object};

use super::conflict::MergeNote;
use super::resolver::ConflictResolver;
use super::riders::{self, riders};
use super::shape_edits::{release_contested, unite_omissions};
use super::shape_numbering::choose_between_numberings;
use super::sides::{BASE, OURS, THEIRS};
use super::undisturbed::{LaidAndLifted, restored};
use crate::compare::{Version, add_images_by_stamp};

/// The versions of a merge without what their shapes have generated.
pub struct Lifted {
    pub versions: [Version; 3],
    /// The versions as they came, with the images under their shapes. `None` if nothing can be generated for want of some
    /// image.
    finished: Option<[Version; 3]>,
    /// The plain paths of the images that the caller had loaded.
    given: BTreeSet<String>,
}

impl Lifted {
    /// `None` if no version has a shape.
    pub fn of(versions: [&Version; 3], resolver: &ConflictResolver<'_>) -> Option<Self> {
        if !versions.iter().any(|version| has_shapes(&version.map)) {
            return None;
        }
        let given =
            versions.iter().flat_map(|version| version.images.all()).map(|(path, _)| folded_path(path)).collect();
        let mut versions = versions.map(Version::clone);
        let finished = with_images_under_shapes(&versions);
        let error = match lift(&finished, resolver) {
            Ok(versions) => return Some(Self { versions, finished: Some(finished), given }),
            Err(error) => error,
        };
        // Our generated objects then count as our own additions, which nothing can conflict with.
        resolver.note(MergeNote::ShapesNotRegenerated(error));
        let stripped = [BASE, THEIRS].into_iter().try_for_each(|side| remove_generated(&mut versions[side]));
        stripped.and_then(|()| unite_omissions(&mut versions)).ok()?;
        Some(Self { versions, finished: None, given })
    }

    /// Lays the merged shapes on the merged ground.
    pub fn finish(&self, merged: &mut Version, files: Option<Files<'_>>, resolver: &ConflictResolver<'_>) {
        let Some(finished) = &self.finished else { return };
        let ours = &finished[OURS];
        let lifted = merged.map.clone();
        let moved = riders(&ours.map, &self.versions[OURS].map);
        let laid = regenerate(merged, Regeneration { files, like: Some(&ours.map), ..Regeneration::default() });
        let settled = laid.and_then(|()| {
            let sides =
                [OURS, THEIRS].map(|side| LaidAndLifted { laid: &finished[side], lifted: &self.versions[side].map });
            merged.map = restored(sides, LaidAndLifted { laid: merged, lifted: &lifted })?;
            let order = ours.read_project().rotation_order;
            let changes = riders::like(&ours.map, &merged.map, order, |old, _| moved.contains(&old));
            edit_map(&mut merged.map, |draft| draft.change(changes))
        });
        if let Err(error) = settled {
            resolver.note(MergeNote::ShapesNotRegenerated(error));
        }
        // An image that was only read for the shapes' sake is no part of the result.
        for (path, image) in ours.images.all() {
            if !self.given.contains(&folded_path(path)) && merged.images.get(path) == Some(image) {
                merged.images.replace(path, None);
            }
        }
    }
}

/// Has the shapes follow a change to a version, such as a revert. If they cannot, `check` says that they are out of date.
/// Objects that come back are listed where the map that it is to be `like` has them.
pub fn follow(before: &Version, mut after: Version, like: &Map) -> Version {
    if (has_shapes(&before.map) || has_shapes(&after.map))
        && let (Some(since), Some(mut level)) = (before.as_level(), after.as_level())
        && (Regeneration { since: Some(&since), like: Some(like), ..Regeneration::default() }).run(&mut level).is_ok()
    {
        after.map = level.map;
        after.images = level.images;
    }
    after
}

/// The plain paths of the images that the shapes of any of some versions lie on.
pub fn images_under_any_shape(versions: &[Version]) -> BTreeSet<String> {
    let levels = versions.iter().filter(|version| has_shapes(&version.map)).filter_map(Version::as_level);
    levels.flat_map(|level| images_under_shapes(&level)).collect()
}

fn with_images_under_shapes(versions: &[Version; 3]) -> [Version; 3] {
    let mut loaded = versions.clone();
    add_images_by_stamp(&mut loaded, &images_under_any_shape(versions), |side, path| {
        let version = &versions[side];
        version.assets.as_ref().filter(|_| version.unreadable_image(path).is_none())?.lim_tex(path).ok()
    });
    loaded
}

/// Takes off all that the shapes have generated, and settles what would not merge as text.
fn lift(finished: &[Version; 3], resolver: &ConflictResolver<'_>) -> Result<[Version; 3], EditError> {
    let mut versions = finished.clone();
    release_contested(&mut versions)?;
    for version in &mut versions {
        regenerate(version, Regeneration { is_lifting: true, ..Regeneration::default() })?;
    }
    settle_riders(finished, &mut versions)?;
    choose_between_numberings(&mut versions, resolver)?;
    unite_omissions(&mut versions)?;
    Ok(versions)
}

fn regenerate(version: &mut Version, regeneration: Regeneration<'_>) -> Result<(), EditError> {
    let mut level = version.as_level().ok_or_else(|| EditError::new("the map's files are not at hand"))?;
    // The file under the root may be another version's.
    let is_lacking = |path: &String| version.images.get(path).is_none();
    if regeneration.is_lifting
        && let Some(path) = images_under_shapes(&level).into_iter().find(is_lacking)
    {
        return Err(EditError::new(format!("{path} is not at hand in every version")));
    }
    regeneration.run(&mut level)?;
    version.map = level.map;
    version.images = level.images;
    Ok(())
}

/// Gives each side's riders the base's transforms, where nobody has moved them.
fn settle_riders(finished: &[Version; 3], lifted: &mut [Version; 3]) -> Result<(), EditError> {
    let moved = [BASE, OURS, THEIRS].map(|side| riders(&finished[side].map, &lifted[side].map));
    let order = finished[OURS].read_project().rotation_order;
    for side in [OURS, THEIRS].into_iter().filter(|side| !moved[BASE].is_empty() || !moved[*side].is_empty()) {
        let is_rider = |old, new| moved[BASE].contains(&old) || moved[side].contains(&new);
        let changes = riders::like(&lifted[BASE].map, &lifted[side].map, order, is_rider);
        edit_map(&mut lifted[side].map, |draft| draft.change(changes))?;
    }
    Ok(())
}

fn remove_generated(version: &mut Version) -> Result<(), EditError> {
    let map = &version.map;
    let project = version.read_project();
    let generated = &map.relations().generated;
    let mut roots = map.objects(generated.keys().flat_map(|uid| generated.get(uid)));
    roots.retain(|object| is_as_made(&project, object));
    let ids: Vec<_> = map.with_descendants(roots).iter().map(Object::id).collect();
    edit_map(&mut version.map, |draft| draft.remove(&ids))
}
