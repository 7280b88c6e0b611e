//! The row of the type form that describes one property.

use eframe::egui::{self, ComboBox};
use egui_material_icons::icons;
use engine_level::prelude::*;
use engine_map::project::{PropertyKind, PropertySpec, PropertyValue};
use engine_map::syntax::number::DecimalMark;

use super::{FormError, field, number_text, optional_number, split_names};
use crate::widgets;

#[derive(PartialEq)]
pub struct PropertyRow {
    name: String,
    /// The name that it had when the form was opened, unless it is new.
    old_name: Option<String>,
    /// `None` if the property has no former names, and so needs no field for them.
    pub former_names: Option<String>,
    /// Only the variant counts. Its limits and choices are edited as text, in `range` and `choices`.
    kind: PropertyKind,
    range: [String; 2],
    choices: String,
    default: String,
}

impl PropertyRow {
    pub fn new(spec: &PropertySpec) -> Self {
        let (range, choices) = match &spec.kind {
            PropertyKind::Number { min, max } => ([number_text(*min), number_text(*max)], String::new()),
            PropertyKind::Choice(choices) => (Default::default(), choices.join("; ")),
            _ => Default::default(),
        };
        let default = if spec.name.is_empty() { String::new() } else { spec.default.written(DecimalMark::Point) };
        let old_name = Some(spec.name.clone()).filter(|name| !name.is_empty());
        let former_names = (!spec.former_names.is_empty()).then(|| spec.former_names.join("; "));
        Self { name: spec.name.clone(), old_name, former_names, kind: spec.kind.clone(), range, choices, default }
    }

    /// Returns false if the property is to be removed. `which` tells the row from the others in accessible names.
    pub fn show(&mut self, ui: &mut egui::Ui, which: &str) -> bool {
        field(ui, &mut self.name, &format!("Name of {which}"), "Name", 130.0);
        let kinds = ComboBox::from_id_salt(which).width(80.0).selected_text(self.kind.word()).show_ui(ui, |ui| {
            for kind in PropertyKind::ALL {
                if ui.selectable_label(kind.word() == self.kind.word(), kind.word()).clicked() {
                    self.kind = kind;
                    self.default.clear();
                }
            }
        });
        kinds.response.accessible_name(format!("Kind of {which}"));
        self.show_default_and_limits(ui, which);
        !widgets::icon_button(ui, icons::ICON_DELETE, &format!("Remove {which}")).clicked()
    }

    fn show_default_and_limits(&mut self, ui: &mut egui::Ui, which: &str) {
        let default_name = format!("Default of {which}");
        let value = self.kind.read(std::slice::from_ref(&self.default));
        match self.kind {
            PropertyKind::Number { .. } => {
                field(ui, &mut self.default, &default_name, "default", 90.0);
                for (text, (word, end)) in self.range.iter_mut().zip([("from", "least"), ("to", "greatest")]) {
                    ui.weak(word);
                    field(ui, text, &format!("The {end} of {which}"), "any", 62.0);
                }
            }
            PropertyKind::Choice(_) => {
                field(ui, &mut self.default, &default_name, "default", 90.0);
                field(ui, &mut self.choices, &format!("Choices of {which}"), "oak; iron; stone", 186.0);
            }
            PropertyKind::Flag => {
                let mut flag = value == Ok(PropertyValue::Flag(true));
                ui.checkbox(&mut flag, "on by default");
                self.default = flag.to_string();
            }
            PropertyKind::Colour => {
                let mut colour = if let Ok(PropertyValue::Colour(colour)) = value { colour } else { [255; 3] };
                ui.color_edit_button_srgb(&mut colour);
                self.default = PropertyValue::Colour(colour).written(DecimalMark::Point);
            }
            PropertyKind::Object => {
                ui.weak("another object, chosen with the inspector's eyedropper");
            }
            _ => field(ui, &mut self.default, &default_name, "default", 282.0),
        }
    }

    pub fn spec(&self) -> Result<PropertySpec, FormError> {
        let name = self.name.trim();
        if name.is_empty() {
            return Err(FormError::UnnamedProperty);
        }
        let limit = |index: usize| optional_number(&format!("Each limit of {name}"), &self.range[index]);
        let kind = match &self.kind {
            PropertyKind::Number { .. } => PropertyKind::Number { min: limit(0)?, max: limit(1)? },
            PropertyKind::Choice(old) if old.join("; ") == self.choices => self.kind.clone(),
            PropertyKind::Choice(_) => {
                let mark = if self.choices.contains(';') { ';' } else { ',' };
                PropertyKind::Choice(
                    self.choices
                        .split(mark)
                        .map(str::trim)
                        .filter(|choice| !choice.is_empty())
                        .map(Into::into)
                        .collect(),
                )
            }
            other => other.clone(),
        };
        let mut spec = PropertySpec::new(self.old_name.as_deref().unwrap_or(name).to_owned(), kind);
        spec.former_names = self.former_names.iter().flat_map(|text| split_names(text)).map(str::to_owned).collect();
        spec.rename(name);
        if !self.default.is_empty() {
            spec.default = spec
                .kind
                .read(std::slice::from_ref(&self.default))
                .map_err(|rule| FormError::BadDefault { name: name.to_owned(), rule: rule.to_string() })?;
        }
        Ok(spec)
    }
}
