//! A figure as tall as the player, to judge sizes by. It is no part of the map.

use std::sync::Arc;

use editor_session::document::Document;
use eframe::egui::Key;
use engine_level::scene::{Batch, Placed, Shape};
use glam::{DAffine3, DQuat};

use crate::dock::Layout;
use crate::overlay_painter::OverlayPainter;
use crate::workbench::keys::shift;
use crate::workbench::{Action, Feature, Group, Overlay, Registry, Workbench};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[FIGURE]);
    registry.add_feature::<Figure>();
}

pub const FIGURE: Action = Action::new(Group::View, "ToggleFigure", "Figure for scale, at the cursor", toggle)
    .found_by("human mannequin reference")
    .keys(&[shift(Key::M)])
    .on_when(|workbench| workbench.feature::<Figure>().0.is_some());

#[derive(Clone, Default)]
struct Figure(Option<Placed>);

fn toggle(workbench: &mut Workbench) {
    if workbench.feature_mut::<Figure>().0.take().is_some() {
        return;
    }
    let camera = &workbench.camera;
    let hit = workbench.document().scene().pick(&camera.projection().ray(camera.aim()), camera.time);
    let Some((hit, model)) = hit.zip(engine_runtime::figure()) else {
        return workbench.notices.warn("There is nothing under the cursor for the figure to stand on");
    };
    let facing_the_camera = DQuat::from_rotation_y(camera.rig.yaw() + std::f64::consts::PI);
    let batch = Arc::new(Batch::single(Shape::still(model), DAffine3::IDENTITY));
    workbench.feature_mut::<Figure>().0 =
        Some(Placed { batch, matrix: DAffine3::from_rotation_translation(facing_the_camera, hit.point) });
}

impl Feature for Figure {
    fn overlay(&mut self, _: &Document, _: &Layout) -> Option<Box<dyn Overlay>> {
        Some(Box::new(self.clone()))
    }

    fn reset(&mut self) {
        self.0 = None;
    }
}

impl Overlay for Figure {
    fn paint(&self, _: &OverlayPainter) {}

    fn models(&self) -> &[Placed] {
        self.0.as_slice()
    }
}
