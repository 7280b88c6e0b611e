//! Widgets for a value whose kind is known.

use editor_edit::commands::tidy;
use eframe::egui;
use engine_map::project::{PropertyKind, PropertyValue};

use crate::widgets;

const NUMBER_WIDTH: f32 = 52.0;
/// A slider that reaches this far is logarithmic, or its useful part would be a few pixels long.
const LONG_RANGE: f64 = 1000.0;

/// A slider with no number beside it.
pub fn slider(value: &mut f64, min: f64, max: f64) -> egui::Slider<'_> {
    let is_long = min >= 0.0 && max >= LONG_RANGE;
    let slider = egui::Slider::new(value, min..=max).show_value(false).clamping(egui::SliderClamping::Edits);
    slider.logarithmic(is_long).smallest_positive(1.0)
}

/// Fills the rest of a row with the widgets for a number, a flag or a colour. Gives the value that they were moved to.
pub fn show(ui: &mut egui::Ui, name: &str, kind: &PropertyKind, value: PropertyValue) -> Option<PropertyValue> {
    match (kind, value) {
        (&PropertyKind::Number { min: Some(min), max: Some(max) }, PropertyValue::Number(old)) => {
            let mut number = old;
            let room = ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x;
            if min > -LONG_RANGE && room > 30.0 {
                ui.spacing_mut().slider_width = room;
                ui.add(slider(&mut number, min, max)).accessible_name(format!("{name} slider"));
            }
            let speed = if max >= LONG_RANGE { (old.abs() / 100.0).max(0.05) } else { (max - min) / 400.0 };
            let field = widgets::number(&mut number).range(min..=max).speed(speed);
            ui.add_sized([NUMBER_WIDTH, ui.spacing().interact_size.y], field).accessible_name(name);
            (number != old).then(|| PropertyValue::Number(tidy(number)))
        }
        (_, PropertyValue::Flag(mut flag)) => {
            let checkbox = ui.add(egui::Checkbox::without_text(&mut flag)).accessible_name(name);
            checkbox.changed().then_some(PropertyValue::Flag(flag))
        }
        (_, PropertyValue::Colour(mut colour)) => {
            let button = ui.color_edit_button_srgb(&mut colour).accessible_name(name);
            button.changed().then_some(PropertyValue::Colour(colour))
        }
        _ => None,
    }
}
