//! The colours, spacing and icons of the interface.

use editor_session::settings::{Settings, Theme};
use eframe::egui::{self, Color32, Stroke, ThemePreference};

/// The colour of the selection's outline in the viewport.
pub const ACCENT: Color32 = Color32::from_rgb(255, 170, 50);
/// The colours of X, Y and Z over the viewport's picture, and on dark panels.
pub const AXES: [Color32; 3] = [rgb(0xf05f64), rgb(0x8ccd50), rgb(0x5fa0ff)];

pub const ERROR_PLATE: Color32 = rgb(0xc8323c);
pub const WARNING_PLATE: Color32 = rgb(0xb87400);
/// The instances of prefabs.
pub const PREFAB: Color32 = rgb(0x5fa0ff);
/// Where something will snap.
pub const SNAP: Color32 = rgb(0x3df0e0);
pub const WRAP_LINK: Color32 = rgb(0x2fb4d8);

// The colours of what a comparison or a merge found.
pub const ADDED: Color32 = rgb(0x4cd964);
pub const REMOVED: Color32 = rgb(0xff5a5a);
pub const MOVED: Color32 = rgb(0x4db8ff);
pub const CHANGED: Color32 = rgb(0xf5c542);
pub const CONFLICT: Color32 = rgb(0xff6ee0);

/// The colour of a location, by its index in the map. White text is legible on it.
pub fn location_colour(index: usize) -> Color32 {
    const ALL: [u32; 6] = [0x3f7fc4, 0xa0559f, 0x2a938c, 0xb9693a, 0x6f64c9, 0x7f8b2c];
    rgb(ALL[index % ALL.len()])
}

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// The colour of an axis, for text on a panel.
pub fn axis_text(ui: &egui::Ui, axis: usize) -> Color32 {
    if ui.visuals().dark_mode { AXES[axis] } else { [rgb(0xc02830), rgb(0x2f7d12), rgb(0x1c5ccc)][axis] }
}

/// Sets up the icon font, and the dark and light styles.
pub fn install(ctx: &egui::Context) {
    egui_material_icons::initialize(ctx);
    crate::copy_glyph::install(ctx);
    // Zooming and quitting are actions of the editor, whose keys the user can change.
    ctx.options_mut(|options| {
        options.zoom_with_keyboard = false;
        options.quit_shortcuts.clear();
    });
    ctx.all_styles_mut(|style| {
        style.interaction.selectable_labels = false;
        // A caret that blinks would have the whole window drawn again and again.
        style.visuals.text_cursor.blink = false;
        set_spacing(&mut style.spacing);
        set_colours(&mut style.visuals);
    });
}

fn set_spacing(spacing: &mut egui::Spacing) {
    spacing.item_spacing = egui::vec2(6.0, 5.0);
    spacing.button_padding = egui::vec2(7.0, 3.0);
    spacing.interact_size.y = 21.0;
    // The spring mistakes a jump into content that is new in that frame for overscroll, and flings the view back.
    spacing.scroll.kinetic.rubber_band = false;
    // An idle scroll bar stays visible, since nothing else shows that a panel has more.
    spacing.scroll.dormant_handle_opacity = 0.5;
    spacing.scroll.floating_width = 3.0;
    spacing.scroll.floating_allocated_width = 6.0;
}

fn set_colours(visuals: &mut egui::Visuals) {
    let is_dark = visuals.dark_mode;
    let pick = |dark, light| rgb(if is_dark { dark } else { light });
    visuals.panel_fill = pick(0x24272c, 0xeef0f3);
    visuals.window_fill = visuals.panel_fill;
    visuals.extreme_bg_color = pick(0x16181c, 0xd9dde3);
    visuals.text_edit_bg_color = Some(pick(0x16181c, 0xffffff));
    visuals.faint_bg_color = pick(0x2c3036, 0xe0e4ea);
    visuals.selection.bg_fill = pick(0x2e5c94, 0xa9cdf7);
    visuals.selection.stroke = Stroke::new(1.0, pick(0xe2eeff, 0x0a2a55));
    visuals.error_fg_color = pick(0xff7070, 0xc01c28);
    visuals.warn_fg_color = pick(0xf0be50, 0x8f5600);
    visuals.weak_text_color = Some(pick(0x8f949b, 0x5f6670));
    visuals.widgets.noninteractive.fg_stroke.color = pick(0xcdcdcd, 0x22262c);
    visuals.widgets.inactive.fg_stroke.color = pick(0xd7d7d7, 0x22262c);
    visuals.widgets.inactive.weak_bg_fill = pick(0x383d45, 0xd5dae1);
    visuals.widgets.inactive.bg_fill = pick(0x40454e, 0xc9cfd8);
}

/// Applies the theme and the interface scale that the settings ask for.
pub fn follow(ctx: &egui::Context, settings: &Settings) {
    ctx.set_theme(match settings.theme {
        Theme::Dark => ThemePreference::Dark,
        Theme::Light => ThemePreference::Light,
        Theme::System => ThemePreference::System,
    });
    ctx.set_zoom_factor(clamp_scale(settings.interface_scale));
}

/// Keeps the interface scale within the range that is usable.
pub fn clamp_scale(interface_scale: f32) -> f32 {
    interface_scale.clamp(0.6, 2.0)
}
