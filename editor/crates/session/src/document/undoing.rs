//! Undo and redo, which take back only the designer's own edits.
//!
//! Ordinarily each step's swap fits the level, and is simply applied. Once somebody else's change has been taken in,
//! an older step is merged instead: from the level that it was made for, onto the level as it is now.

use editor_edit::commands::Swap;
use editor_versioning::compare::{self, Subject, Version, Wish};
use engine_base::progress;
use engine_level::Level;
use engine_level::scene::Scene;

use super::Document;
use super::rehearsal::scene_after;
use super::rewrite::Rewrite;

/// Going through steps that change more bytes than this takes more than a frame or two.
const SLIGHT_REACH: usize = 4 << 20;

/// An undo or a redo that is ready for the state of the document that it was prepared on.
pub struct PreparedUndo {
    done: usize,
    scene: Scene,
    rebased: Option<Rebased>,
}

struct Rebased {
    swaps: Vec<Swap>,
    /// The level that the step after these fits.
    beyond: Level,
    /// The first thing that stays as somebody else has it.
    kept: Option<String>,
}

/// One step on the way.
struct Step {
    swap: Swap,
    /// The level that the swap fits, if that is not the one that the step before it leaves.
    fits: Option<Level>,
    /// It took theirs in a conflict that has been saved, so undoing it would erase their work unasked.
    is_theirs: bool,
}

impl Document {
    pub fn undo(&mut self) -> Option<String> {
        self.go_to(self.history.progress().0.saturating_sub(1))
    }

    pub fn redo(&mut self) -> Option<String> {
        self.go_to(self.history.progress().0 + 1)
    }

    /// Undoes or redoes until so many steps are done. Gives a warning if somebody else's work kept some of that back.
    pub fn go_to(&mut self, done: usize) -> Option<String> {
        let rebased = self.steps_to_rebase(done).and_then(|steps| rebase(self.level_with_images(), steps));
        self.go_to_rebased(done, rebased)
    }

    /// Works out, on any thread, how to have so many steps done. `None` if going there is quick anyway.
    pub fn prepare_going_to(&self, done: usize) -> Option<impl FnOnce() -> PreparedUndo + Send + use<>> {
        let stale = self.steps_to_rebase(done);
        if stale.is_none() && self.history.reach_to(done) <= SLIGHT_REACH {
            return None;
        }
        let stale = stale.map(|steps| (self.level_with_images(), steps));
        let (level, scene, swaps) = (self.level.clone(), self.scene.clone(), self.history.swaps_to(done));
        Some(move || {
            let rebased = stale.and_then(|(level, steps)| rebase(level, steps));
            let swaps = rebased.as_ref().map_or(swaps, |rebased| rebased.swaps.clone());
            // A cancelled job's outcome is dropped, so its scene need not be right.
            let scene = if progress::go_on().is_ok() { scene_after(level, scene, swaps) } else { scene };
            PreparedUndo { done, scene, rebased }
        })
    }

    pub fn go_to_prepared(&mut self, PreparedUndo { done, scene, rebased }: PreparedUndo) -> Option<String> {
        self.scene = scene;
        self.go_to_rebased(done, rebased)
    }

    fn go_to_rebased(&mut self, done: usize, rebased: Option<Rebased>) -> Option<String> {
        let mut warning = None;
        if let Some(Rebased { swaps, beyond, kept }) = rebased {
            self.history.rebase(done, swaps, &beyond);
            warning = kept.map(|title| format!("Somebody else's change stays: {title}"));
        }
        self.preview = None;
        let step = self.history.go_to(&mut self.level, done);
        self.after_step(step);
        warning
    }

    /// `None` if every swap on the way there can be applied as it is.
    fn steps_to_rebase(&self, done: usize) -> Option<Vec<Step>> {
        let is_undoing = done < self.history.progress().0;
        let steps = self.history.staleness_to(done, |[before, after]| {
            is_undoing && after.standing.took_theirs_for_good(&before.standing, &self.disputes)
        });
        if steps.iter().all(|(fits, is_theirs)| fits.is_none() && !is_theirs) {
            return None;
        }
        let step = |(swap, (fits, is_theirs))| Step { swap, fits, is_theirs };
        Some(self.history.swaps_to(done).into_iter().zip(steps).map(step).collect())
    }

    /// The level with the pixels of all its images, so that it stays as it is when their files change.
    pub(super) fn level_with_images(&self) -> Level {
        let mut level = self.level.clone();
        level.images = self.current_version().images;
        level
    }
}

/// `None` if none of the steps needs it.
fn rebase(mut level: Level, steps: Vec<Step>) -> Option<Rebased> {
    let (mut swaps, mut beyond, mut kept) = (Vec::new(), None, None);
    for Step { mut swap, fits, is_theirs } in steps {
        if let Some(mut old) = fits.or(beyond.take()).or_else(|| is_theirs.then(|| level.clone())) {
            let (before, now) = (Version::of(&old), Version::of(&level));
            swap.apply(&mut old);
            let (wanted, obstacle) = match is_theirs {
                true => (now.clone(), Some("theirs was taken in a conflict, and saved".to_owned())),
                false => carried_over([&before, &Version::of(&old)], &now),
            };
            swap = Rewrite::new(&now, &wanted).into_swap(&level);
            beyond = Some(old);
            kept = kept.or(obstacle);
        }
        swaps.push(swap.clone());
        swap.apply(&mut level);
    }
    Some(Rebased { swaps, beyond: beyond?, kept })
}

/// `onto` with the change between two versions, and the first thing that it could not be made to.
fn carried_over([from, to]: [&Version; 2], onto: &Version) -> (Version, Option<String>) {
    let merged = compare::merge([from, onto, to], &Wish::default());
    // Taking back only the pixels around somebody else's stroke would leave that on a pillar.
    match merged.conflicts.iter().find(|conflict| matches!(conflict.subject, Subject::Image(_))) {
        Some(conflict) => (onto.clone(), Some(conflict.title.clone())),
        None => (merged.result, merged.conflicts.first().map(|conflict| conflict.title.clone())),
    }
}
