//! Which commands take long enough to be worked out away from the window.

use super::{Command, LandEdit};
use crate::wording::counted;

/// So many can be edited within a frame or two.
pub const FEW_OBJECTS: usize = 2000;

impl Command {
    /// Whether it is sure to take no time to speak of. A stroke is, since its previews have done the work.
    pub fn is_slight(&self) -> bool {
        match self {
            Self::Add(_) | Self::Land(LandEdit::Stroke(_)) => true,
            Self::Set(changes) => changes.len() <= FEW_OBJECTS,
            Self::Arrange(targets, _)
            | Self::Duplicate(targets, _)
            | Self::Remove(targets)
            | Self::Rehome(targets)
            | Self::Replace { targets, .. }
            | Self::Reorder { targets, .. } => targets.len() <= FEW_OBJECTS,
            Self::Paste { fragment, .. } => fragment.objects().len() <= FEW_OBJECTS,
            _ => false,
        }
    }

    /// What to call it while it is being worked out.
    pub fn activity(&self) -> String {
        let (verb, count) = match self {
            Self::Set(changes) => ("Changing", changes.len()),
            Self::Arrange(targets, _) | Self::Rehome(targets) | Self::Reorder { targets, .. } => {
                ("Moving", targets.len())
            }
            Self::Duplicate(targets, _) => ("Duplicating", targets.len()),
            Self::Replace { targets, .. } => ("Replacing", targets.len()),
            Self::Remove(targets) => ("Deleting", targets.len()),
            Self::Paste { .. } => return "Pasting".to_owned(),
            Self::Scatter(_) => return "Scattering".to_owned(),
            Self::Land(_) => return "Changing the land".to_owned(),
            _ => return "Changing the map".to_owned(),
        };
        format!("{verb} {}", counted(count, "object"))
    }
}
