//! The workspace's tools in a column beside the picture, and the active one's options in a strip above it.

use eframe::egui::{self, Rect};
use egui_material_icons::icons;

use super::switches;
use crate::tiles::Tile;
use crate::widgets;
use crate::workbench::{Group, OptionStrip, PanelContext, ToolButton};

const BUTTON: egui::Vec2 = egui::vec2(42.0, 38.0);
const MARGIN: f32 = 3.0;
const STRIP_HEIGHT: f32 = 32.0;

/// Fills the column, and gives the room that it and the strip leave for the picture.
pub fn show(ui: &mut egui::Ui, context: &mut PanelContext<'_>) -> Rect {
    let whole = ui.available_rect_before_wrap();
    let (column, rest) = whole.split_left_right_at_x(whole.left() + BUTTON.x + 2.0 * MARGIN);
    let (tools, view) = column.split_top_bottom_at_y(column.bottom() - BUTTON.y - 2.0 * MARGIN);
    let mut part = |name: &str, rect: Rect| ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(rect));
    show_tools(&mut part("tools", tools.shrink(MARGIN).with_max_x(tools.right())), context);
    show_view_menu(&mut part("view", view.shrink(MARGIN)), context);
    rest.with_min_y((rest.top() + STRIP_HEIGHT).min(rest.bottom()))
}

fn show_tools(ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
    let PanelContext { controls, settings, tools, requests, .. } = context;
    let is_at_home = |button: &ToolButton| button.workspaces.contains(&settings.workspace);
    // A tool that was reached by its key is shown while it is in use.
    let shown: Vec<_> = tools.buttons.iter().filter(|own| is_at_home(own) || controls.is_on(own.action)).collect();
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().scroll.floating_allocated_width = 0.0;
    egui::ScrollArea::vertical().min_scrolled_height(0.0).show(ui, |ui| {
        let mut last_group = Group::Tools;
        for &ToolButton { action, icon, name, .. } in shown {
            if std::mem::replace(&mut last_group, action.group()) != action.group() {
                ui.add_space(8.0);
            }
            let tile = Tile { icon, name, is_on: controls.is_on(action), tooltip: controls.tooltip(ui, action) };
            if tile.show_flat(ui, BUTTON, "tool").clicked() {
                requests.push(action);
            }
        }
    });
}

fn show_view_menu(ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
    let tooltip = "What the viewport shows in this workspace".to_owned();
    let button =
        Tile { icon: icons::ICON_VISIBILITY, name: "Show", is_on: false, tooltip }.show_flat(ui, BUTTON, "menu");
    egui::Popup::menu(&button).align(egui::RectAlign::RIGHT_END).show(|ui| {
        widgets::scroll_within_window(ui, 20.0, |ui| switches::show_all(ui, context.controls, context.requests));
    });
}

/// Fills the strip above the picture, and gives the part of the picture that it leaves in sight.
///
/// A strip that is too long takes a second line. That covers the picture, which must not move when the tool changes.
pub fn show_options(ui: &mut egui::Ui, picture: Rect, context: &mut PanelContext<'_>) -> Rect {
    let mut strip =
        OptionStrip { options: context.settings.tools.clone(), controls: context.controls, requests: context.requests };
    let room = picture.with_min_y(picture.top() - STRIP_HEIGHT);
    let builder =
        egui::UiBuilder::new().id_salt("options").max_rect(room).sense(egui::Sense::CLICK | egui::Sense::DRAG);
    let mut ui = ui.new_child(builder);
    ui.spacing_mut().interact_size.y = 24.0;
    let frame = egui::Frame::new().fill(ui.visuals().panel_fill).inner_margin(egui::Margin {
        left: 2,
        right: 2,
        top: 4,
        bottom: 2,
    });
    frame.show(&mut ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            if let Some(tool) = context.tools.active(context.toolbox) {
                tool.show_options(ui, &mut strip);
            }
        });
    });
    if strip.options != context.settings.tools {
        strip.requests.push(strip.options);
    }
    picture.with_min_y(ui.min_rect().bottom().max(picture.top()))
}
