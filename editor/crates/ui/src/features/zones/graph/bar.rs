//! The bar over the zone graph: the list of locations, and the zone menu.

use editor_edit::wording::{counted, location_title};
use editor_session::document::Document;
use editor_session::tools::Intent;
use eframe::egui;
use egui_material_icons::icons;
use engine_level::prelude::*;
use engine_map::Map;

use super::ZoneGraph;
use super::chart::around;
use crate::features::camera::fly_to;
use crate::features::zones;
use crate::workbench::{Controls, Requests};
use crate::{theme, widgets};

impl ZoneGraph {
    pub(super) fn show_bar(
        &mut self,
        ui: &mut egui::Ui,
        document: &Document,
        controls: &Controls,
        requests: &mut Requests,
    ) {
        let map = &document.shown().map;
        let zones = document.scene().zones();
        let here = self
            .seen_current
            .and_then(|zone| map.zone_index(zone))
            .map_or(0, |index| map.locations().index_of_zone(index));
        widgets::row_from_right(ui, |ui| {
            let menu =
                ui.menu_button(icons::ICON_MORE_HORIZ.rich_text().size(15.0), |ui| zones::menu(ui, controls, requests));
            menu.response.accessible_name("Zone actions");
            if widgets::icon_button(ui, icons::ICON_FIT_SCREEN, "Show every zone").clicked() {
                self.chosen = Some(around(zones));
            }

            let list = egui::ComboBox::from_id_salt("locations")
                .width(ui.available_width())
                .truncate()
                .selected_text(location_entry(map, here));
            let list = list.show_ui(ui, |ui| {
                for (index, location) in map.locations().all().iter().enumerate() {
                    if ui.selectable_label(index == here, location_entry(map, index)).clicked() {
                        self.chosen = Some(around(&zones[location.zones()]));
                        let first = map.zones()[location.zones().start].id();
                        requests.push(Intent::MakeCurrent(first));
                        requests.push(fly_to(first));
                    }
                }
            });
            list.response.accessible_name("Locations");
        });
    }
}

/// A location's line in the list: a dot of its colour, its title and its number of zones.
fn location_entry(map: &Map, index: usize) -> egui::text::LayoutJob {
    let mut job = egui::text::LayoutJob::default();
    let format = |color| egui::TextFormat { color, font_id: egui::FontId::proportional(13.0), ..Default::default() };
    job.append(icons::ICON_CIRCLE.codepoint, 0.0, format(theme::location_colour(index)));
    let text =
        format!("{}, {}", location_title(map, index), counted(map.locations().all()[index].zones().len(), "zone"));
    job.append(&text, 5.0, format(egui::Color32::PLACEHOLDER));
    job
}
