//! What the inspector shows while nothing is selected: the current zone, its location and what they load.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use editor_edit::wording::{counted, location_title};
use editor_session::document::{Document, SelectionChange};
use editor_session::tools::Intent;
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_assets::LoadMode;
use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Location, Zone};

use super::locations;
use crate::dock::Tab;
use crate::workbench::{Controls, Feature, PanelContext, Requests};
use crate::{theme, widgets};

#[derive(Default)]
pub struct ZoneDetails {
    /// What the current location loads, with the version of the document that this was counted for.
    cost: Option<(u64, Cost)>,
}

impl Feature for ZoneDetails {
    /// It has the inspector's tab while nothing is selected.
    fn tab(&self, document: &Document) -> Option<Tab> {
        if document.selection().is_empty() { Some(Tab::Inspector) } else { None }
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        self.show(ui, context.document, context.controls, context.requests);
    }

    fn reset(&mut self) {
        *self = Self::default();
    }
}

/// What a location loads. A file that has several names counts once.
struct Cost {
    objects: usize,
    triangles: usize,
    images: usize,
    bytes: usize,
    /// Whether some terrain images are left out, since they have not been read yet.
    is_partial: bool,
    /// Each model's name and its bytes, textures included. The heaviest comes first.
    models: Vec<(String, usize)>,
}

impl ZoneDetails {
    fn show(&mut self, ui: &mut egui::Ui, document: &Document, controls: &Controls, requests: &mut Requests) {
        let level = document.level();
        let found = document.current_zone().and_then(|zone| Some((zone, level.map.zone_index(zone.id())?)));
        let Some((zone, index)) = found else { return widgets::empty_state(ui, "This map has no zones") };
        let location = level.map.locations().of_zone(index);
        self.cost.take_if(|(version, _)| *version != document.version());
        let (_, cost) = self.cost.get_or_insert_with(|| (document.version(), Cost::of(level, location)));
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            show_zone_heading(ui, zone, controls, requests);
            show_zone(ui, document, zone, requests);
            show_models(ui, level, index, zone, location);
            ui.separator();
            show_location_heading(ui, level, level.map.locations().index_of_zone(index), controls, requests);

            ui.label(format!("{} with {}", counted(location.zones().len(), "zone"), counted(cost.objects, "object")));
            ui.label(format!(
                "Loads {}{} in all: {} of {} triangles, and {}",
                if cost.is_partial { "at least " } else { "" },
                size(cost.bytes),
                counted(cost.models.len(), "model"),
                cost.triangles,
                counted(cost.images, "terrain image")
            ));
            ui.collapsing("By model", |ui| {
                for (name, bytes) in &cost.models {
                    ui.label(format!("{name}   {}", size(*bytes)));
                }
            });
        });
    }
}

fn show_zone_heading(ui: &mut egui::Ui, zone: &Zone, controls: &Controls, requests: &mut Requests) {
    widgets::row_from_right(ui, |ui| {
        ui.menu_button(icons::ICON_MORE_HORIZ.rich_text().size(15.0), |ui| super::menu(ui, controls, requests))
            .response
            .accessible_name("Zone menu");
        if let Some(terrain) = zone.terrain()
            && ui.button("Terrain").on_hover_text("Select it, to edit its position and properties").clicked()
        {
            requests.push(SelectionChange::Only(vec![terrain.id]));
        }
        widgets::rest_of_row(ui, |ui| {
            ui.add(
                egui::Label::new(RichText::new(zone.title().replace("zone ", "Zone ")).size(16.0).strong()).truncate(),
            )
        });
    });
}

/// `rank` is the location's index in the map.
fn show_location_heading(ui: &mut egui::Ui, level: &Level, rank: usize, controls: &Controls, requests: &mut Requests) {
    widgets::row_from_right(ui, |ui| {
        controls.button(ui, locations::RENAME, icons::ICON_EDIT, "", requests);
        widgets::rest_of_row(ui, |ui| {
            ui.label(icons::ICON_CIRCLE.rich_text().color(theme::location_colour(rank)));
            ui.add(egui::Label::new(RichText::new(location_title(&level.map, rank)).size(16.0).strong()).truncate());
        });
    });
}

fn show_zone(ui: &mut egui::Ui, document: &Document, zone: &Zone, requests: &mut Requests) {
    let centre = zone.centre();
    let size = document
        .zone_scene(zone.id())
        .and_then(|scene| scene.ground.as_ref())
        .filter(|ground| ground.unknown.is_none() || zone.terrain().is_some_and(|terrain| terrain.size.is_some()))
        .map(|ground| ground.footprint.size().map(editor_edit::commands::tidy));
    ui.weak(format!(
        "{}at {}; {}; {}",
        size.map(|size| format!("{} × {}, ", size.x, size.y)).unwrap_or_default(),
        centre.x,
        centre.y,
        centre.z
    ));
    ui.horizontal_wrapped(|ui| {
        let links = Side::ALL.map(|side| document.level().map.neighbor(zone, side).map(|other| (side, other)));
        let is_alone = document.level().map.location_of(zone.id()).is_none_or(|location| location.zones().len() == 1);
        ui.label(match links.iter().all(Option::is_none) {
            true if is_alone => "It links to no zone",
            true => "It links to no zone, like a backdrop",
            false => "Links",
        });
        for (side, other) in links.into_iter().flatten() {
            if ui
                .small_button(format!("{} {}", side.name(), other.number().unwrap_or_default()))
                .on_hover_text("Make that zone current")
                .clicked()
            {
                requests.push(Intent::MakeCurrent(other.id()));
            }
        }
    });
}

fn show_models(ui: &mut egui::Ui, level: &Level, index: usize, zone: &Zone, location: &Location) {
    let mut lenders = BTreeMap::<usize, Vec<&str>>::new();
    for name in zone.used_types() {
        if let Some(lender) = location.declaring_zone(name)
            && lender != index
        {
            lenders.entry(lender).or_default().push(name.as_str());
        }
    }
    let own: Vec<_> = zone.declarations().iter().map(|model| model.name.as_str()).collect();
    let borrowed = lenders
        .into_iter()
        .map(|(lender, names)| (format!("Borrows from {}", level.map.zones()[lender].title()), names));
    for (heading, names) in
        [("Declares".to_owned(), own)].into_iter().chain(borrowed).filter(|(_, names)| !names.is_empty())
    {
        ui.add_space(3.0);
        ui.label(heading);
        ui.weak(names.join(", "));
    }
}

impl Cost {
    fn of(level: &Level, location: &Location) -> Self {
        let zones = &level.map.zones()[location.zones()];
        let mut seen = HashSet::new();
        let mut textures = HashMap::new();
        let mut cost = Self {
            objects: zones.iter().map(|zone| zone.object_count()).sum(),
            triangles: 0,
            images: 0,
            bytes: 0,
            is_partial: false,
            models: Vec::new(),
        };
        for declaration in location.declarations() {
            let model = level.ask_model(declaration, LoadMode::Background).and_then(Result::ok);
            let Some(model) = model.filter(|model| seen.insert(Arc::as_ptr(model).addr())) else { continue };
            let images = model
                .parts
                .iter()
                .flat_map(|part| [&part.material.texture, &part.material.emissive_texture])
                .filter_map(|slot| slot.image.as_ref());
            let own: HashMap<_, usize> = images.map(|image| (Arc::as_ptr(image), image.bytes_uploaded())).collect();
            let mesh = size_of_val(&model.vertices[..]) + size_of_val(&model.indices[..]);
            cost.models.push((declaration.name.to_string(), mesh + own.values().sum::<usize>()));
            cost.triangles += model.triangle_count();
            cost.bytes += mesh;
            textures.extend(own);
        }
        for path in zones.iter().filter_map(|zone| zone.terrain()).flat_map(|terrain| terrain.images()) {
            match level.image(path, LoadMode::Background) {
                Some(Ok(image)) if seen.insert(Arc::as_ptr(&image).addr()) => {
                    cost.images += 1;
                    cost.bytes += image.size().element_product() as usize * size_of::<engine_assets::raster::Pixel>();
                }
                Some(_) => {}
                None => cost.is_partial = true,
            }
        }
        cost.bytes += textures.values().sum::<usize>();
        cost.models.sort_by_key(|(_, bytes)| std::cmp::Reverse(*bytes));
        cost
    }
}

fn size(bytes: usize) -> String {
    if bytes < 1_000_000 { format!("{} kB", bytes.div_ceil(1000)) } else { format!("{:.1} MB", bytes as f64 / 1e6) }
}
