//! A shape's part of the inspector: its buttons, its chosen point and its options.

use editor_edit::commands::Command;
use editor_edit::commands::shapes::{Reshape, SetOptions, options_of_style};
use editor_edit::shape::catalogue::{
    BANK_SLOPE, CLEARING, CLEARS, COUNT, CURVED, FLATTEN, HEIGHTS, INTERVAL, LEVEL, ORDER, TEXTURE, TYPES, WIDTH,
    WIDTHS,
};
use editor_edit::shape::{Kind, OptionKind, Shape, ShapeOption, Value};
use editor_edit::wording::counted;
use editor_session::document::Document;
use editor_session::tools::shape::{ShapeTool, selected_shape};
use editor_session::tools::{GroundLine, Toolbox};
use eframe::egui;
use egui_material_icons::icons;
use engine_level::prelude::*;
use engine_map::points::WAITS;

use super::actions::{BAKE, FILL_GAPS, SAVE_STYLE, SHAPE};
use super::option_field;
use crate::widgets;
use crate::workbench::{Controls, Request, Requests};

/// What a point can have of its own, in the form of options so that the same widgets serve.
const POINT_WIDTH: ShapeOption =
    of_point("Own width", OptionKind::Number(WIDTHS), "Its width here, whatever the shape's");
const POINT_HEIGHT: ShapeOption =
    of_point("Own height", OptionKind::Number(HEIGHTS), "Its height here, whatever the ground's");
const BRIDGE: ShapeOption =
    of_point("Bridge on", OptionKind::Flag, "Whether it is a bridge from here to the next point");
const GATE: ShapeOption =
    of_point("Gate here", OptionKind::Flag, "Whether its pieces have a gate here, or with no type for one a gap");
const WAIT: ShapeOption = ShapeOption {
    default: &["0"],
    ..of_point("Wait", OptionKind::Number(WAITS), "The seconds that a patrol or a platform stays here")
};

const fn of_point(label: &'static str, kind: OptionKind, help: &'static str) -> ShapeOption {
    ShapeOption { key: "", property: "", label, kind, default: &[], help }
}

/// What can be done with the selected shape, in place of the line that names a model.
pub fn show_buttons(ui: &mut egui::Ui, document: &Document, controls: &Controls, requests: &mut Requests) {
    let Some(shape) = selected_shape(document) else { return };
    let level = document.shown();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        controls.button(ui, SHAPE.action, SHAPE.icon, "Points", requests);
        widgets::menu(ui, "Style", |ui| {
            for style in shape.kind.styles(&level.project) {
                if ui.button(style.name.as_str()).clicked() {
                    let set = |changes| Command::new(SetOptions { targets: vec![shape.id], changes }).into();
                    requests.push(options_of_style(style, shape.kind).map_or_else(Request::error, set));
                }
            }
            controls.items(ui, &[&[SAVE_STYLE]], requests);
        });
        controls.button(ui, BAKE, icons::ICON_LAYERS_CLEAR, "Bake", requests);
        if !shape.omitted.is_empty() {
            controls.button(ui, FILL_GAPS, icons::ICON_RESTORE, &counted(shape.omitted.len(), "gap"), requests);
        }
        let count = level.map.relations().generated.count(&shape.uid);
        if count > 0 && !matches!(shape.kind, Kind::River | Kind::Lake) {
            ui.weak(counted(count, "object"));
        }
    });
    for fault in &shape.faults {
        widgets::error_label(ui, &format!("It {fault}"));
    }
}

/// The options of the selected shapes, if those are of one kind. Gives the edit that they were moved to.
pub fn show_form(ui: &mut egui::Ui, document: &Document, toolbox: &Toolbox) -> Option<Command> {
    let selected = document.selected_shapes();
    let first = selected.first().filter(|first| selected.iter().all(|shape| shape.kind == first.kind))?;
    // While a number is dragged, it must go on from the value in the preview.
    let level = document.shown();
    let object = level.map.object(first.id)?;
    let shape = Shape::read(level, &object)?;
    let height = object.world_transform().pos.y.round();
    ui.separator();
    let chosen = toolbox.active::<ShapeTool>().and_then(|tool| tool.chosen_point(document));
    let mut moved = chosen.and_then(|(shape, index)| show_point(ui, document, shape, index));
    for (option, value) in options_to_show(&shape) {
        let start = [(&COUNT, 500.0), (&INTERVAL, 6.0)]
            .into_iter()
            .find(|(own, _)| *own == option)
            .map_or(height, |(_, start)| start);
        if let Some(value) = ui.push_id(option.key, |ui| option_field::show(ui, level, option, value, start)).inner {
            let targets = selected.iter().map(|shape| shape.id).collect();
            moved = Some(Command::new(SetOptions { targets, changes: vec![(option, Some(value))] }));
        }
    }
    moved
}

/// An area's ground comes before its long list of options for planting, which is left out while it plants nothing.
fn options_to_show(shape: &Shape) -> Vec<(&'static ShapeOption, &Value)> {
    let mut options: Vec<_> = shape.options.all().filter(|(option, _)| option.key != ORDER.key).collect();
    if shape.kind == Kind::Area {
        let is_among = |option: &ShapeOption, some: &[&ShapeOption]| some.iter().any(|own| own.key == option.key);
        let plants = options.iter().any(|(_, value)| matches!(value, Value::Mix(mix) if !mix.is_empty()));
        options.retain(|(option, _)| {
            if is_among(option, &[&LEVEL, &BANK_SLOPE]) {
                shape.options.flag(&FLATTEN)
            } else {
                plants || is_among(option, &[&TEXTURE, &FLATTEN, &TYPES, &CURVED, &CLEARING, &CLEARS])
            }
        });
        options.sort_by_key(|(option, _)| !is_among(option, &[&TEXTURE, &FLATTEN, &LEVEL, &BANK_SLOPE]));
    }
    options
}

fn show_point(ui: &mut egui::Ui, document: &Document, mut shape: Shape, index: usize) -> Option<Command> {
    let level = document.shown();
    let old = shape.points[index];
    let mut point = old;
    let mut at = point.at.to_array();
    widgets::pair(ui, &format!("Point {}", index + 1), ["X", "Z"], &mut at, |number| number.speed(0.1));
    // The shape's Position, just below, is measured from its zone's centre.
    widgets::labelled(ui, "", |ui| widgets::truncated_label(ui, egui::RichText::new("from the world's origin").weak()));
    point.at = at.into();
    if shape.kind.has_width() {
        let ground = GroundLine::draped(document, shape.zone, [old.at]).points[0].y;
        let starts = [shape.options.number(&WIDTH), (ground * 10.0).round() / 10.0];
        for ((option, own), start) in
            [(&POINT_WIDTH, &mut point.width), (&POINT_HEIGHT, &mut point.height)].into_iter().zip(starts)
        {
            if let Some(value) = option_field::show(ui, level, option, &own.map_or(Value::Unset, Value::Number), start)
            {
                *own = if let Value::Number(number) = value { Some(number) } else { None };
            }
        }
    }
    if shape.kind == Kind::Route
        && let Some(Value::Number(wait)) = option_field::show(ui, level, &WAIT, &Value::Number(point.wait), 0.0)
    {
        point.wait = wait;
    }
    let flags = [
        (&BRIDGE, &mut point.is_bridge, shape.kind == Kind::Road),
        (&GATE, &mut point.is_gate, matches!(shape.kind, Kind::Road | Kind::Line)),
    ];
    for (option, own, _) in flags.into_iter().filter(|(.., applies)| *applies) {
        *own ^= option_field::show(ui, level, option, &Value::Flag(*own), 0.0).is_some();
    }
    ui.separator();
    shape.points[index] = point;
    (point != old).then(|| Command::new(Reshape { target: shape.id, points: shape.points }))
}
