//! What the mouse does now, and the state of the map.

use eframe::egui::{self, RichText};

use super::actions::Action;
use super::{Editor, Requests};
use crate::check::Severity;
use crate::counted;
use crate::tools::Tool;

pub fn show(ui: &mut egui::Ui, editor: &Editor, requests: &mut Requests) {
    let (document, layout) = (&editor.document, egui::Layout::right_to_left(egui::Align::Center));
    ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 20.0), layout, |ui| {
        let errors = document.problems().iter().filter(|problem| problem.severity == Severity::Error).count();
        let problems = match (errors, document.problems().len()) {
            (0, 0) => RichText::new("No problems").weak(),
            (0, warnings) => RichText::new(counted(warnings, "warning")).color(ui.visuals().warn_fg_color),
            (errors, _) => RichText::new(counted(errors, "error")).color(ui.visuals().error_fg_color),
        };
        if ui
            .add(egui::Button::new(problems).frame_when_inactive(false))
            .on_hover_text(Action::ShowProblems.label())
            .clicked()
        {
            requests.push(Action::ShowProblems);
        }
        ui.separator();
        let map = &document.level().map;
        ui.weak(format!(
            "{}, {}, {}",
            counted(map.zones().len(), "zone"),
            counted(map.object_count(), "object"),
            map.encoding()
        ));
        if let Some(progress) = document.level().assets.progress() {
            let text = format!("Loading {} of {}", progress.done + 1, counted(progress.total, "file"));
            ui.add(
                egui::ProgressBar::new(progress.done as f32 / progress.total as f32).desired_width(190.0).text(text),
            );
        }
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.add(egui::Label::new(hint(editor)).truncate())
        });
    });
}

fn hint(editor: &Editor) -> String {
    const CAMERA: &str = "Right button: look, with WASD to fly  ·  Middle or Alt: orbit  ·  Wheel: zoom  ·  F: frame";
    if editor.play().is_some() {
        return "Playing a copy of the map  ·  F8 returns to the editor".to_owned();
    }
    if let Some(speed) = editor.viewport.flying_speed() {
        return format!("WASD: fly  ·  E and Q: up and down  ·  Shift: faster  ·  Wheel: speed ({speed:.0} a second)");
    }
    match editor.toolbox.tool() {
        _ if editor.toolbox.is_dragging() => "Release to finish  ·  Ctrl: snap  ·  Esc: cancel".to_owned(),
        Tool::Place(model) => format!("Click the ground to place {}  ·  Esc: stop placing", model.name),
        Tool::Gizmo(_) if !editor.document.selection().is_empty() => format!("Drag a handle  ·  {CAMERA}"),
        _ => format!("Click: select  ·  {CAMERA}"),
    }
}
