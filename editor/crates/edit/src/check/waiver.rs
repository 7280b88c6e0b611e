//! Warnings that a designer has accepted. The waiver is a property of the object or terrain that it is about,
//! so it goes wherever that goes.

use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::name::same_word;
use engine_map::syntax::properties::WAIVE;
use engine_map::{Change, Map, Object};

use super::{Anchor, Problem, Severity};
use crate::commands::{Command, Renaming, TypeEdit};
use crate::palette;

/// The code, with the side or the declaration where a terrain can have several of it.
fn word(map: &Map, problem: &Problem) -> String {
    let subject = problem.side.map(|side| side.name()).or(problem.anchor.declaration(map).map(|it| it.name.as_str()));
    subject.map_or(problem.code.to_owned(), |subject| format!("{}:{subject}", problem.code))
}

fn fits(level: &Level, problem: &Problem, written: &str) -> bool {
    let current = |word: &str| Renaming::all(&level.project).in_waiver(word);
    same_word(written, problem.code) || same_word(&current(written), &current(&word(&level.map, problem)))
}

pub(super) fn covers(level: &Level, holder: Option<Object<'_>>, problem: &Problem) -> bool {
    let by_type =
        holder.and_then(|it| level.project.object_type(it.type_name())).into_iter().flat_map(|it| it.waive.clone());
    by_type.chain(holder.and_then(|it| it.property(WAIVE)).unwrap_or_default()).any(|it| fits(level, problem, &it))
}

/// A problem between two zones is reported at the later one, so it looks like this if they change places.
pub(super) fn seen_from_other(problem: &Problem) -> Option<Problem> {
    let other = problem
        .other
        .filter(|_| matches!(problem.code, "seam" | "blocked-border" | "link-mismatch" | "zone-overlap"))?;
    Some(Problem {
        zone: Some(other),
        other: problem.zone,
        side: problem.side.map(Side::opposite),
        anchor: Anchor::Zone(other),
        ..problem.clone()
    })
}

fn holder<'a>(map: &'a Map, problem: &Problem) -> Option<Object<'a>> {
    match problem.anchor {
        _ if problem.severity == Severity::Error => None,
        Anchor::Object(id, _) => map.object(id),
        _ => map.zone(problem.zone?)?.terrain_object(),
    }
}

/// Waives a warning, or ends its object's waiver. `None` if that cannot be done.
pub fn toggle(level: &Level, problem: &Problem) -> Option<Command> {
    toggle_here(level, problem).or_else(|| toggle_here(level, &seen_from_other(problem)?))
}

fn toggle_here(level: &Level, problem: &Problem) -> Option<Command> {
    let holder = holder(&level.map, problem)?;
    let words = toggled(level, problem, holder.property(WAIVE).unwrap_or_default(), word(&level.map, problem))?;
    let change =
        Change { properties: vec![(WAIVE.to_owned(), Some(words).filter(|it| !it.is_empty()))], ..Change::default() };
    let label = format!("{} {}", if problem.is_waived { "Stop waiving" } else { "Waive" }, problem.code);
    Some(Command::Batch(label, vec![Command::Set(vec![(holder.id(), change)])]))
}

/// The same for every object of the type, in `project.toml`.
pub fn toggle_for_type(level: &Level, problem: &Problem) -> Option<Command> {
    let holder = holder(&level.map, problem).filter(|holder| !holder.is_terrain())?;
    let mut listed = palette::editable(level, holder.type_name())?;
    listed.waive = toggled(level, problem, listed.waive, problem.code.to_owned())?;
    Some(Command::Types(TypeEdit::Change { from: listed.declaration.clone(), to: Box::new(listed) }))
}

fn toggled(level: &Level, problem: &Problem, mut words: Vec<String>, own: String) -> Option<Vec<String>> {
    let count = words.len();
    words.retain(|written| !fits(level, problem, written));
    words.extend((!problem.is_waived).then_some(own));
    (words.len() != count).then_some(words)
}
