//! The selection's position, rotation and scale.

use editor_edit::commands::{Command, tidy};
use editor_session::document::Document;
use editor_session::tools::Intent;
use eframe::egui::{self, RichText};
use engine_level::prelude::*;
use engine_map::Object;
use engine_map::syntax::properties::TRANSFORM;

use super::entry::{Field, Vector};
use super::summary::Numbers;
use super::{GAP, Inspector};
use crate::workbench::Requests;
use crate::{theme, widgets};

const AXIS_LABEL_WIDTH: f32 = 13.0;

impl Inspector {
    pub(super) fn show_transform(
        &mut self,
        ui: &mut egui::Ui,
        document: &Document,
        only: Option<Object<'_>>,
        requests: &mut Requests,
    ) {
        self.numbers.take_if(|numbers| numbers.version != document.selection_version());
        let numbers = self.numbers.get_or_insert_with(|| Numbers::of(document)).clone();
        let width = ((ui.available_width() - 5.0 * GAP) / 3.0 - AXIS_LABEL_WIDTH).floor().max(20.0);
        for ((vector, texts), name) in Vector::ALL.into_iter().zip(&numbers.vectors).zip(TRANSFORM) {
            show_caption(
                ui,
                vector,
                only.is_some_and(|object| object.has_damaged(name)),
                only.is_some_and(|object| object.is_terrain()),
            );
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = GAP;
                for (axis, text) in texts.iter().enumerate() {
                    let label = RichText::new(["X", "Y", "Z"][axis]).color(theme::axis_text(ui, axis));
                    let handle = ui.add_sized(
                        [AXIS_LABEL_WIDTH, ui.spacing().interact_size.y],
                        egui::Label::new(label).sense(egui::Sense::DRAG),
                    );
                    self.scrub(
                        &handle.on_hover_and_drag_cursor(egui::CursorIcon::ResizeHorizontal),
                        document,
                        vector,
                        axis,
                        requests,
                    );
                    self.typing.field(
                        ui,
                        Field::Number(vector, axis),
                        text.as_deref(),
                        width,
                        document.selection(),
                        requests,
                    );
                }
            });
        }
        widgets::row_from_right(ui, |ui| {
            self.typing.field(
                ui,
                Field::WholeScale,
                numbers.whole_scale.as_deref(),
                width,
                document.selection(),
                requests,
            );
            ui.weak("all three");
        });
    }

    /// Dragging an axis label previews a change, and releasing it makes one edit.
    fn scrub(
        &mut self,
        handle: &egui::Response,
        document: &Document,
        vector: Vector,
        axis: usize,
        requests: &mut Requests,
    ) {
        if handle.drag_started() {
            self.scrub = Some(Scrub { vector, axis, points: 0.0 });
        }
        if handle.drag_delta().x == 0.0 && !handle.drag_stopped() {
            return;
        }
        let Some(scrub) = &mut self.scrub else { return };
        scrub.points += handle.drag_delta().x;
        let command = scrub.command(document);
        if handle.drag_stopped() {
            self.scrub = None;
        }
        requests.push(match self.scrub {
            _ if handle.ctx.input(|input| input.key_pressed(egui::Key::Escape)) => Intent::CancelPreview,
            Some(_) => Intent::Preview(command),
            None => Intent::Edit(command),
        });
    }
}

/// Names a vector, and says what its numbers are measured in or from.
fn show_caption(ui: &mut egui::Ui, vector: Vector, is_damaged: bool, is_terrain: bool) {
    ui.horizontal(|ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        ui.label(format!("{vector:?}"));
        match vector {
            _ if is_damaged => ui.colored_label(ui.visuals().error_fg_color, "damaged in the file"),
            Vector::Position if is_terrain => ui.weak("the zone's centre in the world"),
            Vector::Position => ui.weak("from the zone's centre"),
            Vector::Rotation => ui.weak("degrees"),
            Vector::Scale => ui.weak(""),
        };
    });
}

/// The drag of an axis label.
pub(super) struct Scrub {
    vector: Vector,
    axis: usize,
    /// How far the pointer has gone to the right.
    points: f32,
}

impl Scrub {
    pub(super) fn command(&self, document: &Document) -> Command {
        let Self { vector, axis, points } = *self;
        let per_point = match vector {
            Vector::Position => 0.05,
            Vector::Rotation => 0.5,
            Vector::Scale => 0.01,
        };
        let by = tidy(f64::from(points.round()) * per_point);
        if by == 0.0 {
            return Command::Set(Vec::new());
        }
        let objects = document.level().map.objects(document.selection().iter().copied());
        let changes = objects
            .iter()
            .map(|object| (object.id(), vector.change(axis, vector.shown(&object.transform(), axis) + by)));
        Command::Set(changes.collect())
    }
}
