//! Colours, spacing and icons.

use eframe::egui::{self, Color32, Stroke, Theme};

/// The colour of the selection's outline in the viewport.
pub const ACCENT: Color32 = Color32::from_rgb(255, 170, 50);
pub const AXES: [Color32; 3] =
    [Color32::from_rgb(240, 95, 100), Color32::from_rgb(140, 205, 80), Color32::from_rgb(95, 160, 255)];

pub fn install(ctx: &egui::Context) {
    egui_material_icons::initialize(ctx);
    ctx.set_theme(Theme::Dark);
    ctx.style_mut_of(Theme::Dark, |style| {
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.spacing.button_padding = egui::vec2(7.0, 3.0);
        style.spacing.interact_size.y = 21.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::from_rgb(36, 39, 44);
        visuals.window_fill = visuals.panel_fill;
        visuals.extreme_bg_color = Color32::from_rgb(22, 24, 28);
        visuals.faint_bg_color = Color32::from_rgb(44, 48, 54);
        visuals.selection.bg_fill = Color32::from_rgb(46, 92, 148);
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(226, 238, 255));
        visuals.error_fg_color = Color32::from_rgb(255, 112, 112);
        visuals.warn_fg_color = Color32::from_rgb(240, 190, 80);
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(205);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(215);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(56, 61, 69);
    });
}
