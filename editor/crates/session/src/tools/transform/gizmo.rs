//! The handles that move, turn and scale the selection.
//!
//! `transform-gizmo` draws them and measures the drag. It is given one target, at the origin, and only
//! its totals are used: new values are worked out from the map's own, so angles and mirrored scales stay
//! as they were written and nothing shakes far from the origin.

use editor_edit::commands::{About, middle_of};
use engine_base::space::RotationOrder;
use engine_map::Object;
use glam::dcamera::lh::proj::directx;
use glam::{DMat4, DQuat, DVec2, DVec3};
use transform_gizmo::math::{Pos2, Transform as Target};
use transform_gizmo::{
    Color32, EnumSet, GizmoConfig, GizmoDrawData, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoResult,
    GizmoVisuals, Rect,
};

use crate::tools::input::Projection;
use crate::tools::options::ToolOptions;

/// The length of a handle, in points.
const USUAL_SIZE: f64 = 85.0;
const LARGEST_SIZE: f64 = 150.0;
/// The share of a handle's length, next to the pivot, in which `transform-gizmo` draws nothing.
const HOLLOW_SHARE: f64 = 0.2;

/// Which handles the selection has.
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
    /// The first object's origin, which is what snaps to the grid.
    pub anchor: DVec3,
    /// The first object's rotation, which gives the local axes.
    rotation: DQuat,
    is_single: bool,
}

impl Pivot {
    /// The pivot of some objects. `None` if there are none.
    pub fn of(objects: &[Object<'_>], order: RotationOrder) -> Option<Self> {
        let first = objects.first()?.world_transform();
        let rotation = order.rotation(first.rotate);
        let is_single = objects.len() == 1;
        Some(Self { position: middle_of(objects), anchor: first.pos, rotation, is_single })
    }

    /// How the handles are turned from the world's axes.
    pub fn axes(&self, kind: GizmoKind, options: &ToolOptions) -> DQuat {
        if self.is_local(kind, options) { self.rotation } else { DQuat::IDENTITY }
    }

    /// What a drag of these handles turns or scales about.
    pub fn about(&self, kind: GizmoKind, options: &ToolOptions) -> About {
        if !self.is_single && !options.own_origins {
            About::Point(self.position, self.axes(kind, options))
        } else if self.is_local(kind, options) {
            About::EachWithOwnAxes
        } else {
            About::EachWithWorldAxes
        }
    }

    /// Whether the handles follow the object's axes. An object's `Scale` always goes along those.
    fn is_local(&self, kind: GizmoKind, options: &ToolOptions) -> bool {
        options.local_axes || (kind == GizmoKind::Scale && (self.is_single || options.own_origins))
    }
}

/// How far a drag has gone since it began, along the handles' axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Moved(DVec3),
    Turned { axis: DVec3, radians: f64 },
    Scaled(DVec3),
}

#[derive(Default)]
pub struct Gizmo(transform_gizmo::Gizmo);

/// Where the gizmo stands in one frame, and what it is seen through.
pub struct GizmoFrame {
    pub kind: GizmoKind,
    pub position: DVec3,
    pub axes: DQuat,
    pub projection: Projection,
    /// The handles keep out of this many points around the pivot, so as not to hide a small object.
    pub clearance: f64,
}

impl Gizmo {
    /// Shows the handles, and lights the one under the pointer. True if there is one.
    pub fn hover(&mut self, frame: &GizmoFrame, at: Option<DVec2>) -> bool {
        self.update(frame, at, GizmoInteraction::default());
        self.0.is_focused()
    }

    /// Takes hold of the handle at a point. True if there is one.
    pub fn grab(&mut self, frame: &GizmoFrame, at: DVec2) -> bool {
        self.hover(frame, None);
        self.update(frame, Some(at), GizmoInteraction { drag_started: true, dragging: true, ..Default::default() });
        self.0.is_focused()
    }

    pub fn drag(&mut self, frame: &GizmoFrame, to: DVec2) -> Option<Amount> {
        Some(match self.update(frame, Some(to), GizmoInteraction { dragging: true, ..Default::default() })? {
            GizmoResult::Translation { total, .. } => Amount::Moved(total.into()),
            GizmoResult::Rotation { axis, total, .. } => Amount::Turned { axis: axis.into(), radians: -total },
            GizmoResult::Scale { total } => Amount::Scaled(total.into()),
            GizmoResult::Arcball { .. } => return None,
        })
    }

    /// The triangles that draw the handles, in points from the viewport's top left.
    pub fn picture(&self) -> GizmoDrawData {
        self.0.draw()
    }

    fn update(&mut self, frame: &GizmoFrame, at: Option<DVec2>, interaction: GizmoInteraction) -> Option<GizmoResult> {
        let GizmoFrame { kind, position, axes, projection, clearance } = frame;
        let Projection { camera, size } = projection;
        self.0.update_config(GizmoConfig {
            view_matrix: (camera.view() * DMat4::from_translation(position - camera.eye)).into(),
            projection_matrix: projection_matrix(projection, *position).into(),
            viewport: Rect::from_min_max(Pos2::ZERO, Pos2::new(size.x as f32, size.y as f32)),
            modes: kind.modes(),
            orientation: GizmoOrientation::Local,
            visuals: GizmoVisuals {
                x_color: Color32::from_rgb(240, 70, 80),
                y_color: Color32::from_rgb(150, 240, 60),
                z_color: Color32::from_rgb(60, 140, 255),
                highlight_color: Some(Color32::from_rgb(255, 230, 90)),
                inactive_alpha: 0.95,
                gizmo_size: USUAL_SIZE.max(clearance / HOLLOW_SHARE).min(LARGEST_SIZE) as f32,
                ..GizmoVisuals::default()
            },
            ..GizmoConfig::default()
        });
        let target = Target::from_scale_rotation_translation(DVec3::ONE, *axes, DVec3::ZERO);
        let cursor_pos = at.unwrap_or_default().as_vec2().into();
        let interaction = GizmoInteraction { cursor_pos, hovered: at.is_some(), ..interaction };
        let (result, _new_targets) = self.0.update(interaction, &[target])?;
        Some(result)
    }
}

/// The viewport's projection, with a range of depths that is sure to hold a gizmo at `position`.
fn projection_matrix(projection: &Projection, position: DVec3) -> DMat4 {
    let camera = &projection.camera;
    let far = position.distance(camera.eye).max(camera.near.abs()) * 100.0;
    if camera.orthographic.is_some() {
        let half = camera.half_picture(0.0, projection.aspect());
        directx::orthographic(-half.x, half.x, -half.y, half.y, -far, far)
    } else {
        directx::perspective(camera.vertical_view, projection.aspect(), camera.near, far)
    }
}
