//! A bar over the picture that says where new objects go: the open group, the current layer and the work height.

use editor_edit::wording::object_name;
use editor_session::document::SelectionChange;
use eframe::egui;
use egui_material_icons::icons;

use crate::features::building::{self, CUT_AWAY, STOREY_DOWN, STOREY_UP, WORK_HEIGHT};
use crate::widgets;
use crate::workbench::{OptionStrip, PanelContext};

pub fn show(ui: &mut egui::Ui, viewport: egui::Rect, context: &mut PanelContext<'_>) {
    let open_groups = context.document.open_groups();
    let layer = context.document.current_layer();
    if open_groups.is_empty() && layer.is_none() && context.document.work_height().is_none() {
        return;
    }
    let mut bar = ui.new_child(egui::UiBuilder::new().max_rect(viewport.shrink(6.0)).id_salt("place bar"));
    bar.set_clip_rect(viewport);
    let frame = egui::Frame::new().fill(bar.visuals().panel_fill).corner_radius(4.0).inner_margin(egui::vec2(6.0, 2.0));
    let mut row = |add: &mut dyn FnMut(&mut egui::Ui)| {
        frame.show(&mut bar, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.horizontal(add)
        });
    };

    if !open_groups.is_empty() {
        row(&mut |ui| {
            ui.weak("In");
            for group in open_groups.iter().rev() {
                if ui.small_button(object_name(group)).on_hover_text("Leave this group, and select it").clicked() {
                    context.requests.push(SelectionChange::Only(vec![group.id()]));
                }
            }
        });
    } else if let Some(layer) = layer {
        row(&mut |ui| {
            ui.weak("On the layer");
            ui.label(layer.as_str());
            if widgets::icon_button(ui, icons::ICON_CLOSE, "Put new objects on no layer").clicked() {
                context.requests.run(|workbench| workbench.session.set_current_layer(None));
            }
        });
    }
    if let Some(work) = context.document.work_height() {
        row(&mut |ui| show_work_height(ui, work.height, context));
    }
}

fn show_work_height(ui: &mut egui::Ui, old_height: f64, context: &mut PanelContext<'_>) {
    let PanelContext { controls, requests, settings, .. } = context;
    let mut height = old_height;
    let mut storey = settings.tools.storey_height;
    controls.button(ui, WORK_HEIGHT, icons::ICON_STACKS, "", requests);
    OptionStrip::number(ui, &mut height, "Work height", |field| field.range(-1e6..=1e6).speed(0.05));
    controls.button(ui, STOREY_DOWN, icons::ICON_ARROW_DOWNWARD, "", requests);
    controls.button(ui, STOREY_UP, icons::ICON_ARROW_UPWARD, "", requests);
    OptionStrip::number(ui, &mut storey, "Height of a storey", |field| {
        field.range(0.3..=1e3).speed(0.05).prefix("by ")
    });
    controls.button(ui, CUT_AWAY, icons::ICON_CONTENT_CUT, "Cut away", requests);
    if height != old_height || storey != settings.tools.storey_height {
        requests.run(move |workbench| {
            workbench.settings.tools.storey_height = storey;
            building::move_work_height(workbench, height);
        });
    }
}
