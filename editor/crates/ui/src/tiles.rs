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

/// Shows a grid of tiles, and gives the index of the one that was clicked. `kind` ends each accessible name.
pub fn tiles(ui: &mut egui::Ui, columns: usize, kind: &str, tiles: &[Tile]) -> Option<usize> {
    const GAP: f32 = 3.0;
    let width = (ui.available_width() + GAP) / columns as f32 - GAP;
    let mut clicked = None;
    for (row, tiles) in tiles.chunks(columns).enumerate() {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            for (column, Tile { icon, name, is_on, tooltip }) in tiles.iter().enumerate() {
                let tile = ui.add_sized([width.floor(), 42.0], Button::new("").selected(*is_on).small());
                let middle = tile.rect.center();
                let colour = if *is_on { ui.visuals().strong_text_color() } else { ui.visuals().text_color() };
                for (text, rise) in [(icon.rich_text().size(18.0), 8.0), (RichText::new(*name).size(11.0), -12.0)] {
                    let galley = widgets::clipped_text(ui, text, width);
                    ui.painter().galley(middle - galley.size() / 2.0 - egui::vec2(0.0, rise), galley, colour);
                }
                if tile.accessible_name(format!("{name} {kind}")).on_hover_text(tooltip).clicked() {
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
