//! The objects that stand on a zone's ground, and how they follow it when it is sculpted.
//!
//! Each rises with the ground under its origin. One that leant with the ground goes on doing so: it is known by its
//! pose alone, since a map does not record how an object was placed.

use std::collections::{HashMap, HashSet};

use engine_assets::AssetError;
use engine_assets::raster::grid;
use engine_base::space::{RotationOrder, Transform};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::properties::POS;
use engine_map::{Change, Name, Object, ObjectId};
use glam::{DQuat, DVec2, DVec3, I64Vec2, UVec2, Vec3Swizzles};

use super::canvas::{Canvas, UnderShapes};
use crate::commands::rounding::tidy;
use crate::commands::support::may_float;
use crate::commands::survey::Survey;
use crate::commands::survey::ground_tolerance;

/// The least change of height, or of angle in radians, that moves an object.
pub const NOTICEABLE: f64 = 0.002;
/// An object that is within this many radians of the ground's normal is aligned to the slope.
pub const ALIGNED: f64 = 0.005;
/// The ends of a piece of fence are this close to the ground, and to the end of the next piece.
const TOUCHING: f64 = 0.1;

/// An object that stood on the ground before the edit.
pub struct GroundedObject {
    pub id: ObjectId,
    /// Its X and Z in the world.
    pub point: DVec2,
    old: Transform,
    /// The ground's height under it, in the world.
    ground: f64,
    lean: Lean,
}

/// How an object's tilt follows the ground.
enum Lean {
    /// It keeps its tilt, as a tree or a house does.
    Never,
    /// It stood straight out of a slope, which had this normal.
    WithSlope(DVec3),
    /// It lay between two points of the ground, as a piece of a fence does.
    BetweenEnds(Span),
}

/// The two ends of a long object, and which of its own axes runs between them.
#[derive(Clone, Copy)]
struct Span {
    axis: usize,
    ends: [DVec3; 2],
}

/// The objects that stood on the ground of one zone.
#[derive(Default)]
pub struct GroundedObjects {
    pub all: Vec<GroundedObject>,
    /// The others, each with its X and Z in the world. They may rest on those that stand.
    pub off_the_ground: Vec<(ObjectId, DVec2)>,
    pub warnings: Vec<UnknownShape>,
}

/// A type's model cannot be read, so there is no telling whether it is a fence.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("each `{type_name}` keeps its tilt, since its shape is unknown: {cause}")]
pub struct UnknownShape {
    type_name: String,
    cause: AssetError,
}

impl GroundedObjects {
    pub fn of(level: &Level, canvas: &Canvas) -> Self {
        let zone = &canvas.zone;
        let tolerance = ground_tolerance(&level.project);
        let floating: Vec<_> = zone.object_types().iter().filter(|name| may_float(&level.project, name)).collect();
        let survey = Survey::new(level);
        let mut grounded = Self::default();
        let mut spans = HashMap::new();
        for object in zone.objects() {
            let type_name = object.type_name();
            // A member goes with its group, and what a shape has made is made again.
            if object.maker().is_some()
                || object.is_terrain()
                || level.is_shape(&object)
                || floating.contains(&type_name)
                || level.map.parent_of(&object).is_some()
            {
                continue;
            }
            let old = object.transform();
            let point = object.world_transform().pos.xz();
            let Some(ground) = canvas.former_height(point) else { continue };
            let is_standing = tidy(zone.centre().y + old.pos.y - ground).abs() <= tolerance;
            if object.has_damaged(POS) || !canvas.lattice.footprint.contains(point) {
                continue;
            }
            let stands = |member: &Object<'_>| {
                let clearance = level.map.object(member.id()).and_then(|member| survey.clearance(&member).ok()?);
                clearance.is_some_and(|clearance| clearance.abs() <= tolerance)
            };
            if !is_standing && !level.map.descendants_of(&object).iter().any(stands) {
                grounded.off_the_ground.push((object.id(), point));
                continue;
            }
            let span = *spans.entry(type_name).or_insert_with(|| grounded.span_of(level, canvas, type_name));
            let lean = if object.is_damaged() { Lean::Never } else { lean_of(&survey, canvas, &object, span) };
            grounded.all.push(GroundedObject { id: object.id(), point, old, ground, lean });
        }
        grounded.warnings.sort_by_cached_key(UnknownShape::to_string);
        grounded.keep_lone_pieces_upright(level.project.rotation_order);
        grounded
    }

    /// The span of a type's model at the height of its origin, if the model is long and narrow.
    fn span_of(&mut self, level: &Level, canvas: &Canvas, name: &Name) -> Option<Span> {
        let declared = level.map.declaration(canvas.zone.id(), name)?;
        let bounds = match level.model(declared) {
            Ok(model) => model.bounds(),
            Err(cause) => {
                self.warnings.push(UnknownShape { type_name: name.to_string(), cause });
                return None;
            }
        };
        let size = bounds.max - bounds.min;
        let (axis, across) = if size.z > size.x { (2, 0) } else { (0, 2) };
        let ends = [-0.5, 0.5].map(|way| bounds.centre().with_y(0.0) + DVec3::AXES[axis] * size[axis] * way);
        if size[axis] > 2.0 * size[across] { Some(Span { axis, ends }) } else { None }
    }

    /// Stops a long, level object from leaning unless it meets another end to end. On level ground, nothing else shows
    /// that it is a piece of something longer.
    fn keep_lone_pieces_upright(&mut self, order: RotationOrder) {
        let cell = |end: &DVec3| (end.xz() / TOUCHING).floor().as_i64vec2();
        let mut owners: HashMap<I64Vec2, HashSet<ObjectId>> = HashMap::new();
        for object in &self.all {
            let Lean::BetweenEnds(span) = &object.lean else { continue };
            for end in &span.ends {
                owners.entry(cell(end)).or_default().insert(object.id);
            }
        }
        for object in &mut self.all {
            let Lean::BetweenEnds(Span { ends, .. }) = &object.lean else { continue };
            let near = ends.iter().flat_map(|end| grid(UVec2::splat(3)).map(move |by| cell(end) + by.as_i64vec2() - 1));
            let is_joined = near.filter_map(|cell| owners.get(&cell)).flatten().any(|id| *id != object.id);
            if !is_joined && !is_tilted(order, &object.old) {
                object.lean = Lean::Never;
            }
        }
    }
}

fn is_tilted(order: RotationOrder, transform: &Transform) -> bool {
    (order.rotation(transform.rotate) * DVec3::Y).xz().length() > ALIGNED
}

/// Tells from an object's pose how it leans. `span` is that of its model.
fn lean_of<'a>(survey: &Survey<'a>, canvas: &Canvas, object: &Object<'a>, span: Option<Span>) -> Lean {
    let old = object.transform();
    let order = survey.level.project.rotation_order;
    if let Some(Span { axis, ends }) = span {
        let ends = ends.map(|end| object.world_transform().matrix(order).transform_point3(end));
        let grounds = ends.map(|end| survey.height_in_world(object.zone(), end.xz()));
        // Over a bump or a dip, both ends are off the ground by as much.
        if let [Ok(Some(first)), Ok(Some(second))] = grounds
            && ((ends[1].y - ends[0].y) - (second - first)).abs() <= TOUCHING
            && ends[0].xz().distance(ends[1].xz()) > 3.0 * TOUCHING
        {
            return Lean::BetweenEnds(Span { axis, ends: [ends[0].with_y(first), ends[1].with_y(second)] });
        }
    }
    if old.rotate.xz() == DVec2::ZERO || !is_tilted(order, &old) {
        return Lean::Never;
    }
    let up = order.rotation(old.rotate) * DVec3::Y;
    match canvas.stood_on().up(old.pos.xz()) {
        Some(normal) if normal.angle_between(up) <= ALIGNED => Lean::WithSlope(normal),
        _ => Lean::Never,
    }
}

impl GroundedObject {
    /// The change that puts the object on the edited ground, and whether that moves it noticeably. The change names
    /// each value that the ground decides, changed or not. `new_height` gives `None` where the ground is as it was.
    pub fn follow(
        &self,
        canvas: &Canvas,
        order: RotationOrder,
        new_height: impl Fn(DVec2) -> Option<f64>,
    ) -> (Change, bool) {
        let mut change = Change::default();
        let ground = canvas.lattice.height_at(&canvas.image, self.point);
        // What shapes do is taken back again and again, so its roundings must cancel out.
        let is_by_shapes = matches!(canvas.under_shapes, UnderShapes::Laid { .. });
        let mut rise = if is_by_shapes { tidy(ground) - tidy(self.ground) } else { ground - self.ground };
        let mut is_turned = false;
        match self.lean {
            Lean::Never => {}
            Lean::WithSlope(normal) => {
                let new_normal = canvas.normal_at(self.point).unwrap_or(normal);
                let (axis, radians) = DQuat::from_rotation_arc(normal, new_normal).to_axis_angle();
                is_turned = self.turn(&mut change, order, axis, radians);
            }
            Lean::BetweenEnds(Span { axis, ends }) => {
                let new_ends = ends.map(|end| end.with_y(new_height(end.xz()).unwrap_or(end.y)));
                let old = ends[1] - ends[0];
                let new = new_ends[1] - new_ends[0];
                let along = (self.point - ends[0].xz()).dot(old.xz()) / old.xz().length_squared();
                rise = new_ends[0].lerp(new_ends[1], along).y - ends[0].lerp(ends[1], along).y;
                let radians = new.y.atan2(new.xz().length()) - old.y.atan2(old.xz().length());
                let across = old.xz().normalize().perp().extend(0.0).xzy();
                is_turned = self.turn(&mut change, order, across, radians);
                let stretch = if is_turned { tidy(new.length() / old.length()) } else { 1.0 };
                change.scale[axis] = Some(self.old.scale[axis] * stretch);
            }
        }
        change.pos[1] = Some(tidy(self.old.pos.y + rise));
        (change, is_turned || rise.abs() > if is_by_shapes { NOTICEABLE / 4.0 } else { NOTICEABLE })
    }

    /// Sets the rotation in a change: turned if the turn is noticeable, and otherwise as it was. Says which.
    fn turn(&self, change: &mut Change, order: RotationOrder, axis: DVec3, radians: f64) -> bool {
        let is_noticeable = radians.abs() > NOTICEABLE;
        let old = self.old.rotate;
        let rotate = if is_noticeable { order.turned(old, axis, radians).map(tidy) } else { old };
        change.rotate = rotate.to_array().map(Some);
        is_noticeable
    }
}
