//! What the mouse does now, and the state of the map.

use editor_edit::wording::counted;
use editor_session::tools::{Doing, GizmoKind, LandTool, Sculpting, Tool};
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_level::prelude::*;
use engine_level::scene::Marks;

use super::actions::{Action, Controls};
use super::{Editor, Request, Requests, Tab, widgets};

pub fn show(ui: &mut egui::Ui, editor: &Editor, controls: &Controls, requests: &mut Requests) {
    let (document, layout) = (&editor.document, egui::Layout::right_to_left(egui::Align::Center));
    ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 20.0), layout, |ui| {
        let tally = document.tally(None);
        let problems = match (tally.errors, tally.warnings) {
            (0, 0) if document.is_checking() => {
                RichText::new(format!("Checking: {}%", document.checker().percent_done())).weak()
            }
            (0, 0) => RichText::new("No problems").weak(),
            (0, warnings) => RichText::new(counted(warnings, "warning")).color(ui.visuals().warn_fg_color),
            (errors, 0) => RichText::new(counted(errors, "error")).color(ui.visuals().error_fg_color),
            (errors, warnings) => {
                RichText::new(format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")))
                    .color(ui.visuals().error_fg_color)
            }
        };
        if ui
            .add(egui::Button::new(problems).frame_when_inactive(false))
            .on_hover_text(Action::ShowProblems.label())
            .clicked()
        {
            requests.push(Action::ShowProblems);
        }
        if let open @ 1.. = document.unsettled_conflicts() {
            let text = RichText::new(counted(open, "open conflict")).color(ui.visuals().warn_fg_color);
            if ui.add(egui::Button::new(text).frame_when_inactive(false)).clicked() {
                requests.push(Request::ShowTab(Tab::Conflicts));
            }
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
        let chores = [
            (editor.importing.as_ref().map(|task| &task.watch), "Adding models"),
            (editor.exporting.as_ref().map(|task| &task.watch), "Exporting"),
            (editor.traffic.save_watch(), "Saving"),
            (editor.traffic.look_watch(), "Looking for changes"),
            (editor.panels.changes.watch(), "Comparing"),
        ];
        for (watch, title) in chores {
            let Some(watch) = watch.filter(|watch| watch.is_noticed(ui)) else { continue };
            if widgets::icon_button(ui, icons::ICON_CLOSE, &format!("Stop {}", title.to_lowercase())).clicked() {
                watch.cancel();
            }
            ui.add(watch.bar(title).desired_width(190.0));
        }
        if let Some(trouble) = &editor.safekeeping.trouble {
            ui.colored_label(ui.visuals().error_fg_color, "No crash recovery").on_hover_text(trouble);
        }
        let (mask, locked) = (document.scene().mask(), document.locked());
        if !locked.is_empty() {
            controls.button(ui, Action::UnlockAll, (icons::ICON_LOCK, &format!("{} locked", marked(locked))), requests);
        }
        if !mask.is_empty() {
            let text = mask
                .isolated
                .as_ref()
                .map_or(format!("{} hidden", marked(&mask.hidden)), |it| format!("{} isolated", marked(it)));
            controls.button(ui, Action::ShowAll, (icons::ICON_VISIBILITY_OFF, &text), requests);
        }
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.add(egui::Label::new(hint(ui, editor, controls).join("  ·  ")).truncate())
        });
    });
}

fn marked(marks: &Marks) -> String {
    let counts =
        [(marks.objects.len(), "object"), (marks.types.len(), "type")].into_iter().filter(|(count, _)| *count > 0);
    counts.map(|(count, noun)| counted(count, noun)).collect::<Vec<_>>().join(" and ")
}

fn hint(ctx: &egui::Context, editor: &Editor, controls: &Controls) -> Vec<String> {
    let say = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect::<Vec<_>>();
    let keys = |actions: &[Action], does: &str| {
        format!(
            "{}: {does}",
            actions.iter().map(|action| controls.shortcut(ctx, *action)).collect::<Vec<_>>().join(" ")
        )
    };
    if editor.play().is_some()
        && editor.keyboard == super::actions::Keyboard::Taken
        && editor.viewport.flying_speed().is_none()
    {
        return say(&[
            "Playing a copy of the map, which follows your edits",
            &keys(&[Action::Stop], "back to the editor"),
        ]);
    }
    if let Some(speed) = editor.viewport.flying_speed() {
        return say(&[
            "WASD: fly",
            "E and Q: up and down",
            "Shift: faster",
            &format!("Wheel: speed ({speed:.0} a second)"),
        ]);
    }
    let snap = if editor.settings.tools.snap { "Ctrl: no snapping" } else { "Ctrl: snap" };
    let (cancel, turn) = (
        keys(&[Action::Cancel], "cancel"),
        format!(
            "{} and {} keys: turn",
            controls.shortcut(ctx, Action::TurnLeft),
            controls.shortcut(ctx, Action::TurnRight)
        ),
    );
    let camera = if editor.viewport.axis_view().is_some() { "Right button: pan" } else { "Right button: look and fly" };
    let repeat = keys(&[Action::Repeat], "repeat the duplicate");
    match (editor.toolbox.doing(), editor.toolbox.tool()) {
        (Doing::Dragging, _) => say(&[
            "Release to finish",
            &keys(&[Action::ConstrainX, Action::ConstrainY, Action::ConstrainZ], "one axis"),
            snap,
            &cancel,
        ]),
        (Doing::Boxing, _) => say(&["Release to select", "Ctrl or Shift: add to the selection", &cancel]),
        (Doing::Aiming, _) => say(&["Move sideways to turn it", "Release to place", snap, &cancel]),
        (Doing::Carrying, _) => say(&["Release in the viewport to place", &turn, snap, &cancel]),
        (Doing::Brushing, _) => say(&["Release to finish", &cancel]),
        (Doing::DrawingPath, _) => say(&[
            "Click: a corner",
            &format!("Double click or {}", keys(&[Action::FinishPath], "finish")),
            &keys(&[Action::Delete], "one corner back"),
            &cancel,
        ]),
        (_, &Tool::Land(tool)) => {
            let (options, size) =
                (&editor.settings.tools.land, keys(&[Action::SmallerBrush, Action::LargerBrush], "size"));
            let own: &[&str] = match tool {
                LandTool::Sculpt => match options.sculpting {
                    Sculpting::Raise => &["Drag: raise", "Ctrl: lower", "Shift: smooth", &size],
                    Sculpting::Lower => &["Drag: lower", "Ctrl: raise", "Shift: smooth", &size],
                    Sculpting::Smooth => &["Drag: smooth", &size],
                    Sculpting::Flatten => &["Drag: flatten", "Shift: smooth", &size],
                    Sculpting::Ramp => &["Drag from one end of the ramp to the other", "Shift: smooth", &size],
                    Sculpting::Noise => &["Drag: roughen", "Ctrl: the other way", "Shift: smooth", &size],
                },
                LandTool::Paint if options.texture.is_none() => &["Drag: erase paint", &size],
                LandTool::Paint => &["Drag: paint", "Ctrl: erase", &size],
                LandTool::Limits if options.blocks => &["Drag: block", "Ctrl: free", &size],
                LandTool::Limits => &["Drag: free", "Ctrl: block", &size],
                LandTool::Scatter if options.erases => &["Drag: erase", "Ctrl: scatter", &size],
                LandTool::Scatter => &["Drag: scatter", "Ctrl: erase", &size],
                LandTool::Path => &["Click: start a path", "Drag: draw one freehand", snap],
            };
            say(&[own, &[&keys(&[Action::Cancel], "stop")]].concat())
        }
        (_, Tool::Place(stamp)) => say(&[
            &format!("Click: place {}", stamp.name()),
            "Drag: place and turn",
            &turn,
            snap,
            &keys(&[Action::Cancel], "stop placing"),
        ]),
        (Doing::OverHandle, _) => say(&["Drag the handle", "Shift + drag: a copy", snap]),
        (Doing::OverSelected, Tool::Gizmo(GizmoKind::Rotate | GizmoKind::Scale)) => {
            say(&["Drag a handle", "Click again: what is behind", "Right click: menu"])
        }
        (Doing::OverSelected, _) if editor.document.can_repeat() => {
            say(&["Drag: slide over the ground", "Shift + drag: a copy", &repeat])
        }
        (Doing::OverSelected, _) => say(&[
            "Drag: slide over the ground",
            "Shift + drag: a copy",
            "Click again: what is behind",
            "Right click: menu",
        ]),
        (Doing::OverObject, tool) if *tool != Tool::Gizmo(GizmoKind::Move) => {
            say(&["Click: select", "Ctrl or Shift: add", "Drag: box select", "Right click: menu"])
        }
        (Doing::OverObject, _) => {
            say(&["Click: select", "Ctrl or Shift: add", "Drag: slide over the ground", "Right click: menu"])
        }
        (Doing::Nothing, _) => {
            say(&["Drag: box select", camera, "Middle or Alt: orbit", "Wheel: zoom", &keys(&[Action::Frame], "frame")])
        }
    }
}
