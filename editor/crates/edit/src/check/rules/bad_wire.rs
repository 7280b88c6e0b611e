//! A wire that cannot be read, or whose event or action its objects do not have.

use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Name;
use engine_map::syntax::number;
use engine_map::wire::{Wire, wires_of};
use engine_runtime::{Vocabulary, stock_of};

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::Related;
use crate::commands::Command;
use crate::commands::wiring::{Connect, Disconnect};
use crate::wording::wire_in;

const CODE: &str = "bad-wire";
/// How many other names are offered for one that is unknown.
const MOST_SUGGESTED: usize = 3;

pub const RULE: Rule =
    Rule { codes: &[Code::warning(CODE, "Wires that cannot work")], checks: &[Check::Related(check)], fixes };

fn check(Related { object, .. }: &Related<'_>, findings: &mut Findings<'_>) {
    let level = findings.level;
    let wires = wires_of(object);
    if wires.is_empty() {
        return;
    }
    let own = Vocabulary::of(level, object, findings.load_mode);
    let listed = |names: &[String]| if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    for written in wires {
        let mut faults = Vec::new();
        match &written.wire {
            Err(rule) => faults.push(format!("cannot be read: {rule}")),
            Ok(wire) => {
                if !own.has_event(wire.event.as_str()) {
                    faults.push(format!(
                        "starts from `{}`, which is no event of its own: it has {}",
                        wire.event,
                        listed(&own.events)
                    ));
                }
                if let Some(target) = level.map.holder(&wire.target)
                    && let theirs = Vocabulary::of(level, &target, findings.load_mode)
                    && !theirs.has_action(wire.action.as_str())
                {
                    let action = &wire.action;
                    let name = target.type_name();
                    faults.push(format!(
                        "ends in `{action}`, which is no action of that {name}: it has {}",
                        listed(&theirs.actions)
                    ));
                }
            }
        }
        faults.extend(written.wire.iter().filter_map(|wire| fault_of_amount(level, wire)));
        if !faults.is_empty() {
            let message = format!("a wire of this {} {}", object.type_name(), faults.join("; and it "));
            findings.warn_of_object(CODE, object, Some(&written.property), message);
        }
    }
}

/// What is wrong with a wire that hands a counter something other than a number.
fn fault_of_amount(level: &Level, wire: &Wire) -> Option<String> {
    let value = wire.options.value.as_ref().filter(|value| number::parse(value.trim()).is_none())?;
    let stock = stock_of(level, level.map.holder(&wire.target)?.type_name())?;
    (stock.name == "counter").then(|| format!("hands `{value}` to a counter, which takes only numbers"))
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let Anchor::Object(id, Some(property)) = &problem.anchor else { return None };
    let object = level.map.object(*id)?;
    let mut fixes = Vec::new();
    if let Some(connect) = wire_in(&object, property).and_then(|wire| Connect::of_existing(level, *id, property, &wire))
    {
        let own = Vocabulary::of(level, &object, LoadMode::Wait);
        let theirs = Vocabulary::of(level, &level.map.object(connect.target)?, LoadMode::Wait);
        if !own.has_event(connect.event.as_str()) {
            for event in most_alike(&connect.event, &own.events) {
                fixes.push(Fix::new(
                    format!("Start from `{event}`"),
                    Command::new(Connect { event, ..connect.clone() }),
                ));
            }
        } else if !theirs.has_action(connect.action.as_str()) {
            for action in most_alike(&connect.action, &theirs.actions) {
                fixes.push(Fix::new(format!("End in `{action}`"), Command::new(Connect { action, ..connect.clone() })));
            }
        }
    }
    fixes.push(Fix::new(
        "Remove the wire",
        Command::new(Disconnect { source: *id, properties: vec![property.clone()] }),
    ));
    Some(fixes)
}

/// The known names that an unknown one is likeliest to be a slip for. Among those that are nothing like it, the order stays.
fn most_alike(unknown: &Name, known: &[String]) -> Vec<Name> {
    const ALIKE: f64 = 0.4;
    let likeness = |name: &Name| strsim::normalized_damerau_levenshtein(unknown.folded(), name.folded()).max(ALIKE);
    let mut names: Vec<_> = known.iter().map(|name| Name::new(name)).collect();
    names.sort_by(|left, right| likeness(right).total_cmp(&likeness(left)));
    names.truncate(MOST_SUGGESTED);
    names
}
