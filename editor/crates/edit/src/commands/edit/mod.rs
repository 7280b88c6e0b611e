//! The trait that every kind of edit implements, and the planner that it fills in.

mod any_edit;

use std::any::Any;
use std::error::Error;
use std::fmt::Debug;
use std::sync::Arc;

use engine_assets::Raster;
use engine_level::Level;
use engine_level::prefabs::Prefabs;
use engine_level::prelude::*;
use engine_map::{Draft, EditError, ObjectId, ZoneId};

use super::displaced::Displaced;
use super::relations::ids::IdSource;
use super::settle::{Settling, settle};
use super::stamps::restamp;
use super::survey::Survey;
use super::swap::Swap;
use super::warning::Warning;

pub use any_edit::AnyEdit;

/// One kind of change to a level. Only [`plan`](Self::plan) is required.
pub trait Edit {
    /// Drafts the change, and returns its label for the history, such as "Move 3 objects". An error refuses the edit.
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError>;

    /// Whether planning is sure to be quick enough for the window's thread. Any other edit runs as a job.
    fn is_slight(&self) -> bool {
        false
    }

    /// The title of the job that plans it.
    fn activity(&self) -> String {
        "Changing the map".to_owned()
    }

    /// The objects whose own text it would change. The edit is refused if one of them is locked.
    fn targets(&self) -> Vec<ObjectId> {
        Vec::new()
    }

    /// Whether it names places in the text, which any other edit may move.
    fn counts_on_text(&self) -> bool {
        false
    }

    /// Whether it sees earlier edits through the draft alone, so that a batch can plan a run of them in one draft.
    fn can_share_draft(&self) -> bool {
        false
    }

    /// Whether it makes objects out of nothing in the map, which then go to the open group and the current layer.
    fn places_objects(&self) -> bool {
        false
    }

    /// Takes over the work of the next edit of a batch, if it can, and says whether it did.
    fn absorb(&mut self, _next: &Self) -> bool
    where
        Self: Sized,
    {
        false
    }
}

impl<E: Edit + ?Sized> Edit for &E {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        E::plan(self, planner)
    }

    fn is_slight(&self) -> bool {
        E::is_slight(self)
    }

    fn activity(&self) -> String {
        E::activity(self)
    }

    fn targets(&self) -> Vec<ObjectId> {
        E::targets(self)
    }

    fn counts_on_text(&self) -> bool {
        E::counts_on_text(self)
    }

    fn can_share_draft(&self) -> bool {
        E::can_share_draft(self)
    }

    fn places_objects(&self) -> bool {
        E::places_objects(self)
    }
}

/// How exactly an edit is planned.
#[derive(Clone, Copy, PartialEq)]
pub enum Precision {
    /// Well enough for a preview. A stroke follows up only the edges and objects near its newest points.
    Preview,
    Exact,
}

/// The work that an edit has done for one preview, kept so that the next preview need not start again.
pub struct Progress(Box<dyn Any + Send>);

/// What an edit means to the level's shapes.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Intention {
    /// A designer wants each object that it touches to be just so.
    #[default]
    ByHand,
    /// It touches many objects, and means none of them in particular, as a scatter or a renaming does.
    InBulk,
    /// All that shapes generate is to be made again.
    Remake,
    /// The shapes have followed it already, or it is typed text, which is taken as it is.
    Finished,
}

/// A warning, with the edit that would put it right and the text of the button that makes that edit.
pub(super) struct Remedy {
    pub warning: Warning,
    pub button: String,
    pub edit: AnyEdit,
}

/// What an edit reports besides its changes to the level.
#[derive(Default)]
pub struct Outcome {
    /// The zone that becomes the current one.
    pub new_zone: Option<ZoneId>,
    /// The objects that become the selection. Most are new.
    pub added: Vec<ObjectId>,
    /// Each newest copy after the object that it follows, for a repeat to carry on from.
    pub pairs: Vec<(ObjectId, ObjectId)>,
    pub(super) intention: Intention,
    pub(super) displaced: Vec<Displaced>,
    pub(super) warnings: Vec<Warning>,
    pub(super) remedies: Vec<Remedy>,
}

type FinishStep = fn(Planner<'_>) -> Result<(Swap, Outcome), EditError>;

/// What an edit reads, and where it writes its changes.
pub struct Planner<'a> {
    /// The level before the edit.
    pub level: &'a Level,
    /// Answers questions about the ground of that level.
    pub survey: Survey<'a>,
    /// A private copy of the map, to change.
    pub draft: Draft<'a>,
    /// The new bytes of `project.toml`, if they change.
    pub project: Option<Vec<u8>>,
    /// New and changed terrain images, by path.
    pub images: Vec<(String, Arc<Raster>)>,
    /// The project's prefabs, with the edit's changes.
    pub prefabs: Prefabs,
    pub ids: IdSource<'a>,
    /// Whether the edit leaves every group and instance as it should be, so that nothing is carried or is an override.
    pub follows_prefabs: bool,
    /// Whether the edit leaves every reference as it should be too, so that nothing follows from it.
    pub(super) is_settled: bool,
    pub outcome: Outcome,
    pub precision: Precision,
    pub(super) progress: Option<Progress>,
    /// The level that a batch has made step by step. It stands in for the draft, the project and the images.
    pub(super) result: Option<Level>,
    /// How each of those steps is finished. A command has the shapes follow it, which no edit needs to know of.
    pub(super) finish_step: FinishStep,
    has_warned_of_sizes: bool,
}

impl<'a> Planner<'a> {
    pub(super) fn new(level: &'a Level, precision: Precision) -> Self {
        Self {
            level,
            survey: Survey::new(level),
            draft: level.draft(),
            project: None,
            images: Vec::new(),
            prefabs: level.prefabs.clone(),
            ids: IdSource::new(level),
            follows_prefabs: false,
            is_settled: false,
            outcome: Outcome::default(),
            precision,
            progress: None,
            result: None,
            finish_step: |planner| planner.finish(),
            has_warned_of_sizes: false,
        }
    }

    /// Tells the designer something about the edit.
    pub fn warn(&mut self, warning: impl Error + Send + Sync + 'static) {
        self.outcome.warnings.push(Warning::new(warning));
    }

    /// Warns, and offers a button that makes another edit.
    pub fn offer(
        &mut self,
        warning: impl Error + Send + Sync + 'static,
        button: &str,
        edit: impl Edit + Any + Clone + Debug + PartialEq + Send + Sync,
    ) {
        let remedy = Remedy { warning: Warning::new(warning), button: button.to_owned(), edit: AnyEdit::new(edit) };
        self.outcome.remedies.push(remedy);
    }

    /// Takes what the last preview on this level kept, if that is a `T`.
    pub fn take_progress<T: Any>(&mut self) -> Option<T> {
        let Progress(kept) = self.progress.take()?;
        kept.downcast().ok().map(|kept| *kept)
    }

    /// Keeps some work for the next preview, or for the final plan.
    pub fn keep_progress(&mut self, work: impl Any + Send) {
        self.progress = Some(Progress(Box::new(work)));
    }

    /// Warns once if the survey has had to do without the size of a zone. Finishing the plan does this at the latest.
    pub(super) fn warn_of_unknown_sizes(&mut self) {
        if !self.has_warned_of_sizes
            && let Some(warning) = self.survey.warning()
        {
            self.has_warned_of_sizes = true;
            self.warn(warning);
        }
    }

    /// Turns what has been drafted into a swap. The draft may still refuse it.
    pub(super) fn finish(mut self) -> Result<(Swap, Outcome), EditError> {
        if self.result.is_some() || self.draft.is_verbatim() {
            self.outcome.intention = Intention::Finished;
        } else if self.outcome.intention == Intention::ByHand && (self.follows_prefabs || self.project.is_some()) {
            self.outcome.intention = Intention::InBulk;
        }
        if let Some(result) = &self.result {
            return Ok((Swap::between(self.level, result), self.outcome));
        }
        let settling = match self.precision {
            _ if self.follows_prefabs => Settling::References,
            Precision::Preview => Settling::Members,
            Precision::Exact => Settling::All,
        };
        if !self.is_settled {
            let zone_at = |zone, point| self.survey.zone_at(zone, point);
            self.outcome.warnings.extend(settle(&mut self.draft, self.level, settling, &zone_at)?);
        }
        self.warn_of_unknown_sizes();
        if self.precision == Precision::Exact {
            restamp(&mut self.draft, self.level, &self.images)?;
        }
        self.outcome.displaced = Displaced::find(&self.draft, &self.level.map);
        let (patch, warnings) = self.draft.finish_with_typed_warnings()?;
        self.outcome.warnings.extend(warnings.into_iter().map(Warning::new));
        let swap = Swap::new(self.level, patch, self.project, self.images).with_prefabs(self.level, &self.prefabs);
        Ok((swap, self.outcome))
    }
}
