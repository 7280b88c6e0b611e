//! One drag of the selection, by a handle or by an object itself: a preview until it ends, and then one command.

use editor_edit::commands::{About, Command, Motion, Survey, tidy};
use engine_base::space::Ray;
use engine_level::scene::Hit;
use engine_map::ObjectId;
use engine_map::prelude::*;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::attraction;
use super::gizmo::{Amount, GizmoKind, Pivot};
use crate::tools::input::ToolContext;
use crate::tools::output::AxisGuide;
use crate::tools::pointer::Pointer;
use crate::tools::snapping::{Guide, nearest_vertex};

/// A drag never scales by less than this, so that it cannot flatten or mirror an object.
const SMALLEST_FACTOR: f64 = 0.01;
/// A ray flatter than this would meet a level plane too far away to steer by.
const GRAZING: f64 = 0.08;

/// A drag in progress.
#[derive(Clone, Debug, PartialEq)]
pub struct Drag {
    grip: Grip,
    pub pivot: Pivot,
    /// Where in the viewport the drag began.
    pub from: DVec2,
    /// The axis that the drag has been confined to by a key.
    pub constraint: Option<usize>,
    /// Whether the drag takes copies, and leaves the originals.
    copies: bool,
    targets: Vec<ObjectId>,
    /// The gizmo's last measurement, which stands in during a frame that has none.
    amount: Option<Amount>,
    motion: Option<Motion>,
    /// What the motion has snapped to.
    pub snapped_to: Guide,
}

/// What a drag has hold of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    Handle(GizmoKind),
    Object(HeldObject),
}

/// An object that is being dragged by a point of itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeldObject {
    /// The point of the object that was under the pointer.
    held: DVec3,
    /// The vertex that is nearest to that point, while vertices snap.
    vertex: Option<DVec3>,
    origin: DVec3,
    /// The ground under the origin, where that is in view and so can be followed.
    foot: Option<DVec3>,
}

impl Grip {
    /// Takes hold of an object where it, or something in it, was hit. That shows at `at` in the viewport.
    pub fn on_object(context: &ToolContext<'_>, id: ObjectId, hit: &Hit, at: DVec2) -> Option<Self> {
        let level = context.document.level();
        let held = hit.point;
        let vertex = if context.options.snap_to_vertices { nearest_vertex(level, hit) } else { None };
        let object = level.map.object(id)?;
        let origin = object.world_transform().pos;
        // Over unknown ground, the slide itself is refused.
        let clearance = Survey::new(level).clearance(&object).ok().flatten();
        // A member of a group slides on its own level.
        let is_loose = level.map.parent_of(&object).is_none();
        let foot = clearance.filter(|_| is_loose).map(|clearance| origin - DVec3::Y * clearance);
        let is_in_view =
            |foot: &DVec3| foot_under(context, at, held, *foot).is_some_and(|seen| seen.distance(*foot) < 0.5);
        Some(Self::Object(HeldObject { held, vertex, origin, foot: foot.filter(is_in_view) }))
    }
}

impl Drag {
    pub fn new(grip: Grip, pivot: Pivot, targets: Vec<ObjectId>, from: DVec2, copies: bool) -> Self {
        Self {
            grip,
            pivot,
            from,
            constraint: None,
            copies,
            targets,
            amount: None,
            motion: None,
            snapped_to: Guide::default(),
        }
    }

    pub fn is_by_handle(&self) -> bool {
        matches!(self.grip, Grip::Handle(_))
    }

    pub fn has_moved(&self) -> bool {
        self.motion.is_some()
    }

    /// Follows the pointer. `measured` is what the gizmo measured, for a handle. True if the edit has changed.
    pub fn update(
        &mut self,
        context: &ToolContext<'_>,
        pointer: &Pointer,
        to: DVec2,
        measured: Option<Amount>,
    ) -> bool {
        self.amount = measured.or(self.amount);
        let motion = match self.grip {
            Grip::Handle(kind) => self.amount.and_then(|amount| self.by_handle(context, pointer, to, kind, amount)),
            Grip::Object(object) if self.constraint == Some(1) => self.lift(context, pointer, to, object),
            Grip::Object(object) => self.slide(context, pointer, to, object),
        };
        let attracted = self.attracted(context, pointer, to, motion);
        let motion = attracted.as_ref().map(|(motion, _)| *motion).or(motion);
        self.snapped_to = attracted.map(|(_, guide)| guide).unwrap_or_default();
        let has_changed = motion.is_some() && motion != self.motion;
        self.motion = motion.or(self.motion);
        has_changed
    }

    /// The motion that the drag makes in place of `free`, if it snaps to something in the map.
    fn attracted(
        &self,
        context: &ToolContext<'_>,
        pointer: &Pointer,
        to: DVec2,
        free: Option<Motion>,
    ) -> Option<(Motion, Guide)> {
        let options = context.options;
        match (self.grip, &self.targets[..]) {
            _ if self.constraint.is_some() || pointer.ctrl => None,
            (Grip::Object(HeldObject { vertex: Some(vertex), .. }), targets) => {
                attraction::to_vertex(context, targets, vertex, to)
            }
            (Grip::Object(object), targets) if options.snap_to_surfaces => {
                attraction::to_surface(context, targets, object.origin, to)
            }
            (_, &[only]) if options.snap_to_pieces => {
                attraction::to_piece(context, context.document.level().map.object(only)?, free?, self.copies)
            }
            _ => None,
        }
    }

    /// The edit that the drag would make if it ended now.
    pub fn command(&self) -> Option<Command> {
        let make = if self.copies { Command::Duplicate } else { Command::Arrange };
        Some(make(self.targets.clone(), self.motion?))
    }

    /// How far the drag has gone, as text to show beside the pointer.
    pub fn read_out(&self) -> Option<String> {
        let amount = match self.motion? {
            Motion::Move { by, .. } | Motion::Seat { by, .. } => changed_axes(by, 0.0),
            Motion::Slide(by) => format!("{}   ({:.2} in all)", changed_axes(by.extend(0.0).xzy(), 0.0), by.length()),
            // Adding zero turns -0 into 0.
            Motion::Turn { radians, .. } => format!("{}°", tidy(radians.to_degrees()) + 0.0),
            Motion::Scale { by, .. } if by == DVec3::splat(by.x) => format!("× {}", tidy(by.x)),
            Motion::Scale { by, .. } => format!("× {}", changed_axes(by, 1.0)),
            // No drag makes any other motion.
            _ => return None,
        };
        Some(if self.copies { format!("Copy   {amount}") } else { amount })
    }

    /// The line that the drag is confined to, if it is.
    pub fn guide(&self, context: &ToolContext<'_>) -> Option<AxisGuide> {
        let (kind, through) = match self.grip {
            Grip::Handle(kind) => (kind, self.pivot.position),
            Grip::Object(object) => (GizmoKind::Move, object.origin),
        };
        let axis = self.constraint?;
        Some(AxisGuide { axis, through, direction: self.pivot.axes(kind, context.options) * DVec3::AXES[axis] })
    }

    /// The motion for what the gizmo measured, confined and snapped.
    fn by_handle(
        &self,
        context: &ToolContext<'_>,
        pointer: &Pointer,
        to: DVec2,
        kind: GizmoKind,
        amount: Amount,
    ) -> Option<Motion> {
        let options = context.options;
        let snapping = options.snapping(pointer.ctrl);
        let axes = self.pivot.axes(kind, options);
        let about = self.pivot.about(kind, options);
        let only_axis = self.constraint.map(|axis| DVec3::AXES[axis]);
        Some(match amount {
            Amount::Moved(mut by) => {
                if let Some(axis) = only_axis {
                    by = axis * along(context, self.pivot.position, axes * axis, [self.from, to])?;
                }
                // The grid is the world's, so along other axes only the distance can snap.
                let start = if options.local_axes { DVec3::ZERO } else { self.pivot.anchor };
                for axis in 0..3 {
                    by[axis] = if tidy(by[axis]) == 0.0 { 0.0 } else { snapping.grid.distance(start[axis], by[axis]) };
                }
                if matches!(about, About::EachWithOwnAxes) {
                    Motion::Move { by, own_axes: true }
                } else if options.local_axes {
                    Motion::by((axes * by).map(tidy))
                } else {
                    Motion::by(by)
                }
            }
            Amount::Turned { axis, radians } => {
                Motion::Turn { axis: only_axis.unwrap_or(axis), radians: snapping.angle.angle(radians), about }
            }
            Amount::Scaled(mut by) => {
                if let Some(axis) = only_axis {
                    let strongest = by[(by - 1.0).abs().max_position()];
                    by = DVec3::ONE + axis * (strongest - 1.0);
                }
                let snap = |factor: f64| (1.0 + snapping.scale.distance(0.0, factor - 1.0)).max(SMALLEST_FACTOR);
                Motion::Scale { by: by.map(snap), about }
            }
        })
    }

    /// The motion of an object that is confined to going up and down.
    fn lift(&self, context: &ToolContext<'_>, pointer: &Pointer, to: DVec2, object: HeldObject) -> Option<Motion> {
        let by = along(context, object.held, DVec3::Y, [self.from, to])?;
        Some(Motion::by(DVec3::Y * context.options.snapping(pointer.ctrl).grid.distance(object.origin.y, by)))
    }

    /// The motion of an object that follows the pointer over the ground, or else over a plane.
    fn slide(&self, context: &ToolContext<'_>, pointer: &Pointer, to: DVec2, object: HeldObject) -> Option<Motion> {
        let HeldObject { held, origin, foot, .. } = object;
        let by = if let Some(foot) = foot
            && let Some(new_foot) = foot_under(context, to, held, foot)
        {
            (new_foot - foot).xz()
        } else {
            self.move_on_plane(context, to, held)?.xz()
        };
        let grid = context.options.snapping(pointer.ctrl).grid;
        let snapped = DVec2::new(grid.distance(origin.x, by.x), grid.distance(origin.z, by.y));
        let Some(guide) = self.guide(context) else { return Some(Motion::Slide(snapped)) };
        let direction = guide.direction.xz().normalize_or_zero();
        if context.options.local_axes {
            Some(Motion::Slide((direction * grid.distance(0.0, by.dot(direction))).map(tidy)))
        } else {
            Some(Motion::Slide(snapped * direction))
        }
    }

    /// How far the point `held` must move to be under the pointer: on a level plane, or at a grazing angle on one that
    /// faces the camera.
    fn move_on_plane(&self, context: &ToolContext<'_>, to: DVec2, held: DVec3) -> Option<DVec3> {
        let projection = context.projection;
        let normal =
            if projection.ray(self.from).direction.y.abs() < GRAZING { projection.camera.forward() } else { DVec3::Y };
        let ray = projection.ray(to);
        let distance = (held - ray.origin).dot(normal) / ray.direction.dot(normal);
        let is_in_view = distance > 0.0 && distance < projection.camera.far - projection.camera.near;
        if is_in_view { Some(ray.at(distance) - held) } else { None }
    }
}

/// Lists the axes whose value is not `unchanged`, such as "X 2   Z 1.5".
fn changed_axes(values: DVec3, unchanged: f64) -> String {
    let mut parts = Vec::new();
    for (name, value) in ["X", "Y", "Z"].into_iter().zip(values.to_array().map(tidy)) {
        if value != unchanged {
            parts.push(format!("{name} {value}"));
        }
    }
    if parts.is_empty() { unchanged.to_string() } else { parts.join("   ") }
}

/// Where on the ground an object must stand for the point that is `held` to be under the pointer.
fn foot_under(context: &ToolContext<'_>, at: DVec2, held: DVec3, foot: DVec3) -> Option<DVec3> {
    let ray = context.projection.ray(at);
    context.document.scene().pick_ground(&Ray { origin: ray.origin + (foot - held), ..ray }).map(|hit| hit.point)
}

/// How far along a line the pointer has gone between two places. `None` if the line is seen end on.
fn along(context: &ToolContext<'_>, through: DVec3, direction: DVec3, places: [DVec2; 2]) -> Option<f64> {
    let [from, to] = places.map(|at| {
        let ray = context.projection.ray(at);
        let across = direction - ray.direction * direction.dot(ray.direction);
        let length_squared = across.length_squared();
        if length_squared > 1e-4 { Some((ray.origin - through).dot(across) / length_squared) } else { None }
    });
    Some(to? - from?)
}
