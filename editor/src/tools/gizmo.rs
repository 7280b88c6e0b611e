//! The handles that move, turn and scale the selection.
//!
//! `transform-gizmo` draws them and measures the drag. It is given one target, relative to the eye, and only
//! its totals are used: new values are worked out from the map's own, so angles and mirrored scales stay
//! as they were written and nothing shakes far from the origin.

use engine_core::map::{Object, ObjectId};
use engine_core::space::{RotationOrder, Transform};
use glam::dcamera::lh::proj::directx;
use glam::{DQuat, DVec2, DVec3};
use transform_gizmo::math::{Pos2, Transform as Target};
use transform_gizmo::{
    Color32, EnumSet, GizmoConfig, GizmoDrawData, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoResult,
    GizmoVisuals, Rect,
};

use super::{Lens, tidy};
use crate::edit::Command;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GizmoKind {
    Move,
    Rotate,
    Scale,
}

impl GizmoKind {
    fn modes(self) -> EnumSet<GizmoMode> {
        use GizmoMode::*;
        match self {
            Self::Move => TranslateX | TranslateY | TranslateZ | TranslateXZ | TranslateXY | TranslateYZ,
            Self::Rotate => RotateX | RotateY | RotateZ,
            Self::Scale => ScaleX | ScaleY | ScaleZ | ScaleUniform,
        }
    }
}

/// Where the handles stand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pivot {
    pub position: DVec3,
    /// The first object's, since scale goes along an object's own axes.
    rotation: DQuat,
}

impl Pivot {
    pub fn of(objects: &[Object<'_>], order: RotationOrder) -> Option<Self> {
        let rotation = order.rotation(objects.first()?.transform().rotate);
        let sum: DVec3 = objects.iter().map(|object| object.world_transform().pos).sum();
        Some(Self { position: sum / objects.len() as f64, rotation })
    }
}

/// How far a drag has gone since it began.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Moved(DVec3),
    Turned { axis: DVec3, radians: f64 },
    Scaled(DVec3),
}

impl Amount {
    /// The edit that this drag stands for, given the objects as they were before it.
    pub fn command(self, objects: &[Object<'_>], pivot: DVec3, order: RotationOrder) -> Command {
        let each = |change: &dyn Fn(Transform, DVec3) -> Transform| {
            let offset = |object: &Object<'_>| {
                if objects.len() > 1 { object.world_transform().pos - pivot } else { DVec3::ZERO }
            };
            Command::Transform(
                objects.iter().map(|object| (object.id(), change(object.transform(), offset(object)))).collect(),
            )
        };
        match self {
            Self::Moved(by) => {
                Command::Translate { targets: objects.iter().map(Object::id).collect::<Vec<ObjectId>>(), by }
            }
            Self::Turned { axis, radians } => each(&|old, offset| Transform {
                pos: old.pos + (DQuat::from_axis_angle(axis, radians) * offset - offset).map(tidy),
                rotate: order.turned(old.rotate, axis, radians),
                ..old
            }),
            Self::Scaled(by) => each(&|old, _| Transform { scale: old.scale * by, ..old }),
        }
    }

    pub fn read_out(self) -> String {
        match self {
            Self::Moved(by) => format!("{}   {}   {}", by.x + 0.0, by.y + 0.0, by.z + 0.0),
            Self::Turned { radians, .. } => format!("{:.1}°", radians.to_degrees() + 0.0),
            Self::Scaled(by) => {
                format!("× {}", if by.max_element() > 1.0 { by.max_element() } else { by.min_element() })
            }
        }
    }
}

#[derive(Default)]
pub struct Gizmo(transform_gizmo::Gizmo);

/// One frame of the gizmo's life.
pub struct Handling {
    pub kind: GizmoKind,
    pub pivot: Pivot,
    pub lens: Lens,
    pub snapping: bool,
}

impl Gizmo {
    /// Shows the handles, and lights the one under the pointer. True if there is one.
    pub fn hover(&mut self, handling: &Handling, at: Option<DVec2>) -> bool {
        self.update(handling, at, GizmoInteraction::default());
        self.0.is_focused()
    }

    /// Takes hold of the handle at a point. True if there is one.
    pub fn grab(&mut self, handling: &Handling, at: DVec2) -> bool {
        self.hover(handling, None);
        self.update(handling, Some(at), GizmoInteraction { drag_started: true, dragging: true, ..Default::default() });
        self.0.is_focused()
    }

    pub fn drag(&mut self, handling: &Handling, to: DVec2) -> Option<Amount> {
        const SMALLEST_FACTOR: f64 = 0.01;
        Some(match self.update(handling, Some(to), GizmoInteraction { dragging: true, ..Default::default() })? {
            GizmoResult::Translation { total, .. } => Amount::Moved(DVec3::from(total).map(tidy)),
            GizmoResult::Rotation { axis, total, .. } => {
                let degrees = (-total.to_degrees() * 10.0).round() / 10.0;
                Amount::Turned { axis: axis.into(), radians: degrees.to_radians() }
            }
            GizmoResult::Scale { total } => Amount::Scaled(DVec3::from(total).map(|it| tidy(it).max(SMALLEST_FACTOR))),
            GizmoResult::Arcball { .. } => return None,
        })
    }

    /// Triangles, counted from the viewport's top left.
    pub fn picture(&self) -> GizmoDrawData {
        self.0.draw()
    }

    fn update(&mut self, handling: &Handling, at: Option<DVec2>, interaction: GizmoInteraction) -> Option<GizmoResult> {
        let Handling { kind, pivot, lens: lens @ Lens { camera, size }, snapping } = handling;
        let distance = pivot.position.distance(camera.eye).max(camera.near);
        self.0.update_config(GizmoConfig {
            view_matrix: camera.view().into(),
            projection_matrix: directx::perspective(camera.vertical_view, lens.aspect(), camera.near, distance * 100.0)
                .into(),
            viewport: Rect::from_min_max(Pos2::ZERO, Pos2::new(size.x as f32, size.y as f32)),
            modes: kind.modes(),
            orientation: if *kind == GizmoKind::Scale { GizmoOrientation::Local } else { GizmoOrientation::Global },
            snapping: *snapping,
            snap_angle: 15_f32.to_radians(),
            snap_distance: 1.0,
            snap_scale: 0.1,
            visuals: GizmoVisuals {
                x_color: Color32::from_rgb(240, 70, 80),
                y_color: Color32::from_rgb(150, 240, 60),
                z_color: Color32::from_rgb(60, 140, 255),
                highlight_color: Some(Color32::from_rgb(255, 230, 90)),
                inactive_alpha: 0.95,
                gizmo_size: 85.0,
                ..GizmoVisuals::default()
            },
            ..GizmoConfig::default()
        });
        let target = Target::from_scale_rotation_translation(DVec3::ONE, pivot.rotation, pivot.position - camera.eye);
        let cursor_pos = at.unwrap_or_default().as_vec2().into();
        self.0
            .update(GizmoInteraction { cursor_pos, hovered: at.is_some(), ..interaction }, &[target])
            .map(|(result, _)| result)
    }
}
