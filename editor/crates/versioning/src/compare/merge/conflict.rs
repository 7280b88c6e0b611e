//! What a merge has to tell the designer: its conflicts, and notes on what it resolved by itself.

use std::fmt;

use engine_map::{EditError, ObjectId, Uid};

use crate::compare::{Figure, Subject};

/// Something that both sides changed in ways that cannot both hold.
#[derive(Clone, Debug)]
pub struct Conflict {
    pub subject: Subject,
    pub title: String,
    /// What we did, and what they did.
    pub sides: [String; 2],
    /// Where in the world to show ours and theirs, or the two zones that do not fit.
    pub figures: [Option<Figure>; 2],
    /// The object's id in our version.
    pub object: Option<ObjectId>,
}

impl Conflict {
    pub fn new(subject: Subject, title: impl Into<String>, sides: [impl Into<String>; 2]) -> Self {
        Self { subject, title: title.into(), sides: sides.map(Into::into), figures: [None, None], object: None }
    }

    /// The same conflict, with both sides shown at one figure.
    pub(super) fn shown_at(self, figure: Option<Figure>) -> Self {
        Self { figures: [figure.clone(), figure], ..self }
    }

    /// Whether the result has both sides' work, which does not fit together. There is then no side to choose.
    pub fn keeps_both(&self) -> bool {
        matches!(self.subject, Subject::Fit(..))
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [ours, theirs] = &self.sides;
        write!(out, "{}\n  ours:   {ours}\n  theirs: {theirs}", self.title)
    }
}

/// Something that a merge resolved without asking, and that the designer should know.
#[derive(Debug, thiserror::Error)]
pub enum MergeNote {
    #[error("both sides have a zone {old}, so theirs is now zone {new}")]
    ZoneRenumbered { old: u32, new: u32 },
    #[error("both sides gave a new type the code {old}, so their `{name}` now has {new}")]
    TypeCodeChanged { name: String, old: i64, new: i64 },
    #[error("some objects keep the former name or model of their type: {0}")]
    TypeChangeNotApplied(EditError),
    #[error("some objects keep the former name of their layer: {0}")]
    LayerNotRenamed(EditError),
    #[error("a group whose pivot one side has set may have shifted: {0}")]
    PivotNotSet(EditError),
    #[error("some instances are not up to date with their merged prefab: {0}")]
    InstancesNotUpdated(EditError),
    #[error("what the shapes generate may be out of date, which `check --fix` puts right: {0}")]
    ShapesNotRegenerated(EditError),
    #[error("both sides gave a new object the id {old}, so theirs now has {new}")]
    IdChanged { old: Uid, new: Uid },
    #[error("both sides gave a new object the same id, and theirs could not be given another: {0}")]
    IdNotChanged(EditError),
    #[error("{property} of {object} was removed, since what it referred to is gone")]
    ReferenceRemoved { property: String, object: String },
}
