//! What the mouse does now, and the state of the map.

use editor_edit::wording::counted;
use editor_session::document::Document;
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_level::prelude::*;
use engine_level::scene::Marks;

use crate::dock::Tab;
use crate::features::viewport::Viewport;
use crate::features::{objects, play, problems};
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
        ui.separator();
        let map = &document.level().map;
        ui.weak(format!(
            "{}, {}, {}",
            counted(map.zones().len(), "zone"),
            counted(map.object_count(), "object"),
            map.encoding()
        ));
        play::show_in_status_bar(ui, workbench, requests);
        show_work_in_progress(ui, workbench);
        if let Some(cause) = workbench.session.autosave_failure() {
            ui.colored_label(ui.visuals().error_fg_color, "No crash recovery").on_hover_text(cause);
        }
        show_locked_and_hidden(ui, document, controls, requests);
        let hints = hints(ui, workbench, keyboard, controls).join("  ·  ");
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.add(egui::Label::new(hints).truncate())
        });
    });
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
