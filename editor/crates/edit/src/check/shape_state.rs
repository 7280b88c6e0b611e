//! What the checker remembers of the shapes. They are checked by generating again, on a copy of the level.
//!
//! That reads images and can take a second, so the window has it done on another thread. After a level that was found up
//! to date, only what can differ from that one is generated.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Instant;

use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Zone;

use super::problem::Problem;
use super::scopes::Shapes;
use crate::commands::shapes::{Regeneration, faulty_shapes, has_shapes, zone_has_shapes};

#[derive(Default)]
pub struct ShapeState {
    /// The level that was surveyed last.
    checked: Option<Level>,
    /// Whether that survey ended after the next edit, so that the problems are still those of an earlier level.
    was_overtaken: bool,
    is_up_to_date: bool,
    is_due: bool,
    /// Whether a zone with shapes has been seen. Until then, an edit need not visit every zone to look for one.
    may_have_shapes: bool,
    running: Option<(Level, Receiver<Shapes>)>,
    pub problems: Vec<Problem>,
}

fn is_same(left: &Level, right: &Level) -> bool {
    let [own, other] = [left, right].map(|level| level.map.zones());
    own.len() == other.len()
        && own.iter().zip(other).all(|(own, other)| Arc::ptr_eq(own, other))
        && Arc::ptr_eq(&left.project, &right.project)
        && left.images.is_same(&right.images)
        && left.prefabs.is_same(&right.prefabs)
}

fn survey(level: &Level, since: Option<&Level>) -> Shapes {
    // An image or a model that cannot be read is a problem of another rule.
    let stale = Regeneration { since, ..Regeneration::default() }.run(&mut level.clone()).ok();
    Shapes { faulty: faulty_shapes(level), stale }
}

impl ShapeState {
    pub fn is_done(&self) -> bool {
        !self.is_due
    }

    /// Takes note of a zone that is new, or has changed.
    pub fn note(&mut self, zone: &Zone) {
        self.may_have_shapes |= zone_has_shapes(zone);
    }

    /// Catches up with the level as far as the deadline allows, and says whether any problem may have changed.
    pub fn check(
        &mut self,
        level: &Level,
        load_mode: LoadMode,
        deadline: Option<Instant>,
        run: impl FnOnce(&Shapes) -> Vec<Problem>,
    ) -> bool {
        self.is_due = self.was_overtaken || !self.checked.as_ref().is_some_and(|checked| is_same(checked, level));
        if !self.is_due {
            return false;
        }
        if !(self.may_have_shapes && has_shapes(&level.map)) && level.map.relations().generated.is_empty() {
            let had_problems = !self.problems.is_empty();
            *self = Self::default();
            return had_problems;
        }
        let since = self.checked.clone().filter(|_| self.is_up_to_date);
        let (surveyed, shapes) = if load_mode == LoadMode::Wait {
            (level.clone(), survey(level, since.as_ref()))
        } else if let Some(found) = self.in_background(level, since, deadline) {
            found
        } else {
            return false;
        };
        self.is_up_to_date = shapes.stale.as_ref().is_some_and(|stale| stale.is_empty());
        self.is_due = !is_same(&surveyed, level);
        self.was_overtaken = self.is_due;
        self.checked = Some(surveyed);
        if self.is_due {
            return false;
        }
        let before = std::mem::replace(&mut self.problems, run(&shapes));
        before != self.problems
    }

    /// Starts a survey unless one is running, and waits for it until the deadline.
    fn in_background(
        &mut self,
        level: &Level,
        since: Option<Level>,
        deadline: Option<Instant>,
    ) -> Option<(Level, Shapes)> {
        let (surveyed, receiver) = self.running.take().unwrap_or_else(|| {
            let (sender, receiver) = mpsc::channel();
            let copy = level.clone();
            // Nobody listens once the map has been closed.
            std::thread::spawn(move || sender.send(survey(&copy, since.as_ref())).is_ok());
            (level.clone(), receiver)
        });
        let answer = match deadline {
            Some(deadline) => receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())),
            None => receiver.recv().map_err(RecvTimeoutError::from),
        };
        match answer {
            Ok(shapes) => Some((surveyed, shapes)),
            Err(RecvTimeoutError::Disconnected) => Some((surveyed, Shapes::default())),
            Err(RecvTimeoutError::Timeout) => {
                self.running = Some((surveyed, receiver));
                None
            }
        }
    }
}
