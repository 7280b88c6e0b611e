//! The objects that stand on a zone's ground, and how they follow it when it is sculpted.
//!
//! Each rises with the ground under its origin. One that leant with the ground goes on doing so: it is known by its pose
//! alone, since a map does not record how an object was placed.

use std::collections::{BTreeSet, HashMap, HashSet};

use engine_assets::raster::grid;
use engine_base::space::{RotationOrder, Transform};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::Project;
use engine_map::syntax::name::same_word;
use engine_map::syntax::properties::POS;
use engine_map::{Change, Name, Object, ObjectId};
use glam::{DQuat, DVec2, DVec3, I64Vec2, UVec2, Vec3Swizzles};

use super::sheet::Sheet;
use crate::commands::{STANDING, Survey, tidy};

/// Smaller changes of height, or of angle in radians, are left out.
pub const NOTICEABLE: f64 = 0.002;
/// An object that is within this many radians of the ground's normal is aligned to the slope.
pub const ALIGNED: f64 = 0.005;
/// The ends of a piece are this close to the ground, and to the end of the next piece.
const TOUCHING: f64 = 0.1;

/// An object that stood on the ground.
pub struct Rider {
    pub id: ObjectId,
    /// Its X and Z in the world.
    pub point: DVec2,
    old: Transform,
    /// The ground's height under it, in the world.
    ground: f64,
    lean: Lean,
}

enum Lean {
    /// It keeps its tilt, as a tree or a house does.
    Never,
    /// It stood straight out of a slope, which had this normal.
    WithSlope(DVec3),
    /// It lay along one of its own axes between two points of the ground, as a piece of a fence does.
    BetweenEnds { axis: usize, ends: [DVec3; 2] },
}

#[derive(Default)]
pub struct Riders {
    pub all: Vec<Rider>,
    /// Of the types whose models cannot be read, and so cannot be told to be fences.
    pub warnings: BTreeSet<String>,
}

/// Whether objects of a type keep their own level when the ground changes, as water and bridges do.
pub fn may_float(project: &Project, name: &Name) -> bool {
    project.object_type(name).is_some_and(|listed| listed.waive.iter().any(|code| same_word(code, "floating")))
}

impl Riders {
    pub fn of(level: &Level, sheet: &Sheet) -> Self {
        let (tolerance, centre) = (level.project.ground_tolerance.unwrap_or(STANDING), sheet.zone.centre());
        let floating: Vec<_> =
            sheet.zone.object_types().iter().filter(|name| may_float(&level.project, name)).collect();
        let (mut riders, mut spans, survey) = (Self::default(), HashMap::new(), Survey::new(level));
        for object in sheet.zone.objects().filter(|it| !it.is_terrain() && !floating.contains(&it.type_name())) {
            let (old, point) = (object.transform(), object.world_transform().pos.xz());
            let ground = sheet.former_height(point).filter(|it| tidy(centre.y + old.pos.y - it).abs() <= tolerance);
            if let Some(ground) = ground.filter(|_| !object.has_damaged(POS) && sheet.lattice.footprint.contains(point))
            {
                let span = *spans
                    .entry(object.type_name())
                    .or_insert_with(|| riders.span_of(level, sheet, object.type_name()));
                let lean = if object.is_damaged() { Lean::Never } else { lean_of(&survey, sheet, &object, span) };
                riders.all.push(Rider { id: object.id(), point, old, ground, lean });
            }
        }
        riders.keep_lone_pieces_upright(level.project.rotation_order);
        riders
    }

    /// For a long, low model: its longer axis, and its two ends at the height of its origin.
    fn span_of(&mut self, level: &Level, sheet: &Sheet, name: &Name) -> Option<(usize, [DVec3; 2])> {
        let model = level.assets.model(&level.map.declaration(sheet.zone.id(), name)?.path);
        let warn =
            |error| self.warnings.insert(format!("each `{name}` keeps its tilt, since its shape is unknown: {error}"));
        let bounds = model.map_err(warn).ok()?.bounds();
        let size = bounds.max - bounds.min;
        let (axis, across) = if size.z > size.x { (2, 0) } else { (0, 2) };
        let ends = [-0.5, 0.5].map(|way| bounds.centre().with_y(0.0) + DVec3::AXES[axis] * size[axis] * way);
        (size[axis] > 2.0 * size[across]).then_some((axis, ends))
    }

    /// On level ground, only meeting another end to end shows that an object is a piece of something longer.
    fn keep_lone_pieces_upright(&mut self, order: RotationOrder) {
        let cell = |end: &DVec3| (end.xz() / TOUCHING).floor().as_i64vec2();
        let mut owners: HashMap<I64Vec2, HashSet<ObjectId>> = HashMap::new();
        for rider in &self.all {
            if let Lean::BetweenEnds { ends, .. } = &rider.lean {
                ends.iter().for_each(|end| _ = owners.entry(cell(end)).or_default().insert(rider.id));
            }
        }
        for rider in &mut self.all {
            let Lean::BetweenEnds { ends, .. } = &rider.lean else { continue };
            let near = ends.iter().flat_map(|end| grid(UVec2::splat(3)).map(move |by| cell(end) + by.as_i64vec2() - 1));
            let is_joined = near.filter_map(|cell| owners.get(&cell)).flatten().any(|id| *id != rider.id);
            if !is_joined && !is_tilted(order, &rider.old) {
                rider.lean = Lean::Never;
            }
        }
    }
}

fn is_tilted(order: RotationOrder, transform: &Transform) -> bool {
    (order.rotation(transform.rotate) * DVec3::Y).xz().length() > ALIGNED
}

fn lean_of<'a>(survey: &Survey<'a>, sheet: &Sheet, object: &Object<'a>, span: Option<(usize, [DVec3; 2])>) -> Lean {
    let (old, order) = (object.transform(), survey.level.project.rotation_order);
    if let Some((axis, ends)) = span {
        let ends = ends.map(|end| object.world_transform().matrix(order).transform_point3(end));
        let grounds = ends.map(|end| survey.height_in_world(object.zone(), end.xz()).ok().flatten());
        // Over a bump or a dip, both ends are off the ground by as much.
        if let [Some(first), Some(second)] = grounds
            && ((ends[1].y - ends[0].y) - (second - first)).abs() <= TOUCHING
            && ends[0].xz().distance(ends[1].xz()) > 3.0 * TOUCHING
        {
            return Lean::BetweenEnds { axis, ends: [ends[0].with_y(first), ends[1].with_y(second)] };
        }
    }
    if old.rotate.xz() == DVec2::ZERO || !is_tilted(order, &old) {
        return Lean::Never;
    }
    let up = order.rotation(old.rotate) * DVec3::Y;
    sheet
        .ground
        .up(old.pos.xz())
        .filter(|normal| normal.angle_between(up) <= ALIGNED)
        .map_or(Lean::Never, Lean::WithSlope)
}

impl Rider {
    /// What puts it on the ground as that is now. `height` gives that in the world, or `None` where it has not changed.
    /// It names each value that the ground decides, changed or not, and also says whether any has changed.
    pub fn follow(&self, sheet: &Sheet, order: RotationOrder, height: impl Fn(DVec2) -> Option<f64>) -> (Change, bool) {
        let old = self.old;
        let mut rise = sheet.lattice.height_at(&sheet.image, self.point) - self.ground;
        let (turn, stretch) = match self.lean {
            Lean::Never => (None, None),
            Lean::WithSlope(normal) => {
                let now = sheet.normal_at(self.point).unwrap_or(normal);
                (Some(DQuat::from_rotation_arc(normal, now).to_axis_angle()), None)
            }
            Lean::BetweenEnds { axis, ends } => {
                let now = ends.map(|end| height(end.xz()).map_or(end, |y| end.with_y(y)));
                let (was, is) = (ends[1] - ends[0], now[1] - now[0]);
                let along = (self.point - ends[0].xz()).dot(was.xz()) / was.xz().length_squared();
                rise = now[0].lerp(now[1], along).y - ends[0].lerp(ends[1], along).y;
                let radians = is.y.atan2(is.xz().length()) - was.y.atan2(was.xz().length());
                let across = was.xz().normalize().perp().extend(0.0).xzy();
                (Some((across, radians)), Some((axis, is.length() / was.length())))
            }
        };
        let is_turned = turn.is_some_and(|(_, radians)| radians.abs() > NOTICEABLE);
        let mut change = Change { pos: [None, Some(tidy(old.pos.y + rise)), None], ..Change::default() };
        if let Some((axis, radians)) = turn {
            let rotate = if is_turned { order.turned(old.rotate, axis, radians).map(tidy) } else { old.rotate };
            change.rotate = rotate.to_array().map(Some);
        }
        if let Some((axis, factor)) = stretch {
            change.scale[axis] = Some(old.scale[axis] * if is_turned { tidy(factor) } else { 1.0 });
        }
        (change, is_turned || rise.abs() > NOTICEABLE)
    }
}
