//! The world's axes in a corner of the viewport. A click on one looks along it.

use editor_session::tools::{AxisView, CameraRig};
use eframe::egui::{self, Align2, Color32, FontId, Rect, Sense, Stroke};

use crate::features::camera;
use crate::theme;
use crate::workbench::{Controls, Requests};

const ARM_LENGTH: f32 = 28.0;
const END_RADIUS: f32 = 8.5;

pub fn show(ui: &egui::Ui, viewport: Rect, rig: &CameraRig, controls: &Controls, requests: &mut Requests) {
    let painter = ui.painter_at(viewport);
    let centre = viewport.right_top() + egui::vec2(-50.0, 48.0);
    painter.circle_filled(centre, ARM_LENGTH + END_RADIUS + 3.0, Color32::from_black_alpha(70));
    let to_view = rig.camera().rotation.inverse();
    let mut ends = AxisView::ALL.map(|view| (view, (to_view * view.side()).as_vec3()));
    ends.sort_by(|left, right| right.1.z.total_cmp(&left.1.z));
    for (view, seen) in ends {
        let at = centre + egui::vec2(seen.x, -seen.y) * ARM_LENGTH;
        let colour = theme::AXES[view.axis()];
        // The end that is being looked along hides the one behind it, so it leads there.
        let leads_to = if rig.axis_view() == Some(view) { view.opposite() } else { view };
        let area = Rect::from_center_size(at, egui::Vec2::splat(2.0 * END_RADIUS));
        let response = ui.interact(area, egui::Id::unique(("axis", view as usize)), Sense::CLICK);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("{view:?} axis")));
        let ring = Stroke::new(1.5, if response.hovered() { Color32::WHITE } else { colour });
        if view.side().element_sum() > 0.0 {
            painter.line_segment([centre, at], Stroke::new(2.0, colour));
            painter.circle(at, END_RADIUS, colour, ring);
            painter.text(
                at,
                Align2::CENTER_CENTER,
                ["X", "Y", "Z"][view.axis()],
                FontId::proportional(11.5),
                Color32::BLACK,
            );
        } else {
            painter.circle(at, END_RADIUS - 2.0, colour.lerp_to_gamma(Color32::BLACK, 0.55), ring);
        }
        let action = [(AxisView::Top, camera::TOP), (AxisView::Front, camera::FRONT), (AxisView::Right, camera::SIDE)];
        let shortcut =
            action.iter().find(|(own, _)| *own == leads_to).map(|(_, action)| controls.shortcut(ui, *action));
        if response.on_hover_text(format!("{leads_to:?} view   {}", shortcut.unwrap_or_default()).trim_end()).clicked()
        {
            requests.run(move |workbench| camera::set_view(workbench, Some(leads_to)));
        }
    }
    if let Some(view) = rig.axis_view() {
        show_view_name(ui, &painter, centre, view, controls, requests);
    }
}

/// Names the axis view under the widget. A click on the name goes back to perspective.
fn show_view_name(
    ui: &egui::Ui,
    painter: &egui::Painter,
    centre: egui::Pos2,
    view: AxisView,
    controls: &Controls,
    requests: &mut Requests,
) {
    let plate =
        Rect::from_center_size(centre + egui::vec2(0.0, ARM_LENGTH + END_RADIUS + 17.0), egui::vec2(76.0, 19.0));
    let response = ui.interact(plate, egui::Id::unique("view name"), Sense::CLICK);
    painter.rect_filled(plate, 4.0, Color32::from_black_alpha(if response.hovered() { 220 } else { 150 }));
    painter.text(
        plate.center(),
        Align2::CENTER_CENTER,
        format!("{view:?} view"),
        FontId::proportional(12.0),
        Color32::WHITE,
    );
    if response.on_hover_text(format!("Back to perspective   {}", controls.shortcut(ui, camera::PERSPECTIVE))).clicked()
    {
        requests.push(camera::PERSPECTIVE);
    }
}
