//! What the mouse does now, and the state of the map.

use editor_edit::wording::counted;
use editor_session::document::Document;
use eframe::egui::text::LayoutJob;
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_level::prelude::*;
use engine_level::scene::Marks;

use crate::dock::Tab;
use crate::features::viewport::Viewport;
use crate::features::{objects, play, problems};
use crate::mac::key_names;
use crate::workbench::{Controls, HintContext, Keyboard, Requests, Workbench};
use crate::{progress, widgets};

const PROGRESS_BAR_WIDTH: f32 = 190.0;

pub fn show(
    ui: &mut egui::Ui,
    workbench: &Workbench,
    keyboard: Keyboard,
    controls: &Controls,
    requests: &mut Requests,
) {
    let document = workbench.document();
    let from_right = egui::Layout::right_to_left(egui::Align::Center);
    ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 20.0), from_right, |ui| {
        show_problems(ui, document, requests);
        play::show_in_status_bar(ui, workbench, requests);
        show_work_in_progress(ui, workbench);
        if let Some(cause) = workbench.session.autosave_failure() {
            ui.colored_label(ui.visuals().error_fg_color, "No crash recovery").on_hover_text(cause);
        }
        show_locked_and_hidden(ui, document, controls, requests);
        let hints = lay_out_hints(ui, &hints(ui, workbench, keyboard, controls));
        show_figures(ui, workbench, ui.painter().layout_job(hints.clone()).size().x);
        widgets::rest_of_row(ui, |ui| widgets::truncated_label(ui, hints));
    });
}

/// Says where the ground under the cursor is, or else how large the map is, unless the hints need that room.
fn show_figures(ui: &mut egui::Ui, workbench: &Workbench, width_of_hints: f32) {
    let map = &workbench.document().level().map;
    let text = match workbench.camera.ground_under_cursor(workbench.document()) {
        Some(hit) => format!("X {:.1}   Z {:.1}   Height {:.1}", hit.point.x, hit.point.z, hit.point.y),
        None => {
            let zones = counted(map.zones().len(), "zone");
            format!("{zones}, {}, {}", counted(map.object_count(), "object"), map.encoding())
        }
    };
    let galley = widgets::clipped_text(ui, RichText::new(text).weak(), ui.available_width() - width_of_hints - 30.0);
    if !galley.elided {
        ui.separator();
        ui.label(galley);
    }
}

/// Sets the keys of each hint apart from what they do.
fn lay_out_hints(ui: &egui::Ui, hints: &[String]) -> LayoutJob {
    let format = |colour| egui::TextFormat::simple(egui::TextStyle::Body.resolve(ui.style()), colour);
    let mut job = LayoutJob::default();
    for hint in hints {
        let gap = if job.is_empty() { "" } else { "    " };
        let hint = key_names(ui, hint);
        let (keys, effect) = hint.split_at(hint.find(": ").unwrap_or(0));
        job.append(&format!("{gap}{keys}"), 0.0, format(ui.visuals().text_color()));
        job.append(effect, 0.0, format(ui.visuals().weak_text_color()));
    }
    job
}

fn show_problems(ui: &mut egui::Ui, document: &Document, requests: &mut Requests) {
    let tally = document.tally(None);
    let errors = counted(tally.errors, "error");
    let warnings = counted(tally.warnings, "warning");
    let text = match (tally.errors, tally.warnings) {
        (0, 0) if document.is_checking() => {
            RichText::new(format!("Checking: {}%", document.checker().percent_done())).weak()
        }
        (0, 0) => RichText::new("No problems").weak(),
        (0, _) => RichText::new(warnings).color(ui.visuals().warn_fg_color),
        (_, 0) => RichText::new(errors).color(ui.visuals().error_fg_color),
        (_, _) => RichText::new(format!("{errors}, {warnings}")).color(ui.visuals().error_fg_color),
    };
    let button = ui.add(egui::Button::new(text).frame_when_inactive(false));
    if button.on_hover_text(problems::SHOW_PROBLEMS.label()).clicked() {
        requests.push(problems::SHOW_PROBLEMS);
    }
    let conflicts = document.unsettled_conflicts();
    if conflicts > 0 {
        let text = RichText::new(counted(conflicts, "open conflict")).color(ui.visuals().warn_fg_color);
        if ui.add(egui::Button::new(text).frame_when_inactive(false)).clicked() {
            requests.run(|workbench| workbench.layout.reveal(Tab::Conflicts));
        }
    }
}

fn show_work_in_progress(ui: &mut egui::Ui, workbench: &Workbench) {
    if let Some(loading) = workbench.document().level().assets.progress() {
        let text = format!("Loading {} of {}", loading.done + 1, counted(loading.total, "file"));
        let bar = egui::ProgressBar::new(loading.done as f32 / loading.total as f32);
        ui.add(bar.desired_width(PROGRESS_BAR_WIDTH).text(text));
    }
    let mut tasks: Vec<_> = workbench.features.iter().filter_map(|feature| feature.task()).collect();
    tasks.extend(workbench.session.running_save().map(|task| ("Saving", task)));
    tasks.extend(workbench.session.running_scan().map(|task| ("Looking for changes", task)));
    for (title, task) in tasks {
        if progress::is_noticeable(ui, task) {
            if widgets::icon_button(ui, icons::ICON_CLOSE, &format!("Stop {}", title.to_lowercase())).clicked() {
                task.cancel();
            }
            ui.add(progress::bar(task, title).desired_width(PROGRESS_BAR_WIDTH));
        }
    }
}

fn show_locked_and_hidden(ui: &mut egui::Ui, document: &Document, controls: &Controls, requests: &mut Requests) {
    if !document.locked().is_empty() {
        let text = format!("{} locked", count_of(document.locked()));
        controls.button(ui, objects::UNLOCK_ALL, icons::ICON_LOCK, &text, requests);
    }
    let mask = document.scene().mask();
    if controls.is_enabled(objects::SHOW_ALL) {
        let text = match &mask.isolated {
            Some(isolated) => format!("{} isolated", count_of(isolated)),
            None => format!("{} hidden", count_of(&mask.hidden)),
        };
        controls.button(ui, objects::SHOW_ALL, icons::ICON_VISIBILITY_OFF, &text, requests);
    }
}

/// Such as "2 objects and 1 type".
fn count_of(marks: &Marks) -> String {
    let counts = [(marks.objects.len(), "object"), (marks.types.len(), "type"), (marks.layers.len(), "layer")];
    let words: Vec<_> =
        counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)).collect();
    words.join(" and ")
}

fn hints(ctx: &egui::Context, workbench: &Workbench, keyboard: Keyboard, controls: &Controls) -> Vec<String> {
    let camera = &workbench.camera;
    let context =
        HintContext { ctx, document: workbench.document(), options: &workbench.settings.tools, camera, controls };
    if workbench.feature::<Viewport>().is_flying() {
        let speed = format!("Wheel: speed ({:.0} a second)", camera.rig.fly_speed);
        context.list(&["WASD: fly", "E and Q: up and down", "Shift: faster", &speed])
    } else if play::is_playing(workbench) && keyboard == Keyboard::Taken {
        let stop = context.keys(&[play::STOP], "back to the editor");
        context.list(&["Playing a copy of the map, which follows your edits", &stop])
    } else {
        workbench.registry.tools.active(&workbench.toolbox).map(|tool| tool.hints(&context)).unwrap_or_default()
    }
}
