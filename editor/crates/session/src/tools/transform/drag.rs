//! One drag of the selection, by a handle or by an object itself: a preview until it ends, and then one command.

use editor_edit::commands::{About, Command, Motion, Survey, tidy};
use engine_base::space::Ray;
use engine_map::ObjectId;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::gizmo::{Amount, GizmoKind, Pivot};
use crate::tools::input::{Pointer, ToolContext};
use crate::tools::output::AxisGuide;

const SMALLEST_FACTOR: f64 = 0.01;
/// A ray flatter than this would meet a level plane too far away to steer by.
const GRAZING: f64 = 0.08;

#[derive(Clone, Debug, PartialEq)]
pub struct Drag {
    pub grip: Grip,
    pub pivot: Pivot,
    pub from: DVec2,
    /// The axis that it has been confined to by a key.
    pub constraint: Option<usize>,
    pub copies: bool,
    targets: Vec<ObjectId>,
    /// As last measured, for a frame in which it cannot be.
    amount: Option<Amount>,
    motion: Option<Motion>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    Handle(GizmoKind),
    Object {
        /// The point of the object that was under the pointer, and its origin.
        held: DVec3,
        origin: DVec3,
        /// The ground under the origin, where that is in view and so can be followed.
        foot: Option<DVec3>,
    },
}

impl Grip {
    pub fn on_object(context: &ToolContext<'_>, id: ObjectId, held: DVec3, at: DVec2) -> Option<Self> {
        let level = context.document.level();
        let object = level.map.object(id)?;
        let origin = object.world_transform().pos;
        // Over unknown ground, the slide itself is refused.
        let foot = Survey::new(level).clearance(&object).ok().flatten().map(|clearance| origin - DVec3::Y * clearance);
        let is_in_view = |foot: &DVec3| foot_under(context, at, held, *foot).is_some_and(|it| it.distance(*foot) < 0.5);
        Some(Self::Object { held, origin, foot: foot.filter(is_in_view) })
    }
}

impl Drag {
    pub fn new(grip: Grip, pivot: Pivot, targets: Vec<ObjectId>, from: DVec2, copies: bool) -> Self {
        Self { grip, pivot, from, constraint: None, copies, targets, amount: None, motion: None }
    }

    pub fn is_by_handle(&self) -> bool {
        matches!(self.grip, Grip::Handle(_))
    }

    pub fn has_moved(&self) -> bool {
        self.motion.is_some()
    }

    /// Follows the pointer. `measured` is the gizmo's word, for a handle. True if the edit is now another.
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
            Grip::Object { held, .. } if self.constraint == Some(1) => {
                let by = along(context, held, DVec3::Y, [self.from, to]);
                by.map(|by| Motion::by(DVec3::Y * context.options.snapping(pointer.ctrl).grid.distance(0.0, by)))
            }
            Grip::Object { held, origin, foot } => self.slide(context, pointer, to, [held, origin], foot),
        };
        let motion = motion.or(self.motion);
        std::mem::replace(&mut self.motion, motion) != motion
    }

    pub fn command(&self) -> Option<Command> {
        let make = if self.copies { Command::Duplicate } else { Command::Arrange };
        Some(make(self.targets.clone(), self.motion?))
    }

    pub fn read_out(&self) -> Option<String> {
        let per_axis = |numbers: DVec3, unmoved: f64| {
            let named = ["X", "Y", "Z"].into_iter().zip(numbers.to_array()).filter(|(_, it)| tidy(*it) != unmoved);
            let text = named.map(|(name, it)| format!("{name} {}", tidy(it))).collect::<Vec<_>>().join("   ");
            if text.is_empty() { unmoved.to_string() } else { text }
        };
        let amount = match self.motion? {
            Motion::Move { by, .. } => per_axis(by, 0.0),
            Motion::Slide(by) => format!("{}   ({:.2} in all)", per_axis(by.extend(0.0).xzy(), 0.0), by.length()),
            Motion::Turn { radians, .. } => format!("{}°", tidy(radians.to_degrees()) + 0.0),
            Motion::Scale { by, .. } if by == DVec3::splat(by.x) => format!("× {}", tidy(by.x)),
            Motion::Scale { by, .. } => format!("× {}", per_axis(by, 1.0)),
            _ => return None,
        };
        Some(if self.copies { format!("Copy   {amount}") } else { amount })
    }

    /// The line that the drag is confined to, if it is.
    pub fn guide(&self, context: &ToolContext<'_>) -> Option<AxisGuide> {
        let (kind, through) = match self.grip {
            Grip::Handle(kind) => (kind, self.pivot.position),
            Grip::Object { origin, .. } => (GizmoKind::Move, origin),
        };
        let axis = self.constraint?;
        Some(AxisGuide { axis, through, direction: self.pivot.axes(kind, context.options) * DVec3::AXES[axis] })
    }

    fn by_handle(
        &self,
        context: &ToolContext<'_>,
        pointer: &Pointer,
        to: DVec2,
        kind: GizmoKind,
        amount: Amount,
    ) -> Option<Motion> {
        let (options, snapping) = (context.options, context.options.snapping(pointer.ctrl));
        let (axes, about) = (self.pivot.axes(kind, options), self.pivot.about(kind, options));
        let only = self.constraint.map(|axis| DVec3::AXES[axis]);
        Some(match amount {
            Amount::Moved(mut by) => {
                if let Some(axis) = only {
                    by = axis * along(context, self.pivot.position, axes * axis, [self.from, to])?;
                }
                // The grid is the world's, so along other axes only the distance can snap.
                let start = if options.local_axes { DVec3::ZERO } else { self.pivot.anchor };
                let snap = |axis: usize| {
                    if tidy(by[axis]) == 0.0 { 0.0 } else { snapping.grid.distance(start[axis], by[axis]) }
                };
                match (DVec3::from(std::array::from_fn::<_, 3, _>(snap)), about) {
                    (by, About::EachWithOwnAxes) => Motion::Move { by, own_axes: true },
                    (by, _) => Motion::by(if options.local_axes { (axes * by).map(tidy) } else { by }),
                }
            }
            Amount::Turned { axis, radians } => {
                Motion::Turn { axis: only.unwrap_or(axis), radians: snapping.angle.angle(radians), about }
            }
            Amount::Scaled(by) => {
                let factor = by[(by - 1.0).abs().max_position()];
                let by = only.map_or(by, |axis| DVec3::ONE + axis * (factor - 1.0));
                Motion::Scale {
                    by: by.map(|it| (1.0 + snapping.scale.distance(0.0, it - 1.0)).max(SMALLEST_FACTOR)),
                    about,
                }
            }
        })
    }

    fn slide(
        &self,
        context: &ToolContext<'_>,
        pointer: &Pointer,
        to: DVec2,
        [held, origin]: [DVec3; 2],
        foot: Option<DVec3>,
    ) -> Option<Motion> {
        let (lens, grid) = (context.lens, context.options.snapping(pointer.ctrl).grid);
        let on_ground = foot.and_then(|foot| Some(foot_under(context, to, held, foot)? - foot));
        let on_plane = || {
            let normal = if lens.ray(self.from).direction.y.abs() < GRAZING { lens.camera.forward() } else { DVec3::Y };
            let ray = lens.ray(to);
            let distance = (held - ray.origin).dot(normal) / ray.direction.dot(normal);
            (distance > 0.0 && distance < lens.camera.far - lens.camera.near).then(|| ray.at(distance) - held)
        };
        let by = on_ground.or_else(on_plane)?.xz();
        let snapped = DVec2::new(grid.distance(origin.x, by.x), grid.distance(origin.z, by.y));
        Some(Motion::Slide(match self.guide(context).map(|guide| guide.direction.xz().normalize_or_zero()) {
            Some(way) if context.options.local_axes => (way * grid.distance(0.0, by.dot(way))).map(tidy),
            Some(way) => snapped * way,
            None => snapped,
        }))
    }
}

/// Where on the ground an object must stand for the point that is `held` to be under the pointer.
fn foot_under(context: &ToolContext<'_>, at: DVec2, held: DVec3, foot: DVec3) -> Option<DVec3> {
    let ray = context.lens.ray(at);
    context.document.scene().pick_ground(&Ray { origin: ray.origin + (foot - held), ..ray }).map(|hit| hit.point)
}

/// How far along a line the pointer has gone between two places.
fn along(context: &ToolContext<'_>, through: DVec3, way: DVec3, places: [DVec2; 2]) -> Option<f64> {
    let [from, to] = places.map(|at| {
        let ray = context.lens.ray(at);
        let across = way - ray.direction * way.dot(ray.direction);
        (across.length_squared() > 1e-4).then(|| (ray.origin - through).dot(across) / across.length_squared())
    });
    Some(to? - from?)
}
