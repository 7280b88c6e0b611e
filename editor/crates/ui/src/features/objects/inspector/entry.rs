//! What can be entered in the inspector, and the change that it makes to each selected object.

use editor_edit::commands::Command;
use editor_session::document::Selection;
use editor_session::tools::Intent;
use eframe::egui;
use engine_assets::LoadMode;
use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::described_properties;
use engine_map::look::{Settings, Tint};
use engine_map::project::{PropertyKind, PropertySpec, PropertyValue};
use engine_map::syntax::properties::terrain_value_count;
use engine_map::wire::BadWire;
use engine_map::{Change, Name, Object, ObjectId};

use super::specs;
use super::wire_entry::{WireEntry, WireField};
use crate::formula::Formula;
use crate::workbench::{Request, Workbench};

/// Why an entry changes nothing.
#[derive(Debug, thiserror::Error)]
pub enum EntryError {
    #[error("{} was not changed: `{text}` is not a number", field.name())]
    NotANumber { field: Field, text: String },
    #[error("{name} was not changed: it {rule}")]
    BreaksRule { name: String, rule: String },
    #[error("This {type_name} has {name} already")]
    DuplicateProperty { type_name: Name, name: String },
    #[error("The wire was not changed: {0}")]
    BadWire(#[from] BadWire),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vector {
    Position,
    /// Shown in degrees.
    Rotation,
    Scale,
}

impl Vector {
    pub const ALL: [Self; 3] = [Self::Position, Self::Rotation, Self::Scale];

    pub fn shown(self, transform: &Transform, axis: usize) -> f64 {
        match self {
            Self::Position => transform.pos[axis],
            Self::Rotation => transform.rotate[axis].to_degrees(),
            Self::Scale => transform.scale[axis],
        }
    }

    /// Sets one axis, and no other.
    pub fn change(self, axis: usize, shown: f64) -> Change {
        let mut change = Change::default();
        match self {
            Self::Position => change.pos[axis] = Some(shown),
            Self::Rotation => change.rotate[axis] = Some(shown.to_radians()),
            Self::Scale => change.scale[axis] = Some(shown),
        }
        change
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Number(Vector, usize),
    /// A property's name, and the place of one of its values.
    Value(String, usize),
    /// The size of all three factors. A mirrored axis stays mirrored.
    WholeScale,
    /// A property that the objects' type describes.
    Typed(String),
    /// A part of a wire, which is known by its source and its property.
    Wire(ObjectId, String, WireField),
}

impl Field {
    pub fn id(&self) -> egui::Id {
        egui::Id::unique(("inspector", self))
    }

    pub fn name(&self) -> String {
        match self {
            Self::Number(vector, axis) => format!("{vector:?} {}", ["X", "Y", "Z"][*axis]),
            Self::Value(name, index) => format!("{name} {}", index + 1),
            Self::WholeScale => "Whole scale".to_owned(),
            Self::Typed(name) => format!("{name} value"),
            Self::Wire(.., part) => part.name().to_owned(),
        }
    }
}

/// Something entered in the inspector. It becomes a command only when applied, since an earlier entry of
/// the same frame may change what it builds on.
#[derive(Clone, Debug)]
pub struct Entry {
    pub targets: Selection,
    pub entered: Entered,
}

#[derive(Clone, Debug)]
pub enum Entered {
    Text(Field, String),
    /// A value from the widget of a property that the objects' type describes.
    Value(String, PropertyValue),
    /// Something for the wire that a property is.
    Wire(String, WireEntry),
    NewProperty {
        name: String,
        value: String,
    },
    ValueCount {
        name: String,
        count: usize,
    },
}

impl From<Entry> for Request {
    fn from(entry: Entry) -> Self {
        Self::immediate(move |workbench| entry.commit(workbench))
    }
}

impl Entry {
    /// Asks for the viewport to show what it would do. One that would be refused shows nothing until it is entered.
    pub fn preview(self) -> Request {
        Request::immediate(move |workbench| {
            if let Ok(command) = self.command(workbench.document().level()) {
                workbench.apply(Intent::Preview(command));
            }
        })
    }

    pub fn commit(&self, workbench: &mut Workbench) {
        match self.command(workbench.document().level()) {
            Ok(command) => workbench.edit(command),
            Err(error) => workbench.notices.error(error.to_string()),
        }
    }

    pub fn command(&self, level: &Level) -> Result<Command, EntryError> {
        let objects = level.map.objects(self.targets.iter().copied());
        objects
            .iter()
            .map(|object| Ok((object.id(), self.entered.change(level, object, objects.len() == 1)?)))
            .collect::<Result<_, _>>()
            .map(Command::Set)
    }
}

impl Entered {
    fn change(&self, level: &Level, object: &Object<'_>, is_alone: bool) -> Result<Change, EntryError> {
        let values_of = |name| object.property(name).unwrap_or_default();
        let formula = |field: &Field, text: &str| {
            Formula::parse(text).ok_or_else(|| EntryError::NotANumber { field: field.clone(), text: text.to_owned() })
        };
        let has = |name| spec_of(level, object, name).written(object).is_some();
        match self {
            Self::Text(field @ Field::Number(vector, axis), text) => {
                Ok(vector.change(*axis, formula(field, text)?.apply(vector.shown(&object.transform(), *axis))))
            }
            Self::Text(field @ Field::WholeScale, text) => {
                let formula = formula(field, text)?;
                let scale =
                    object.transform().scale.to_array().map(|old| Some(formula.apply(old.abs()) * old.signum()));
                Ok(Change { scale, ..Change::default() })
            }
            Self::Text(field @ Field::Typed(name), text) => {
                let spec = spec_of(level, object, name);
                let value =
                    match spec.written(object).and_then(|values| spec.read(&values).ok()).unwrap_or(spec.default) {
                        PropertyValue::Number(old) => PropertyValue::Number(formula(field, text)?.apply(old)),
                        _ => PropertyValue::Text(text.clone()),
                    };
                typed_change(level, object, name, &value)
            }
            Self::Text(Field::Wire(_, property, part), text) => {
                Ok(WireEntry::Text(*part, text.clone()).change(level, object, property)?)
            }
            Self::Wire(property, entry) => Ok(entry.change(level, object, property)?),
            Self::Value(name, value) => typed_change(level, object, name, value),
            Self::Text(Field::Value(name, index), text) => {
                let mut values = values_of(name);
                values.resize(values.len().max(index + 1), String::new());
                values[*index] = text.clone();
                Ok(Change::property(name, values))
            }
            Self::ValueCount { name, count } => {
                let mut values = values_of(name);
                values.resize(*count, String::new());
                Ok(Change::property(name, values))
            }
            Self::NewProperty { name, .. } if is_alone && has(name) => {
                Err(EntryError::DuplicateProperty { type_name: object.type_name().clone(), name: name.clone() })
            }
            // Only the terrain's own properties are known to be lists. Anything else stays one value, as typed.
            Self::NewProperty { name, value } if object.is_terrain() && terrain_value_count(name) > Some(1) => {
                Ok(Change::property(name, value.split_terminator(';').map(|value| value.trim().to_owned()).collect()))
            }
            Self::NewProperty { name, value } => Ok(Change::property(name, vec![value.clone()])),
        }
    }
}

/// What describes one of an object's properties. One that nothing describes is text.
fn spec_of(level: &Level, object: &Object<'_>, name: &str) -> PropertySpec {
    let named = |specs: Vec<PropertySpec>| specs.into_iter().find(|spec| spec.answers_to(name));
    let listed = level.project.object_type(object.type_name()).and_then(|listed| listed.property(name));
    (listed.cloned())
        .or_else(|| named(Tint::NONE.specs()))
        .or_else(|| named(described_properties(level, object, LoadMode::Background)))
        .or_else(|| named(specs::of_gameplay(level, object, &[])))
        .unwrap_or_else(|| PropertySpec::new(name.to_owned(), PropertyKind::Text))
}

/// Sets a property that the object's type describes, keeping to the form in which the map has it written.
fn typed_change(level: &Level, object: &Object<'_>, name: &str, value: &PropertyValue) -> Result<Change, EntryError> {
    let spec = spec_of(level, object, name);
    let written = spec.written(object);
    let old = written.clone().unwrap_or_default();
    let values = match value {
        _ if written.is_some() && spec.read(&old).as_ref() == Ok(value) => old,
        PropertyValue::Colour(channels) if old.len() == 3 => channels.map(|channel| channel.to_string()).into(),
        PropertyValue::Flag(flag) if old == ["0"] || old == ["1"] => vec![u8::from(*flag).to_string()],
        _ => vec![value.written(level.map.decimal_mark())],
    };
    spec.read(&values).map_err(|rule| EntryError::BreaksRule { name: name.to_owned(), rule: rule.to_string() })?;
    Ok(Change::property(name, values))
}
