//! Edits as values that the rest of the editor can hold, compare and plan.

use std::any::Any;
use std::collections::HashSet;
use std::fmt::Debug;
use std::sync::Arc;

use engine_level::Level;
use engine_map::syntax::splice::Splice;
use engine_map::{Change, Declaration, EditError, Name, ObjectId, ZoneId};

use super::batch::Batch;
use super::displaced::Displaced;
use super::edit::{AnyEdit, Edit, Planner, Precision, Progress, Remedy};
use super::fragment::{Fragment, Landing};
use super::groups::{Destination, Within};
use super::land::LandEdit;
use super::motion::Motion;
use super::objects::add::NewObject;
use super::objects::arrange::Arrange;
use super::objects::duplicate::Duplicate;
use super::objects::paste::Paste;
use super::objects::remove::Remove;
use super::objects::reorder::Reorder;
use super::objects::repeat::Repeat;
use super::objects::replace::Replace;
use super::objects::set::Set;
use super::scatter::Scatter;
use super::shapes;
use super::swap::Swap;
use super::text::SpliceText;
use super::types::TypeEdit;
use super::warning::Warning;
use super::zones::ZoneEdit;

/// Any edit, as plain data. A new kind of edit needs no variant here: [`Command::new`] takes any [`Edit`].
///
/// Each variant only names an [`Edit`], whose file says what it does.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Add(Box<NewObject>),
    Set(Vec<(ObjectId, Change)>),
    Arrange(Vec<ObjectId>, Motion),
    Duplicate(Vec<ObjectId>, Motion),
    Repeat { pairs: Vec<(ObjectId, ObjectId)>, count: usize },
    Paste { fragment: Arc<Fragment>, zone: ZoneId, landing: Option<Landing> },
    Replace { targets: Vec<ObjectId>, type_name: Name, model: Option<Declaration> },
    Reorder { targets: Vec<ObjectId>, after: ObjectId },
    Remove(Vec<ObjectId>),
    Text(Option<ZoneId>, Vec<Splice>),
    Types(TypeEdit),
    Zones(ZoneEdit),
    Land(LandEdit),
    Scatter(Box<Scatter>),
    Batch(String, Vec<Self>),
    Other(AnyEdit),
}

/// A command that is sure to apply.
pub struct Planned {
    /// The name of the step in the Edit menu, such as "Move 3 objects".
    pub label: String,
    pub swap: Swap,
    pub new_zone: Option<ZoneId>,
    pub displaced: Vec<Displaced>,
    pub added: Vec<ObjectId>,
    /// Each newest copy after the object that it follows, for a repeat to carry on from.
    pub pairs: Vec<(ObjectId, ObjectId)>,
    pub warnings: Vec<Warning>,
    pub offers: Vec<Offer>,
}

/// A warning, and the command that would put it right.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub warning: String,
    pub button: String,
    pub command: Command,
}

impl Command {
    /// Makes a command of any kind of edit.
    pub fn new(edit: impl Edit + Any + Clone + Debug + PartialEq + Send + Sync) -> Self {
        Self::Other(AnyEdit::new(edit))
    }

    /// Makes one step of several commands. Alike ones are joined, so that it stays quick for thousands.
    pub fn batch(label: String, commands: impl IntoIterator<Item = Self>) -> Self {
        let mut joined: Vec<Self> = Vec::new();
        // A draft takes one change for each object, so a second must go into a later command.
        let mut set_by_last = HashSet::new();
        for mut command in commands {
            // Several problems can have one fix.
            if matches!(command, Self::Zones(_) | Self::Types(_)) && joined.contains(&command) {
                continue;
            }
            let set = if matches!(command, Self::Set(_)) { command.targets() } else { Vec::new() };
            let sets_again = set.iter().any(|id| set_by_last.contains(id));
            if sets_again || !joined.last_mut().is_some_and(|last| last.absorb(&mut command)) {
                joined.push(command);
                set_by_last.clear();
            }
            set_by_last.extend(set);
        }
        Self::Batch(label, joined)
    }

    /// Works out all that the command changes, or refuses it. The level is not touched.
    pub fn plan(&self, level: &Level) -> Result<Planned, EditError> {
        self.plan_further(level, &mut None, Precision::Exact)
    }

    /// Plans the command, carrying on from the progress of an earlier plan on this same level where it can.
    pub fn plan_further(
        &self,
        level: &Level,
        progress: &mut Option<Progress>,
        precision: Precision,
    ) -> Result<Planned, EditError> {
        let mut planner = Planner::new(level, precision);
        planner.progress = progress.take();
        planner.finish_step = shapes::finish;
        let label = self.edit().plan(&mut planner);
        *progress = planner.progress.take();
        let label = label?;
        let (swap, outcome) = shapes::finish(planner)?;
        Ok(Planned {
            label,
            swap,
            new_zone: outcome.new_zone,
            displaced: outcome.displaced,
            added: outcome.added,
            pairs: outcome.pairs,
            warnings: outcome.warnings,
            offers: outcome.remedies.into_iter().map(Offer::of).collect(),
        })
    }

    /// See [`Edit::is_slight`].
    pub fn is_slight(&self) -> bool {
        self.edit().is_slight()
    }

    /// See [`Edit::activity`].
    pub fn activity(&self) -> String {
        self.edit().activity()
    }

    /// See [`Edit::counts_on_text`].
    pub fn counts_on_text(&self) -> bool {
        self.edit().counts_on_text()
    }

    /// See [`Edit::targets`].
    pub fn targets(&self) -> Vec<ObjectId> {
        self.edit().targets()
    }

    /// The same command, with whatever it places going to a destination.
    pub fn within(self, destination: Destination) -> Self {
        if destination == Destination::default() || !self.edit().places_objects() {
            return self;
        }
        Self::new(Within { edit: Nested(self), destination })
    }

    fn edit(&self) -> Box<dyn Edit + '_> {
        match self {
            Self::Add(new) => Box::new(&**new),
            Self::Set(changes) => Box::new(Set { changes }),
            Self::Arrange(targets, motion) => Box::new(Arrange { targets, motion: *motion }),
            Self::Duplicate(targets, motion) => Box::new(Duplicate { targets, motion: *motion }),
            Self::Repeat { pairs, count } => Box::new(Repeat { pairs, count: *count }),
            Self::Paste { fragment, zone, landing } => Box::new(Paste { fragment, zone: *zone, landing: *landing }),
            Self::Replace { targets, type_name, model } => {
                Box::new(Replace { targets, type_name, model: model.as_ref() })
            }
            Self::Reorder { targets, after } => Box::new(Reorder { targets, after: *after }),
            Self::Remove(targets) => Box::new(Remove { targets }),
            Self::Text(zone, splices) => Box::new(SpliceText { zone: *zone, splices }),
            Self::Types(edit) => Box::new(edit),
            Self::Zones(edit) => Box::new(edit),
            Self::Land(edit) => Box::new(edit),
            Self::Scatter(scatter) => Box::new(&**scatter),
            Self::Batch(label, commands) => Box::new(Batch { label, edits: commands.iter().map(Self::edit).collect() }),
            Self::Other(edit) => Box::new(edit.get()),
        }
    }

    /// Takes over the work of the next command of a batch, if it can, and says whether it did.
    fn absorb(&mut self, next: &mut Self) -> bool {
        match (self, next) {
            (Self::Set(all), Self::Set(more)) => all.append(more),
            (Self::Remove(all), Self::Remove(more))
            | (Self::Arrange(all, Motion::DropToGround), Self::Arrange(more, Motion::DropToGround)) => all.append(more),
            (Self::Text(zone, all), Self::Text(next_zone, more)) if zone == next_zone => all.append(more),
            (Self::Other(edit), Self::Other(next)) => return edit.absorb(next),
            _ => return false,
        }
        true
    }
}

/// A command as the edit inside another.
#[derive(Clone, Debug, PartialEq)]
struct Nested(Command);

impl Edit for Nested {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        self.0.edit().plan(planner)
    }

    fn is_slight(&self) -> bool {
        self.0.is_slight()
    }

    fn activity(&self) -> String {
        self.0.activity()
    }

    fn targets(&self) -> Vec<ObjectId> {
        self.0.targets()
    }
}

impl Offer {
    fn of(remedy: Remedy) -> Self {
        Self { warning: remedy.warning.to_string(), button: remedy.button, command: Command::Other(remedy.edit) }
    }
}

impl Displaced {
    /// Returns a free type name, and the command that gives it to the objects along with their own model.
    pub fn as_new_type(&self, level: &Level) -> (Name, Command) {
        let name = self.free_type_name(level);
        let model = Some(Declaration { name: name.clone(), ..self.model.clone() });
        (name.clone(), Command::Replace { targets: self.objects.clone(), type_name: name, model })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A kind of edit that [`Command`] has no variant for.
    #[derive(Clone, Debug, PartialEq)]
    struct Count(usize);

    impl Edit for Count {
        fn plan(&self, _: &mut Planner<'_>) -> Result<String, EditError> {
            Ok("Count".to_owned())
        }

        fn activity(&self) -> String {
            format!("Counting to {}", self.0)
        }

        fn absorb(&mut self, next: &Self) -> bool {
            self.0 += next.0;
            true
        }
    }

    #[test]
    fn any_edit_is_a_command_that_compares_and_joins_by_its_own_type() {
        let count = |number| Command::new(Count(number));
        let other = Command::new(ZoneEdit::AddFirst);
        assert_eq!(count(2).activity(), "Counting to 2");
        assert_ne!(count(1), count(2));
        assert_ne!(count(1), other);
        let batch = Command::batch("All".to_owned(), [count(1), count(2), other.clone(), count(4)]);
        assert_eq!(batch, Command::Batch("All".to_owned(), vec![count(3), other, count(4)]));
    }
}
