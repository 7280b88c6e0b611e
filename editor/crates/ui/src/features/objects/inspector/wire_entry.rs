//! What can be entered for a wire, and the change that it makes to the wire's source.

use editor_edit::wording::wire_in;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::wire::{BadWire, LONGEST_DELAY};
use engine_map::{Change, Name, Object};

use crate::formula::Formula;

/// The parts of a wire that are typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WireField {
    Value,
    Delay,
    Condition,
}

#[derive(Clone, Debug)]
pub enum WireEntry {
    Event(Name),
    Action(Name),
    Once(bool),
    Text(WireField, String),
}

impl WireField {
    pub fn name(self) -> &'static str {
        match self {
            Self::Value => "Wire value",
            Self::Delay => "Wire delay",
            Self::Condition => "Wire condition",
        }
    }
}

impl WireEntry {
    /// The change to one of an object's wires. It is empty if that wire has gone meanwhile.
    pub fn change(&self, level: &Level, source: &Object<'_>, property: &str) -> Result<Change, BadWire> {
        let Some(old) = wire_in(source, property) else { return Ok(Change::default()) };
        let mut wire = old.clone();
        match self {
            Self::Event(event) => wire.event = event.clone(),
            Self::Action(action) => wire.action = action.clone(),
            Self::Once(is_once) => wire.options.is_once = *is_once,
            Self::Text(field, text) => {
                let text = Some(text.trim()).filter(|text| !text.is_empty());
                match field {
                    WireField::Value => wire.options.value = text.map(str::to_owned),
                    WireField::Delay => {
                        wire.options.delay = text.map_or(Ok(0.0), |text| delay(text, old.options.delay))?
                    }
                    WireField::Condition => wire.options.condition = text.map(str::parse).transpose()?,
                }
            }
        }
        Ok(if wire == old {
            Change::default()
        } else {
            Change::property(property, wire.written(level.map.decimal_mark()))
        })
    }
}

fn delay(text: &str, old: f64) -> Result<f64, BadWire> {
    let seconds = Formula::parse(text.trim_end_matches('s').trim_end()).map(|formula| formula.apply(old));
    seconds.filter(|seconds| (0.0..=LONGEST_DELAY).contains(seconds)).ok_or_else(|| BadWire::Delay(text.to_owned()))
}
