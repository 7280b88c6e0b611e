//! Undo and redo, which take back only the user's own edits.
//!
//! Ordinarily each step's swap fits the level, and is simply applied. After an external change, an older step is
//! **rebased** instead: merged from the level that it was made for, onto the level as it is now.

use editor_edit::commands::Swap;
use editor_versioning::compare::{self, Strategy, Subject, Version};
use engine_base::progress;
use engine_level::Level;
use engine_level::scene::Scene;

use super::Document;
use super::delta::Delta;
use super::prepared_edit::scene_after;

/// Going through steps that change more bytes than this takes more than a frame or two.
const MOST_QUICK_BYTES: usize = 4 << 20;

/// The first thing that an undo or a redo left as somebody else has it.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum UndoWarning {
    #[error("Somebody else's change stays: {title}")]
    Conflict { title: String },
    #[error("Somebody else's change stays: theirs was taken in a conflict, and saved")]
    TheirsWasSaved,
}

/// An undo or a redo. It fits only the state of the document that it was prepared on.
pub struct PreparedUndo {
    done: usize,
    scene: Scene,
    rebased: Option<Rebased>,
}

/// Steps of the history, made to fit the level as it is now.
struct Rebased {
    swaps: Vec<Swap>,
    /// The level that the step after these fits.
    beyond: Level,
    warning: Option<UndoWarning>,
}

/// One step on the way to another place in the history.
struct Step {
    swap: Swap,
    /// The level that the swap fits, if that is not the one that the step before it leaves.
    fits: Option<Level>,
    /// The step took theirs in a conflict that has been saved, so undoing it would erase their work unasked.
    is_theirs: bool,
}

impl Document {
    pub fn undo(&mut self) -> Option<UndoWarning> {
        self.go_to(self.steps_done().saturating_sub(1))
    }

    pub fn redo(&mut self) -> Option<UndoWarning> {
        self.go_to(self.steps_done() + 1)
    }

    pub(crate) fn steps_done(&self) -> usize {
        self.history.progress().0
    }

    /// Undoes or redoes until so many steps are done.
    pub fn go_to(&mut self, done: usize) -> Option<UndoWarning> {
        let rebased = self.steps_to_rebase(done).and_then(|steps| rebase(self.level_with_images(), steps));
        self.go_to_rebased(done, rebased)
    }

    /// Gives the work of having so many steps done, for any thread to run. `None` if going there is quick anyway.
    pub fn prepare_going_to(&self, done: usize) -> Option<impl FnOnce() -> PreparedUndo + Send + use<>> {
        let stale_steps = self.steps_to_rebase(done);
        if stale_steps.is_none() && self.history.changed_bytes_to(done) <= MOST_QUICK_BYTES {
            return None;
        }
        let to_rebase = stale_steps.map(|steps| (self.level_with_images(), steps));
        let level = self.level.clone();
        let mut scene = self.scene.clone();
        let mut swaps = self.history.swaps_to(done);
        Some(move || {
            let rebased = to_rebase.and_then(|(level, steps)| rebase(level, steps));
            if let Some(rebased) = &rebased {
                swaps = rebased.swaps.clone();
            }
            // A cancelled job's outcome is dropped, so its scene need not be right.
            if progress::check_cancelled().is_ok() {
                scene = scene_after(level, scene, swaps);
            }
            PreparedUndo { done, scene, rebased }
        })
    }

    pub(crate) fn go_to_prepared(&mut self, prepared: PreparedUndo) -> Option<UndoWarning> {
        self.scene = prepared.scene;
        self.go_to_rebased(prepared.done, prepared.rebased)
    }

    fn go_to_rebased(&mut self, done: usize, rebased: Option<Rebased>) -> Option<UndoWarning> {
        let mut warning = None;
        if let Some(rebased) = rebased {
            self.history.rebase(done, rebased.swaps, &rebased.beyond);
            warning = rebased.warning;
        }
        self.preview = None;
        let context = self.history.go_to(&mut self.level, done);
        self.after_step(context);
        warning
    }

    /// The steps on the way to having so many done. `None` if every one of them can be applied as it is.
    fn steps_to_rebase(&self, done: usize) -> Option<Vec<Step>> {
        let is_undoing = done < self.steps_done();
        let staleness = self.history.staleness_to(done, |[before, after]| {
            is_undoing && after.conflicts.took_theirs_for_good(&before.conflicts, &self.merges)
        });
        if staleness.iter().all(|(fits, is_theirs)| fits.is_none() && !is_theirs) {
            return None;
        }
        let mut steps = Vec::new();
        for (swap, (fits, is_theirs)) in self.history.swaps_to(done).into_iter().zip(staleness) {
            steps.push(Step { swap, fits, is_theirs });
        }
        Some(steps)
    }
}

/// Makes steps fit a level. `None` if none of them needs it.
fn rebase(mut level: Level, steps: Vec<Step>) -> Option<Rebased> {
    let mut swaps = Vec::new();
    let mut beyond = None;
    let mut warning = None;
    for Step { mut swap, fits, is_theirs } in steps {
        let mut made_for = fits.or(beyond.take());
        if made_for.is_none() && is_theirs {
            made_for = Some(level.clone());
        }
        if let Some(mut old_level) = made_for {
            let before_step = Version::of(&old_level);
            swap.apply(&mut old_level);
            let now = Version::of(&level);
            let (wanted, obstacle) = if is_theirs {
                (now.clone(), Some(UndoWarning::TheirsWasSaved))
            } else {
                carry_over(&before_step, &Version::of(&old_level), &now)
            };
            swap = Delta::between(&now, &wanted).into_swap(&level);
            beyond = Some(old_level);
            warning = warning.or(obstacle);
        }
        swaps.push(swap.clone());
        swap.apply(&mut level);
    }
    Some(Rebased { swaps, beyond: beyond?, warning })
}

/// Makes in `onto` the change that leads from one version to another, and warns of the first part that it could not.
fn carry_over(from: &Version, to: &Version, onto: &Version) -> (Version, Option<UndoWarning>) {
    let merged = compare::merge([from, onto, to], &Strategy::default());
    let in_image = merged.conflicts.iter().find(|conflict| matches!(conflict.subject, Subject::Image(_)));
    let conflict = in_image.or(merged.conflicts.first());
    let warning = conflict.map(|conflict| UndoWarning::Conflict { title: conflict.title.clone() });
    // Taking back only the pixels around somebody else's stroke would leave that on a pillar.
    let version = if in_image.is_some() { onto.clone() } else { merged.result };
    (version, warning)
}
