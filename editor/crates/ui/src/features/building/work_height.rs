//! The work height: a level plane that pieces are placed on, and that steps by storeys.

use editor_edit::commands::tidy;
use editor_session::document::{Document, WorkHeight};
use eframe::egui::{Key, Stroke};
use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::dock::Layout;
use crate::overlay_painter::OverlayPainter;
use crate::theme;
use crate::workbench::keys::{plain, shift};
use crate::workbench::{Action, Feature, Group, Overlay, Registry, Workbench};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[WORK_HEIGHT, STOREY_UP, STOREY_DOWN, CUT_AWAY]);
    registry.add_feature::<ShownPlane>();
}

pub const WORK_HEIGHT: Action =
    Action::new(Group::View, "ToggleWorkHeight", "Work height", |workbench| match workbench.document().work_height() {
        Some(_) => workbench.session.set_work_height(None),
        None => step(workbench, 0.0),
    })
    .found_by("plane floor storey story")
    .keys(&[shift(Key::U)])
    .on_when(|workbench| workbench.document().work_height().is_some());

pub const STOREY_UP: Action =
    Action::new(Group::View, "StoreyUp", "Work a storey higher", |workbench| step(workbench, 1.0))
        .found_by("floor up story")
        .keys(&[plain(Key::U)]);

pub const STOREY_DOWN: Action =
    Action::new(Group::View, "StoreyDown", "Work a storey lower", |workbench| step(workbench, -1.0))
        .found_by("floor down story")
        .keys(&[plain(Key::J)]);

pub const CUT_AWAY: Action = Action::new(Group::View, "ToggleCutAway", "Cut away above this storey", |workbench| {
    let cut_away = if is_cut_away(workbench) { None } else { Some(workbench.settings.tools.storey_height) };
    workbench.session.set_work_height(Some(WorkHeight { height: present_height(workbench), cut_away }));
})
.found_by("section clip hide roof story")
.keys(&[shift(Key::C)])
.on_when(is_cut_away);

fn is_cut_away(workbench: &Workbench) -> bool {
    workbench.document().work_height().is_some_and(|work| work.cut_away.is_some())
}

/// The work height. While there is none, it is the level of the selection, or else of what is under the cursor.
fn present_height(workbench: &Workbench) -> f64 {
    let document = workbench.document();
    let selected = document.selected_objects();
    let mut heights =
        selected.iter().filter(|object| !object.is_terrain()).map(|object| object.world_transform().pos.y);
    let under_cursor = || {
        let hit =
            document.scene().pick(&workbench.camera.projection().ray(workbench.camera.aim()), workbench.camera.time)?;
        let object = hit.object.and_then(|id| document.level().map.object(id));
        let options = &workbench.settings.tools;
        let on_ground =
            if options.snap { (hit.point.y / options.grid_step).ceil() * options.grid_step } else { hit.point.y };
        Some(object.map_or(tidy(on_ground), |object| object.world_transform().pos.y))
    };
    let lowest_selected = heights.next().map(|first| heights.fold(first, f64::min));
    document.work_height().map(|work| work.height).or(lowest_selected).or_else(under_cursor).unwrap_or(0.0)
}

fn step(workbench: &mut Workbench, storeys: f64) {
    move_work_height(workbench, present_height(workbench) + storeys * workbench.settings.tools.storey_height);
}

/// Sets the work height, and has any cut-away follow it.
pub fn move_work_height(workbench: &mut Workbench, height: f64) {
    let cut_away = is_cut_away(workbench).then_some(workbench.settings.tools.storey_height);
    workbench.session.set_work_height(Some(WorkHeight { height, cut_away }));
}

#[derive(Default)]
struct ShownPlane;

impl Feature for ShownPlane {
    fn overlay(&mut self, document: &Document, _: &Layout) -> Option<Box<dyn Overlay>> {
        Some(Box::new(Plane(document.work_height()?.height)))
    }
}

/// A patch of grid at a height, in the middle of the picture.
struct Plane(f64);

impl Overlay for Plane {
    fn paint(&self, painter: &OverlayPainter) {
        const HALF_CELLS: i32 = 6;
        let ray = painter.projection.ray(painter.projection.size / 2.0);
        let distance = (self.0 - ray.origin.y) / ray.direction.y;
        if !(0.0..1e6).contains(&distance) {
            return;
        }
        let span = painter.projection.camera.half_picture(distance, 1.0).y;
        let cell = (span / 4.0).max(0.25).log2().round().exp2();
        let centre = (ray.at(distance).xz() / cell).round();
        let point =
            |x: i32, z: i32| -> DVec3 { ((centre + DVec2::new(x.into(), z.into())) * cell).extend(self.0).xzy() };
        for across in -HALF_CELLS..=HALF_CELLS {
            for along in -HALF_CELLS..HALF_CELLS {
                let fade = 1.0 - (across as f32).hypot(along as f32 + 0.5) / HALF_CELLS as f32;
                let stroke = Stroke::new(1.0, theme::SNAP.gamma_multiply(0.55 * fade.max(0.0)));
                for ends in
                    [[point(across, along), point(across, along + 1)], [point(along, across), point(along + 1, across)]]
                {
                    if let [Some(from), Some(to)] = ends.map(|end| painter.project(end)) {
                        painter.painter.line_segment([from, to], stroke);
                    }
                }
            }
        }
    }
}
