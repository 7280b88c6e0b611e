//! The current tool's options, in a strip above the picture.

use editor_edit::commands::Brush;
use editor_session::tools::{LandOptions, LandTool, Tool, ToolOptions};
use eframe::egui::{self, DragValue};
use egui_material_icons::icons;

use crate::actions::{Action, Controls};
use crate::{Request, Requests, widgets};

pub fn show(ui: &mut egui::Ui, tool: &Tool, old: &ToolOptions, controls: &Controls, requests: &mut Requests) {
    let mut options = old.clone();
    let area =
        egui::ScrollArea::horizontal().scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
    egui::Frame::new().inner_margin(egui::Margin { left: 6, right: 6, top: 4, bottom: 0 }).show(ui, |ui| {
        area.show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.set_height(24.0);
                ui.spacing_mut().item_spacing.x = 4.0;
                if let &Tool::Land(tool) = tool
                    && let Some(own) = options.land.brushes.get_mut(tool as usize)
                {
                    brush(ui, tool, own);
                    ui.separator();
                    controls.button(ui, Action::ToggleLimits, (icons::ICON_BLOCK, ""), requests);
                    return controls.button(ui, Action::ToggleReach, (icons::ICON_DIRECTIONS_WALK, ""), requests);
                }
                controls.button(ui, Action::ToggleSnap, (icons::ICON_GRID_ON, "Snap"), requests);
                number(ui, &mut options.grid_step, "Grid step", |it| it.range(0.001..=1e4).speed(0.05));
                if let Tool::Land(_) = tool {
                    return controls.button(ui, Action::FinishPath, (icons::ICON_CHECK, "Finish"), requests);
                }
                number(ui, &mut options.angle_step, "Angle step", |it| it.range(0.1..=180.0).suffix("°"));
                if let Tool::Place(_) = tool {
                    ui.separator();
                    placing(ui, &mut options);
                } else {
                    number(ui, &mut options.scale_step, "Scale step", |it| {
                        it.range(0.001..=10.0).speed(0.01).prefix("×")
                    });
                    ui.separator();
                    controls.button(ui, Action::ToggleLocalAxes, (icons::ICON_DEPLOYED_CODE, "Local axes"), requests);
                    controls.button(ui, Action::ToggleOwnOrigins, (icons::ICON_SCATTER_PLOT, "Own origins"), requests);
                    ui.separator();
                    controls.button(ui, Action::DropToGround, (icons::ICON_VERTICAL_ALIGN_BOTTOM, ""), requests);
                    controls.button(ui, Action::AlignToSlope, (icons::ICON_LANDSCAPE, ""), requests);
                    controls.button(ui, Action::Duplicate, (icons::ICON_CONTENT_COPY, ""), requests);
                    controls.button(ui, Action::Repeat, (icons::ICON_REPEAT, ""), requests);
                }
            });
        });
    });
    if options != *old {
        requests.push(Request::SetOptions(Box::new(options)));
    }
}

fn brush(ui: &mut egui::Ui, tool: LandTool, brush: &mut Brush) {
    ui.spacing_mut().slider_width = 64.0;
    let [least, most] = LandOptions::RADII;
    let dials = [
        ("Radius", &mut brush.radius, least..=most, true),
        ("Strength", &mut brush.strength, 0.02..=1.0, matches!(tool, LandTool::Sculpt | LandTool::Paint)),
        ("Falloff", &mut brush.falloff, 0.0..=1.0, tool != LandTool::Limits),
    ];
    for (name, value, range, _) in dials.into_iter().filter(|(.., counts)| *counts) {
        let is_size = *range.end() > 1.0;
        ui.label(name);
        let slider = egui::Slider::new(value, range.clone())
            .logarithmic(is_size)
            .show_value(false)
            .clamping(egui::SliderClamping::Edits);
        ui.add(slider.max_decimals(2)).accessible_name(format!("{name} slider"));
        number(ui, value, &format!("Brush {}", name.to_lowercase()), |it| {
            it.range(range).speed(if is_size { 0.1 } else { 0.01 })
        });
    }
}

fn placing(ui: &mut egui::Ui, options: &mut ToolOptions) {
    ui.toggle_value(&mut options.place_on_objects, "On objects")
        .on_hover_text("Place on top of other objects, not only on the ground");
    ui.toggle_value(&mut options.place_along_slope, "Along slope")
        .on_hover_text("Tilt each new object with the ground");
    ui.toggle_value(&mut options.random_yaw, "Random yaw");
    ui.toggle_value(&mut options.random_scale, "Random scale");
    if options.random_scale {
        for (factor, name) in options.scale_range.iter_mut().zip(["Least scale", "Greatest scale"]) {
            number(ui, factor, name, |it| it.range(0.01..=100.0).speed(0.01));
        }
    }
}

fn number(ui: &mut egui::Ui, value: &mut f64, name: &str, set_up: impl FnOnce(DragValue<'_>) -> DragValue<'_>) {
    ui.add(set_up(widgets::number(value))).accessible_name(name).on_hover_text(name);
}
