//! Text fields whose text goes to the objects that were selected when typing began, and only if it changed.

use editor_edit::commands::Command;
use editor_session::document::Selection;
use eframe::egui;
use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::{PropertyKind, PropertySpec, PropertyValue};
use engine_map::syntax::properties::terrain_value_count;
use engine_map::{Change, Object};

use crate::formula::Formula;
use crate::widgets;
use crate::workspace::{Request, Requests, Workspace};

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
}

impl Field {
    fn id(&self) -> egui::Id {
        egui::Id::unique(("inspector", self))
    }

    fn name(&self) -> String {
        match self {
            Self::Number(vector, axis) => format!("{vector:?} {}", ["X", "Y", "Z"][*axis]),
            Self::Value(name, index) => format!("{name} {}", index + 1),
            Self::WholeScale => "Whole scale".to_owned(),
            Self::Typed(name) => format!("{name} value"),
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
    /// For a property that the objects' type describes.
    Value(String, PropertyValue),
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
        Self::immediate(move |workspace| entry.commit(workspace))
    }
}

impl Entry {
    pub fn commit(&self, workspace: &mut Workspace) {
        match self.command(workspace.document().level()) {
            Ok(command) => workspace.edit(command),
            Err(message) => workspace.notices.error(message),
        }
    }

    pub fn command(&self, level: &Level) -> Result<Command, String> {
        let objects = level.map.objects(self.targets.iter().copied());
        objects
            .iter()
            .map(|object| Ok((object.id(), self.entered.change(level, object, objects.len() == 1)?)))
            .collect::<Result<_, _>>()
            .map(Command::Set)
    }
}

impl Entered {
    fn change(&self, level: &Level, object: &Object<'_>, is_alone: bool) -> Result<Change, String> {
        let values_of = |name| object.property(name).unwrap_or_default();
        let formula = |field: &Field, text: &str| {
            Formula::parse(text).ok_or_else(|| format!("{} was not changed: `{text}` is not a number", field.name()))
        };
        let listed = || level.project.object_type(object.type_name());
        let has = |name| {
            let spec = listed().and_then(|listed| listed.property(name));
            spec.map_or_else(|| object.property(name), |spec| spec.written(object)).is_some()
        };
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
                let value = match listed().and_then(|listed| listed.value(object, name)) {
                    Some(PropertyValue::Number(old)) => PropertyValue::Number(formula(field, text)?.apply(old)),
                    _ => PropertyValue::Text(text.clone()),
                };
                Self::Value(name.clone(), value).change(level, object, is_alone)
            }
            Self::Value(name, value) => {
                let plain = PropertySpec::new(name.clone(), PropertyKind::Text);
                let spec = listed().and_then(|listed| listed.property(name)).unwrap_or(&plain);
                let written = spec.written(object);
                let old = written.clone().unwrap_or_default();
                let values = match value {
                    _ if written.is_some() && spec.read(&old).as_ref() == Ok(value) => old,
                    PropertyValue::Colour(channels) if old.len() == 3 => channels.map(|it| it.to_string()).into(),
                    PropertyValue::Flag(flag) if old == ["0"] || old == ["1"] => vec![u8::from(*flag).to_string()],
                    _ => vec![value.written(level.map.decimal_mark())],
                };
                spec.read(&values).map_err(|rule| format!("{name} was not changed: it {rule}"))?;
                Ok(Change::property(name, values))
            }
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
                Err(format!("This {} has {name} already", object.type_name()))
            }
            // Only the terrain's own properties are known to be lists. Anything else stays one value, as typed.
            Self::NewProperty { name, value } if object.is_terrain() && terrain_value_count(name) > Some(1) => {
                Ok(Change::property(name, value.split_terminator(';').map(|value| value.trim().to_owned()).collect()))
            }
            Self::NewProperty { name, value } => Ok(Change::property(name, vec![value.clone()])),
        }
    }
}

struct Typed {
    field: Field,
    targets: Selection,
    text: String,
    text_at_first: String,
}

#[derive(Default)]
pub struct Typing(Option<Typed>);

impl Typing {
    /// Ends typing, and gives what was typed if it changed.
    pub fn finish(&mut self, ctx: &egui::Context) -> Option<Entry> {
        let entry = self.0.take()?;
        ctx.memory_mut(|memory| memory.surrender_focus(entry.field.id()));
        (entry.text != entry.text_at_first)
            .then_some(Entry { targets: entry.targets, entered: Entered::Text(entry.field, entry.text) })
    }

    /// Enter, Tab or a click elsewhere enters the text, and Escape drops it. `shown` is `None` where the objects differ.
    pub fn field(
        &mut self,
        ui: &mut egui::Ui,
        field: Field,
        (shown, width): (Option<&str>, f32),
        targets: &Selection,
        requests: &mut Requests,
    ) {
        let (hint, shown) = shown.map_or(("mixed", ""), |shown| ("", shown));
        // Until it is typed in, a focused field follows the map, which a reload may change.
        self.0.take_if(|entry| entry.field == field && entry.text == entry.text_at_first && entry.text != shown);
        let own = self.0.as_ref().filter(|entry| entry.field == field);
        let (is_own, mut text) = (own.is_some(), own.map_or(shown, |entry| &entry.text).to_owned());
        let edit = egui::TextEdit::singleline(&mut text).id(field.id()).hint_text(hint).desired_width(width);
        let response = ui.add_sized([width, ui.spacing().interact_size.y], edit.align(egui::Align2::LEFT_CENTER));
        let response = response.accessible_name(field.name());
        let has_focus = ui.memory(|memory| memory.has_focus(response.id));
        if has_focus && !is_own {
            self.finish(ui).into_iter().for_each(|entry| requests.push(entry));
            self.0 = Some(Typed {
                field,
                targets: targets.clone(),
                text: shown.to_owned(),
                text_at_first: shown.to_owned(),
            });
        } else if !is_own {
            return;
        }
        if has_focus && !is_own && text == shown {
            widgets::focus_and_select_all(ui, response.id, shown);
        }
        if let Some(entry) = &mut self.0 {
            entry.text = text;
        }
        if let Some(entry) = (!has_focus).then(|| self.finish(ui)).flatten()
            && !ui.input(|input| input.key_pressed(egui::Key::Escape))
        {
            requests.push(entry);
        }
    }
}
