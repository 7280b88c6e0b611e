//! The heading of one layer, with its colour, its switches and its menu.

use editor_edit::commands::Command;
use editor_edit::commands::layers::EditLayer;
use editor_edit::wording::grouped;
use editor_session::document::{Document, SelectionChange, VisibilityChange};
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_level::scene::Marks;
use engine_map::Name;
use engine_map::project::Layer;

use crate::features::groups::layers::{self, NO_LAYER};
use crate::features::row_switches::{self, Switches, room_for_text};
use crate::theme;
use crate::widgets::{self, ROW_HEIGHT};
use crate::workbench::Requests;

pub struct Heading<'a> {
    /// `None` for the objects that are on no layer.
    pub layer: Option<&'a Layer>,
    pub count: usize,
    pub is_collapsed: bool,
}

impl Heading<'_> {
    fn name(&self) -> Option<Name> {
        self.layer.map(|layer| layer.name.clone())
    }

    fn marks(&self) -> Marks {
        Marks { layers: [self.name()].into(), ..Marks::default() }
    }

    /// Draws the row, and says whether its arrow was clicked.
    pub fn show(
        &self,
        ui: &mut egui::Ui,
        document: &Document,
        held_colour: &mut Option<(Name, [u8; 3])>,
        requests: &mut Requests,
    ) -> (egui::Response, bool) {
        let name = self.name();
        let title = name.as_ref().map_or(NO_LAYER, Name::as_str);
        let row = widgets::list_row(ui, false, || format!("Layer {title}"));
        let room = room_for_text(row.rect);
        let is_folded = row_switches::arrow(ui, &row, 0.0, !self.is_collapsed, title);
        let colour = self.layer.map_or(ui.visuals().weak_text_color(), layers::colour_of);
        let swatch = egui::Rect::from_center_size(
            row.rect.left_center() + egui::vec2(ROW_HEIGHT + 6.0, 0.0),
            egui::Vec2::splat(11.0),
        );
        ui.painter().rect_filled(swatch, 2.0, colour);

        let mask = document.scene().mask();
        let is_left_out = |only: &Marks| !only.layers.is_empty() && !only.layers.contains(&name);
        let is_hidden = mask.hidden.layers.contains(&name) || mask.isolated.as_ref().is_some_and(is_left_out);
        let mut parts = vec![if is_hidden { RichText::new(title).weak() } else { RichText::new(title).strong() }];
        if document.current_layer() == name {
            parts.push(icons::ICON_EDIT.rich_text().color(theme::ACCENT));
        }
        if self.layer.is_some_and(|layer| layer.is_editor_only) {
            parts.push(icons::ICON_VIDEOGAME_ASSET_OFF.rich_text());
        }
        parts.push(RichText::new(grouped(self.count)).weak().size(11.5));
        let mut left = ROW_HEIGHT + 17.0;
        for part in parts {
            left += widgets::row_text(ui, room, left, part).width() + 5.0;
        }
        let is_locked = document.locked().layers.contains(&name);
        Switches { title, marks: self.marks(), is_locked, is_hidden }.show(ui, &row, requests);

        if row.clicked() {
            let name = name.clone();
            requests.run(|workbench| workbench.session.set_current_layer(name));
        }
        if let Some(layer) = self.layer.filter(|_| row.double_clicked()) {
            requests.push(layers::rename(layer.clone()));
        }
        let menu = egui::Popup::context_menu(&row).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        menu.show(|ui| self.menu(ui, document, held_colour, requests));
        (row.on_hover_text("Click: new objects go here  ·  Right click: menu"), is_folded)
    }

    fn menu(
        &self,
        ui: &mut egui::Ui,
        document: &Document,
        held_colour: &mut Option<(Name, [u8; 3])>,
        requests: &mut Requests,
    ) {
        let is_isolated = document.scene().mask().isolated.as_ref() == Some(&self.marks());
        if item(ui, "Select its objects", true) {
            requests.push(SelectionChange::OnLayer(self.name()));
        }
        if item(ui, "Move the selection here", !document.selection().is_empty()) {
            requests.push(layers::move_selection_to(self.name()));
        }
        if item(ui, if is_isolated { "End the isolation" } else { "Isolate" }, true) {
            requests.push(VisibilityChange::Isolate(if is_isolated { None } else { Some(self.marks()) }));
        }
        let Some(layer) = self.layer else { return };
        let edit = |to: Option<Layer>| Command::new(EditLayer { name: layer.name.clone(), to });

        ui.separator();
        if item(ui, "Rename…", true) {
            requests.push(layers::rename(layer.clone()));
        }
        let mut is_editor_only = layer.is_editor_only;
        if ui.checkbox(&mut is_editor_only, "Leave out of play and export").changed() {
            requests.push(edit(Some(Layer { is_editor_only, ..layer.clone() })));
        }
        ui.menu_button("Colour", |ui| {
            let held = held_colour.take().filter(|(name, _)| *name == layer.name).map(|(_, colour)| colour);
            let mut colour =
                held.map_or(layers::colour_of(layer), |[red, green, blue]| egui::Color32::from_rgb(red, green, blue));
            let is_changed =
                egui::color_picker::color_picker_color32(ui, &mut colour, egui::color_picker::Alpha::Opaque);
            let picked = [colour.r(), colour.g(), colour.b()];
            if (is_changed || held.is_some()) && ui.input(|input| input.pointer.any_down()) {
                *held_colour = Some((layer.name.clone(), picked));
            } else if is_changed || held.is_some() {
                requests.push(edit(Some(Layer { colour: Some(picked), ..layer.clone() })));
            }
        });
        ui.separator();
        if item(ui, "Remove the layer, and keep its objects", true) {
            requests.push(edit(None));
        }
    }
}

/// An item that closes its menu. True if it was clicked.
fn item(ui: &mut egui::Ui, label: &str, is_enabled: bool) -> bool {
    let is_clicked = ui.add_enabled(is_enabled, egui::Button::new(label)).clicked();
    if is_clicked {
        ui.close();
    }
    is_clicked
}
