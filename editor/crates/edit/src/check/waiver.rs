//! Warnings that a designer has accepted. The waiver is a property of the object or terrain that it is about,
//! so it goes wherever that goes.

use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::name::same_word;
use engine_map::syntax::properties::WAIVE;
use engine_map::{Map, Object};

use super::problem::{Anchor, Problem, Severity};
use crate::commands::relations::references::{listing, of_properties};
use crate::commands::{Command, Renaming, TypeEdit};
use crate::palette;

/// The word that waives a problem: its code, with the side or the declaration where a terrain can have several of it.
fn word(map: &Map, problem: &Problem) -> String {
    if let Some(side) = problem.side {
        format!("{}:{}", problem.code, side.name())
    } else if let Some(declaration) = problem.anchor.declaration(map) {
        format!("{}:{}", problem.code, declaration.name)
    } else {
        problem.code.to_owned()
    }
}

/// Whether a written word waives a problem. It may name a type by a former name.
fn fits(level: &Level, problem: &Problem, written: &str) -> bool {
    let current = |word: &str| Renaming::all(&level.project).in_waiver(word);
    same_word(written, problem.code) || same_word(&current(written), &current(&word(&level.map, problem)))
}

/// Whether an object, or its type, waives a problem.
pub(super) fn covers(level: &Level, holder: Option<Object<'_>>, problem: &Problem) -> bool {
    let Some(holder) = holder else { return false };
    let any_fits = |words: &[String]| words.iter().any(|written| fits(level, problem, written));
    level.project.object_type(holder.type_name()).is_some_and(|listed| any_fits(&listed.waive))
        || holder.property(WAIVE).is_some_and(|words| any_fits(&words))
}

/// A problem between two zones, as it would be if they changed places in the file. It is reported at the later one.
pub(super) fn seen_from_other(problem: &Problem) -> Option<Problem> {
    if !problem.is_mutual {
        return None;
    }
    let other = problem.other?;
    Some(Problem {
        zone: Some(other),
        other: problem.zone,
        side: problem.side.map(Side::opposite),
        anchor: Anchor::Zone(other),
        ..problem.clone()
    })
}

/// The object that can waive a problem.
fn holder<'a>(map: &'a Map, problem: &Problem) -> Option<Object<'a>> {
    if problem.severity == Severity::Error {
        return None;
    }
    match problem.anchor {
        Anchor::Object(id, _) => map.object(id),
        Anchor::Project { .. } | Anchor::Text(_) | Anchor::Zone(_) | Anchor::Declaration(..) | Anchor::Use(..) => {
            map.zone(problem.zone?)?.terrain_object()
        }
    }
}

/// Waives a warning, or ends its object's waiver. `None` if that cannot be done.
pub fn toggle(level: &Level, problem: &Problem) -> Option<Command> {
    toggle_here(level, problem).or_else(|| toggle_here(level, &seen_from_other(problem)?))
}

fn toggle_here(level: &Level, problem: &Problem) -> Option<Command> {
    let holder = holder(&level.map, problem)?;
    let words = toggled(level, problem, holder.property(WAIVE).unwrap_or_default(), word(&level.map, problem))?;
    let change = of_properties(vec![listing(WAIVE, words)]);
    let label = format!("{} {}", if problem.is_waived { "Stop waiving" } else { "Waive" }, problem.code);
    Some(Command::Batch(label, vec![Command::Set(vec![(holder.id(), change)])]))
}

/// Waives a warning for every object of the type, or ends that waiver, in `project.toml`.
pub fn toggle_for_type(level: &Level, problem: &Problem) -> Option<Command> {
    let holder = holder(&level.map, problem).filter(|holder| !holder.is_terrain())?;
    let mut listed = palette::editable(level, holder.type_name())?;
    listed.waive = toggled(level, problem, listed.waive, problem.code.to_owned())?;
    Some(Command::Types(TypeEdit::Change { from: listed.declaration.clone(), to: Box::new(listed) }))
}

/// A list of waivers with those of a problem taken out, or with `own` added. `None` if it stays as long as it was.
fn toggled(level: &Level, problem: &Problem, mut words: Vec<String>, own: String) -> Option<Vec<String>> {
    let count = words.len();
    words.retain(|written| !fits(level, problem, written));
    if !problem.is_waived {
        words.push(own);
    }
    if words.len() == count { None } else { Some(words) }
}
