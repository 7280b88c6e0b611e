//! The list of the players' paths: a switch for each player, and under it a row for each of their marks.

use std::rc::Rc;

use editor_edit::wording::counted;
use editor_session::review::{Mark, PlayerTrail, Trails};
use eframe::egui::{self, RichText};
use engine_host::player_colour;
use engine_runtime::PlayerId;

use super::Review;
use super::paths::icon_of;
use crate::dock::Tab;
use crate::widgets::{self, ROW_HEIGHT};
use crate::workbench::Requests;

pub fn show(ui: &mut egui::Ui, trails: &Trails<PlayerId>, requests: &mut Requests) {
    if trails.all().is_empty() {
        return widgets::empty_state(ui, "No paths. They are drawn while you host a play-test");
    }
    let mut rows = Vec::new();
    for own in trails.all() {
        rows.push((own, None));
        if own.is_shown {
            rows.extend(own.trail.marks().iter().map(|mark| (own, Some(mark))));
        }
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, in_view| {
        for &(own, mark) in &rows[in_view] {
            match mark {
                Some(mark) => show_mark(ui, &own.name, *mark, requests),
                None => show_player(ui, own, requests),
            }
        }
    });
}

fn show_player(ui: &mut egui::Ui, own: &PlayerTrail<PlayerId>, requests: &mut Requests) {
    widgets::row_from_right(ui, |ui| {
        ui.weak(counted(own.trail.marks().len(), "mark"));
        widgets::rest_of_row(ui, |ui| {
            let player = own.player;
            let mut is_shown = own.is_shown;
            if ui.checkbox(&mut is_shown, "").accessible_name(format!("Path of {}", own.name)).changed() {
                requests.run(move |workbench| {
                    Rc::make_mut(&mut workbench.feature_mut::<Review>().trails).set_shown(player, is_shown);
                });
            }
            let (swatch, _) = ui.allocate_exact_size(egui::vec2(14.0, 4.0), egui::Sense::hover());
            ui.painter().rect_filled(swatch, 2.0, player_colour(player));
            widgets::truncated_label(ui, RichText::new(&own.name).strong());
        });
    });
}

fn show_mark(ui: &mut egui::Ui, name: &str, mark: Mark, requests: &mut Requests) {
    let row = widgets::list_row(ui, false, || format!("{name}: {}", mark.incident));
    widgets::row_text(ui, row.rect, 26.0, icon_of(mark.incident).rich_text());
    widgets::row_text(ui, row.rect, 46.0, mark.incident.to_string());
    widgets::row_text(ui, row.rect, row.rect.width() - 42.0, RichText::new("Go to").weak());
    if row.clicked() {
        requests.run(move |workbench| {
            workbench.camera.stand_behind(workbench.session.document(), mark.at, mark.yaw);
            workbench.layout.reveal(Tab::Viewport);
        });
    }
}
