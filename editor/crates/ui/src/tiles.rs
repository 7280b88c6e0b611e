//! The grids of buttons that choose a tool or a mode.

use eframe::egui::{self, Button, RichText};
use egui_material_icons::MaterialIcon;

use crate::widgets;

/// A button with an icon over its name.
pub struct Tile {
    pub icon: MaterialIcon,
    pub name: &'static str,
    pub is_on: bool,
    pub tooltip: String,
}

impl Tile {
    /// Shows it with no frame, unless it is on or under the pointer. `kind` ends its accessible name.
    pub fn show_flat(&self, ui: &mut egui::Ui, size: egui::Vec2, kind: &str) -> egui::Response {
        self.show(ui, Button::new("").frame_when_inactive(self.is_on), size, kind)
    }

    fn show(&self, ui: &mut egui::Ui, plate: Button<'_>, size: egui::Vec2, kind: &str) -> egui::Response {
        let Self { icon, name, is_on, tooltip } = self;
        let response = ui.add_sized(size, plate.selected(*is_on).small());
        let colour = if *is_on { ui.visuals().strong_text_color() } else { ui.visuals().text_color() };
        for (text, drop) in [(icon.rich_text().size(18.0), -7.0), (RichText::new(*name).size(11.0), 11.0)] {
            let galley = widgets::clipped_text(ui, text, size.x);
            ui.painter().galley(response.rect.center() - galley.size() / 2.0 + egui::vec2(0.0, drop), galley, colour);
        }
        response.accessible_name(format!("{name} {kind}")).on_hover_text(tooltip)
    }
}

/// Shows a grid of tiles, and gives the index of the one that was clicked. `kind` ends each accessible name.
pub fn tiles(ui: &mut egui::Ui, columns: usize, kind: &str, tiles: &[Tile]) -> Option<usize> {
    const GAP: f32 = 3.0;
    let width = (ui.available_width() + GAP) / columns as f32 - GAP;
    let mut clicked = None;
    for (row, tiles) in tiles.chunks(columns).enumerate() {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            for (column, tile) in tiles.iter().enumerate() {
                if tile.show(ui, Button::new(""), egui::vec2(width.floor(), 42.0), kind).clicked() {
                    clicked = Some(row * columns + column);
                }
            }
        });
    }
    clicked
}

/// Shows a tile for each of some modes, which `describe` gives an icon, a name and a tooltip.
pub fn choose_mode<T: Copy + PartialEq>(
    ui: &mut egui::Ui,
    columns: usize,
    modes: &[T],
    chosen: &mut T,
    describe: fn(T) -> (MaterialIcon, &'static str, &'static str),
) {
    let tile = |mode: &T| {
        let (icon, name, tooltip) = describe(*mode);
        Tile { icon, name, is_on: mode == chosen, tooltip: tooltip.to_owned() }
    };
    if let Some(place) = tiles(ui, columns, "mode", &Vec::from_iter(modes.iter().map(tile))) {
        *chosen = modes[place];
    }
}
