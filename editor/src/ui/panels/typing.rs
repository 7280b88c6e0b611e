//! Text fields whose text goes to the objects that were selected when typing began, and only if it changed.

use eframe::egui;
use engine_core::map::{Change, Map, Object};
use engine_core::space::Transform;
use engine_core::syntax::number;

use crate::document::Selection;
use crate::edit::Command;
use crate::ui::{Request, Requests, widgets};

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
}

impl Field {
    fn id(&self) -> egui::Id {
        egui::Id::unique(("inspector", self))
    }

    fn name(&self) -> String {
        match self {
            Self::Number(vector, axis) => format!("{vector:?} {}", ["X", "Y", "Z"][*axis]),
            Self::Value(name, index) => format!("{name} {}", index + 1),
        }
    }
}

/// Text typed into a field.
#[derive(Clone, Debug)]
pub struct Entry {
    field: Field,
    targets: Selection,
    text: String,
    text_at_first: String,
}

impl Entry {
    pub fn command(&self, map: &Map) -> Result<Command, String> {
        let change = |object: &Object<'_>| match &self.field {
            Field::Number(vector, axis) => {
                let number = number::parse(self.text.trim().trim_end_matches('°'));
                let number = number
                    .ok_or_else(|| format!("{} was not changed: `{}` is not a number", self.field.name(), self.text))?;
                Ok((object.id(), vector.change(*axis, number)))
            }
            Field::Value(name, index) => {
                let mut values = object.property(name).unwrap_or_default();
                values.resize(values.len().max(index + 1), String::new());
                values[*index] = self.text.clone();
                Ok((object.id(), Change::property(name, values)))
            }
        };
        map.objects(self.targets.iter().copied()).iter().map(change).collect::<Result<_, _>>().map(Command::Set)
    }
}

#[derive(Default)]
pub struct Typing(Option<Entry>);

impl Typing {
    /// Ends typing, and gives what was typed if it changed.
    pub fn finish(&mut self, ctx: &egui::Context) -> Option<Entry> {
        let entry = self.0.take()?;
        ctx.memory_mut(|memory| memory.surrender_focus(entry.field.id()));
        (entry.text != entry.text_at_first).then_some(entry)
    }

    /// Enter, Tab or a click elsewhere enters the text, and Escape drops it.
    pub fn field(
        &mut self,
        ui: &mut egui::Ui,
        field: Field,
        (shown, width): (&str, f32),
        targets: &Selection,
        requests: &mut Requests,
    ) {
        let own = self.0.as_ref().filter(|entry| entry.field == field);
        let (is_own, mut text) = (own.is_some(), own.map_or(shown, |entry| &entry.text).to_owned());
        let hint = if matches!(field, Field::Number(..)) { "mixed" } else { "" };
        let edit = egui::TextEdit::singleline(&mut text).id(field.id()).hint_text(hint).desired_width(width);
        let response = ui.add_sized([width, ui.spacing().interact_size.y], edit.align(egui::Align2::LEFT_CENTER));
        let response = response.accessible_name(field.name());
        let has_focus = ui.memory(|memory| memory.has_focus(response.id));
        if has_focus && !is_own {
            self.finish(ui).into_iter().for_each(|entry| requests.push(Request::Typed(entry)));
            self.0 = Some(Entry {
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
            requests.push(Request::Typed(entry));
        }
    }
}
