//! The edits that wire objects together, and that have a property refer to an object.

use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::{PropertyKind, PropertyValue};
use engine_map::syntax::name::same_word;
use engine_map::wire::{LONGEST_DELAY, Wire, WireOptions, wires_of};
use engine_map::{Change, EditError, Name, Object, ObjectId};
use engine_runtime::Vocabulary;

use super::edit::{Edit, Planner};
use super::groups::identify::ensure_id;
use super::objects::targets::describe;
use super::refusal::require;
use super::relations::references::{of_properties, single};
use crate::commands::objects::targets::existing_object;
use crate::wording::{short_name, wire_in};

/// Adds a wire to an object, or changes one that it has.
#[derive(Clone, Debug, PartialEq)]
pub struct Connect {
    pub source: ObjectId,
    pub event: Name,
    pub target: ObjectId,
    pub action: Name,
    pub options: WireOptions,
    /// The property of the wire that it takes the place of.
    pub replaces: Option<String>,
}

impl Connect {
    /// The wire that a designer most likely means between two objects. It is refused if there can be none.
    ///
    /// Events and actions are listed with each one's opposite after it. So once `pressed` opens a door, the next wire
    /// is from `released` to `close`. A target with no opposite, such as a message, gets its first action again.
    pub fn likeliest(level: &Level, source: ObjectId, target: ObjectId) -> Result<Self, EditError> {
        let from = existing_object(&level.map, source)?;
        let to = existing_object(&level.map, target)?;
        let made = wires_between(&from, &to);
        let events = Vocabulary::of(level, &from, LoadMode::Wait).events;
        let event = events.iter().take(made.len() + 1).next_back();
        let event = Name::new(event.ok_or_else(|| lacks(&from, "events for a wire to start from"))?);
        let action = likeliest_action(level, &to, made.len())?;
        let options = WireOptions::default();
        let is_made = made.iter().any(|own| own.event == event && own.action == action && own.options == options);
        require(!is_made, &format!("`{event}` is wired to `{action}` on this {} already", short_name(&to)))?;
        Ok(Self { source, event, target, action, options, replaces: None })
    }

    /// The edit that leads one of an object's wires to another target. It keeps its action if that target has it.
    pub fn led_to(level: &Level, source: ObjectId, property: &str, target: ObjectId) -> Result<Self, EditError> {
        let from = existing_object(&level.map, source)?;
        let to = existing_object(&level.map, target)?;
        let Wire { event, action, options, .. } =
            wire_in(&from, property).ok_or_else(|| EditError::new("that wire is no longer there"))?;
        let has_action = Vocabulary::of(level, &to, LoadMode::Background).has_action(action.as_str());
        let action = if has_action { action } else { likeliest_action(level, &to, wires_between(&from, &to).len())? };
        Ok(Self { source, event, target, action, options, replaces: Some(property.to_owned()) })
    }

    /// The edit that would write an existing wire again, to be changed. `None` if its target is missing.
    pub fn of_existing(level: &Level, source: ObjectId, property: &str, wire: &Wire) -> Option<Self> {
        let Wire { event, action, options, target } = wire.clone();
        let target = level.map.holder(&target)?.id();
        Some(Self { source, event, target, action, options, replaces: Some(property.to_owned()) })
    }
}

fn lacks(object: &Object<'_>, what: &str) -> EditError {
    EditError::new(format!("this {} has no {what}", short_name(object)))
}

fn wires_between(source: &Object<'_>, target: &Object<'_>) -> Vec<Wire> {
    let whole = wires_of(source).into_iter().filter_map(|own| own.wire.ok());
    whole.filter(|wire| Some(&wire.target) == target.uid()).collect()
}

/// The action for a wire to a target, after so many that its source has `made` to it already.
///
/// The actions that nearly every object has are taken only for a target that has none of its own.
fn likeliest_action(level: &Level, target: &Object<'_>, made: usize) -> Result<Name, EditError> {
    let actions = Vocabulary::of(level, target, LoadMode::Wait).actions;
    let first = actions.first().ok_or_else(|| lacks(target, "actions for a wire to end in"))?;
    let is_set = |flag: &str| {
        target.property(flag).is_some_and(|values| PropertyKind::Flag.read(&values) == Ok(PropertyValue::Flag(true)))
    };
    // What starts hidden or disabled waits for a wire to end that. Anything else can only usefully be hidden or disabled first.
    let choices: Vec<&str> = match first.as_str() {
        _ if is_set("StartsHidden") && actions.iter().any(|own| own == "show") => vec!["show", "hide"],
        _ if is_set("StartsDisabled") && actions.iter().any(|own| own == "enable") => vec!["enable", "disable"],
        "show" => vec!["hide", "show"],
        "enable" => vec!["disable", "enable"],
        _ => actions.iter().map(String::as_str).take_while(|own| !matches!(*own, "show" | "enable")).collect(),
    };
    Ok(Name::new(choices.get(made).copied().unwrap_or(choices[0])))
}

/// Refuses a name that is not among those that an object has.
fn require_among(name: &Name, known: &[String], what: &str, object: &Object<'_>) -> Result<(), EditError> {
    let listed = if known.is_empty() { "it has none".to_owned() } else { format!("it has {}", known.join(", ")) };
    let is_known = known.iter().any(|own| same_word(own, name.as_str()));
    require(is_known, &format!("this {} has no {what} `{name}`: {listed}", object.type_name()))
}

impl Edit for Connect {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        let source = existing_object(&level.map, self.source)?;
        let target = existing_object(&level.map, self.target)?;
        require((0.0..=LONGEST_DELAY).contains(&self.options.delay), "a delay must be from 0 to 86,400 seconds")?;
        let wires = wires_of(&source);
        let old = wires.iter().find(|own| self.replaces.as_ref().is_some_and(|name| same_word(name, &own.property)));
        let old = old.and_then(|own| own.wire.as_ref().ok());
        // One half of a wire can be put right while the other is still wrong.
        if old.is_none_or(|old| old.event != self.event) {
            require_among(&self.event, &Vocabulary::of(level, &source, LoadMode::Wait).events, "event", &source)?;
        }
        if old.is_none_or(|old| old.action != self.action || target.uid() != Some(&old.target)) {
            require_among(&self.action, &Vocabulary::of(level, &target, LoadMode::Wait).actions, "action", &target)?;
        }

        let wire = Wire {
            event: self.event.clone(),
            target: ensure_id(planner, &target)?,
            action: self.action.clone(),
            options: self.options.clone(),
        };
        let label = format!("Wire {} to {}", short_name(&source), short_name(&target));
        if self.replaces.is_none() && wires.iter().any(|own| own.wire.as_ref() == Ok(&wire)) {
            return Ok(label);
        }
        let name = self.replaces.clone().or_else(|| wire.names().find(|name| source.property(name).is_none()));
        let change = Change::property(&name.unwrap_or_default(), wire.written(level.map.decimal_mark()));
        planner.draft.change([(self.source, change)])?;
        Ok(if self.replaces.is_some() { format!("Change a wire of {}", short_name(&source)) } else { label })
    }

    fn is_slight(&self) -> bool {
        true
    }

    fn targets(&self) -> Vec<ObjectId> {
        vec![self.source]
    }
}

/// Removes some of an object's wires, by their properties.
#[derive(Clone, Debug, PartialEq)]
pub struct Disconnect {
    pub source: ObjectId,
    pub properties: Vec<String>,
}

impl Edit for Disconnect {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let source = existing_object(&planner.level.map, self.source)?;
        let removed = self.properties.iter().map(|name| (name.clone(), None)).collect();
        planner.draft.change([(self.source, of_properties(removed))])?;
        Ok(format!(
            "Remove {} from {}",
            if self.properties.len() == 1 { "a wire" } else { "wires" },
            short_name(&source)
        ))
    }

    fn is_slight(&self) -> bool {
        true
    }

    fn targets(&self) -> Vec<ObjectId> {
        vec![self.source]
    }
}

/// Has a property of some objects refer to another, which gets an id if it has none.
#[derive(Clone, Debug, PartialEq)]
pub struct Refer {
    pub objects: Vec<ObjectId>,
    pub property: String,
    pub target: ObjectId,
}

impl Edit for Refer {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let map = &planner.level.map;
        let target = existing_object(map, self.target)?;
        require(!target.is_terrain(), "a property cannot refer to a terrain")?;
        let change = of_properties(vec![single(&self.property, Some(ensure_id(planner, &target)?))]);
        planner.draft.change(self.objects.iter().map(|id| (*id, change.clone())))?;
        Ok(format!("Set {} of {}", self.property, describe(map, &self.objects)))
    }

    fn is_slight(&self) -> bool {
        self.objects.len() == 1
    }

    fn targets(&self) -> Vec<ObjectId> {
        self.objects.clone()
    }
}
