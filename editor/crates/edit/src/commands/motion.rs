//! The ways of moving, turning and scaling objects. Each is worked out as a difference from the map's own
//! numbers, so whatever it does not concern stays as it was written, however far from the origin.

use engine_base::progress::Stage;
use engine_base::space::{RotationOrder, Transform};
use engine_level::prelude::*;
use engine_level::terrain::UnknownGround;
use engine_map::Object;
use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::relations::Frame;
use super::rounding::tidy;
use super::survey::Survey;

/// How many objects one parallel task takes. Fewer are not worth waking another core for.
pub const OBJECTS_A_TASK: usize = 8192;

/// A way to move, turn or scale objects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// Moves along the world's axes, or each object's own.
    Move {
        by: DVec3,
        own_axes: bool,
    },
    /// Moves along the world's axes. What stands on the ground stays on it, unless told to rise.
    Nudge(DVec3),
    /// Moves along X and Z, each object keeping its height above the ground.
    Slide(DVec2),
    Turn {
        axis: DVec3,
        radians: f64,
        about: About,
    },
    Scale {
        by: DVec3,
        about: About,
    },
    DropToGround,
    /// Drops onto whatever is first below.
    DropToSurface,
    /// Reflects along one of the axes that `about` gives.
    Mirror {
        axis: usize,
        about: About,
    },
    AlignToSlope,
    /// Moves along the world's axes, and tilts each object so that it stands along a direction.
    Seat {
        by: DVec3,
        up: DVec3,
    },
    /// Gives every origin one coordinate.
    Align {
        axis: usize,
        to: Edge,
    },
    /// Spaces the origins evenly along an axis, or else along the line between the two farthest apart.
    Distribute {
        axis: Option<usize>,
    },
}

/// What a turn or a scaling holds still, and whose axes it is given in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum About {
    /// One point of the world, with axes that are turned so from the world's.
    Point(DVec3, DQuat),
    EachWithWorldAxes,
    EachWithOwnAxes,
}

/// Which coordinate of the objects they are all aligned to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Edge {
    Min,
    Middle,
    Max,
}

/// Rounds to nine decimals, which drops the noise of turning there and back.
fn exact(number: f64) -> f64 {
    (number * 1e9).round() / 1e9
}

impl Motion {
    /// A move along the world's axes.
    pub const fn by(by: DVec3) -> Self {
        Self::Move { by, own_axes: false }
    }

    /// What it does to the world, if it moves everything as one piece. That leaves out following the ground.
    pub fn as_one_piece(&self) -> Option<DAffine3> {
        let around =
            |point: DVec3, inner| DAffine3::from_translation(point) * inner * DAffine3::from_translation(-point);
        Some(match *self {
            Self::Move { by, own_axes: false } | Self::Nudge(by) => DAffine3::from_translation(by),
            Self::Slide(by) => DAffine3::from_translation(by.extend(0.0).xzy()),
            Self::Turn { axis, radians, about: About::Point(point, axes) } => {
                around(point, DAffine3::from_axis_angle(axes * axis, radians))
            }
            Self::Scale { by, about: About::Point(point, axes) } => around(
                point,
                DAffine3::from_quat(axes) * DAffine3::from_scale(by) * DAffine3::from_quat(axes.inverse()),
            ),
            Self::Move { own_axes: true, .. }
            | Self::Turn { about: About::EachWithWorldAxes | About::EachWithOwnAxes, .. }
            | Self::Scale { about: About::EachWithWorldAxes | About::EachWithOwnAxes, .. }
            | Self::DropToGround
            | Self::DropToSurface
            | Self::Mirror { .. }
            | Self::Seat { .. }
            | Self::AlignToSlope
            | Self::Align { .. }
            | Self::Distribute { .. } => return None,
        })
    }

    /// Each object's new transform, relative to its present zone. Refused if one depends on ground that is unknown.
    pub(super) fn transforms<'a>(
        &self,
        survey: &Survey<'a>,
        objects: &[Object<'a>],
    ) -> Result<Vec<Transform>, UnknownGround> {
        let points = || objects.iter().map(|object| object.world_transform().pos).collect::<Vec<_>>();
        let shifts = match *self {
            Self::Align { axis, to } => aligned(&points(), axis, to),
            Self::Distribute { axis } => distributed(&points(), axis),
            Self::Move { .. }
            | Self::Nudge(_)
            | Self::Slide(_)
            | Self::Turn { .. }
            | Self::Scale { .. }
            | Self::DropToGround
            | Self::DropToSurface
            | Self::Mirror { .. }
            | Self::Seat { .. }
            | Self::AlignToSlope => vec![DVec3::ZERO; objects.len()],
        };
        let transform_all = |survey: &Survey<'a>, objects: &[Object<'a>], shifts: &[DVec3]| -> Result<Vec<_>, _> {
            objects
                .iter()
                .zip(shifts)
                .map(|(object, shift)| self.transform(&Moving::new(survey, object), *shift))
                .collect()
        };
        if objects.len() <= OBJECTS_A_TASK {
            return transform_all(survey, objects, &shifts);
        }
        let level = survey.level;
        let stage = Stage::begin("Placing objects", objects.len());
        let tasks = objects.par_chunks(OBJECTS_A_TASK).zip(shifts.par_chunks(OBJECTS_A_TASK));
        let results = tasks.map_init(
            || Survey::new(level),
            |survey, (objects, shifts)| {
                let transforms = transform_all(survey, objects, shifts)?;
                // A cancel is heeded by the edit that follows.
                _ = stage.advance(transforms.len());
                Ok(transforms)
            },
        );
        Ok(results.collect::<Result<Vec<_>, UnknownGround>>()?.concat())
    }

    /// One object's new transform. `shift` is its share of an alignment or a distribution.
    fn transform(&self, moving: &Moving<'_, '_>, shift: DVec3) -> Result<Transform, UnknownGround> {
        match *self {
            Self::Move { by, own_axes: false } => Ok(moving.moved(by)),
            Self::Move { by, own_axes: true } => Ok(moving.moved((moving.own_axes() * by).map(tidy))),
            Self::Nudge(by) => moving.moved_along_ground(by.map(exact)),
            Self::Slide(by) => {
                let level = by.extend(0.0).xzy();
                Ok(moving.moved(level.with_y(moving.rise_of_ground(level)?)))
            }
            Self::Turn { axis, radians, about } => moving.turned(axis, radians, about),
            Self::Scale { by, about } => moving.scaled(by, about),
            // Arranging works a drop out for all its objects together.
            Self::DropToGround | Self::DropToSurface => moving.dropped(),
            Self::Mirror { axis, about } => moving.mirrored(axis, about),
            Self::AlignToSlope => moving.aligned_to_slope(),
            Self::Seat { by, up } => Ok(Transform { rotate: moving.tilted(up), ..moving.moved(by) }),
            Self::Align { .. } | Self::Distribute { .. } => moving.moved_along_ground(shift),
        }
    }
}

/// One object whose new transform is being worked out.
struct Moving<'s, 'a> {
    survey: &'s Survey<'a>,
    object: &'s Object<'a>,
    old: Transform,
    order: RotationOrder,
}

impl<'s, 'a> Moving<'s, 'a> {
    fn new(survey: &'s Survey<'a>, object: &'s Object<'a>) -> Self {
        Self { survey, object, old: object.transform(), order: survey.level.project.rotation_order }
    }

    fn own_axes(&self) -> DQuat {
        self.order.rotation(self.old.rotate)
    }

    /// The axes that a turn or a scaling is given in, and the object's offset from the pivot.
    fn axes_and_offset(&self, about: About) -> (DQuat, DVec3) {
        match about {
            About::Point(point, axes) => (axes, self.object.world_transform().pos - point),
            About::EachWithWorldAxes => (DQuat::IDENTITY, DVec3::ZERO),
            About::EachWithOwnAxes => (self.own_axes(), DVec3::ZERO),
        }
    }

    /// How much higher the ground is after a move than before it. It is 0 if either place has none.
    fn rise_of_ground(&self, by: DVec3) -> Result<f64, UnknownGround> {
        // A member keeps its place in its group, whatever the ground does.
        if self.survey.level.map.written_parent(self.object).is_some() {
            return Ok(0.0);
        }
        let to = self.survey.height(self.object.zone(), self.old.pos + by)?;
        let from = self.survey.height(self.object.zone(), self.old.pos)?;
        Ok(to.zip(from).map_or(0.0, |(to, from)| tidy(to - from)))
    }

    fn moved(&self, by: DVec3) -> Transform {
        Transform { pos: self.old.pos + by, ..self.old }
    }

    /// Moves it, so that what stood on the ground still does after a level move. Water and bridges keep their height.
    fn moved_along_ground(&self, by: DVec3) -> Result<Transform, UnknownGround> {
        let is_level_move = by.y == 0.0 && by != DVec3::ZERO;
        if is_level_move && !self.object.is_terrain() && self.survey.is_standing(self.object)? {
            return Ok(self.moved(by.with_y(self.rise_of_ground(by)?)));
        }
        Ok(self.moved(by))
    }

    fn turned(&self, axis: DVec3, radians: f64, about: About) -> Result<Transform, UnknownGround> {
        let (axes, offset) = self.axes_and_offset(about);
        let axis = axes * axis;
        let shift = (DQuat::from_axis_angle(axis, radians) * offset - offset).map(tidy);
        Ok(Transform { rotate: self.order.turned(self.old.rotate, axis, radians), ..self.moved_along_ground(shift)? })
    }

    fn scaled(&self, by: DVec3, about: About) -> Result<Transform, UnknownGround> {
        let (axes, offset) = self.axes_and_offset(about);
        // A map cannot shear, so each of the object's axes takes the stretch along it.
        let own_axes = axes.inverse() * self.own_axes();
        let factors = DVec3::AXES.map(|axis| exact((own_axes * axis * by).length()));
        let mut shift = (axes * (axes.inverse() * offset * by) - offset).map(tidy);
        if offset != DVec3::ZERO
            && self.survey.level.map.written_parent(self.object).is_none()
            && self.survey.is_standing(self.object)?
        {
            shift.y = 0.0;
        }
        Ok(Transform { scale: self.old.scale * DVec3::from(factors), ..self.moved_along_ground(shift)? })
    }

    fn mirrored(&self, axis: usize, about: About) -> Result<Transform, UnknownGround> {
        let (axes, offset) = self.axes_and_offset(about);
        let frame = Frame::turned(DVec3::ZERO, axes, self.order);
        let mirror = frame.scaled(DVec3::ONE - 2.0 * DVec3::AXES[axis]);
        let new = mirror.place(frame.local(Transform { pos: offset, ..self.old }));
        let moved = self.moved_along_ground((new.pos - offset).map(exact))?;
        Ok(Transform { pos: moved.pos, rotate: new.rotate.map(exact) + 0.0, scale: new.scale })
    }

    fn dropped(&self) -> Result<Transform, UnknownGround> {
        let mut new = self.old;
        if let Some(height) = self.survey.height(self.object.zone(), new.pos)?
            && tidy(height - new.pos.y) != 0.0
        {
            new.pos.y = tidy(height);
        }
        Ok(new)
    }

    fn aligned_to_slope(&self) -> Result<Transform, UnknownGround> {
        let mut new = self.old;
        if let Some(normal) = self.survey.normal(self.object.zone(), new.pos)? {
            new.rotate = self.tilted(normal);
        }
        Ok(new)
    }

    /// Its angles once its own up has been turned to a direction.
    fn tilted(&self, up: DVec3) -> DVec3 {
        let (axis, radians) = DQuat::from_rotation_arc(self.own_axes() * DVec3::Y, up).to_axis_angle();
        if radians > 1e-5 { self.order.turned(self.old.rotate, axis, radians) } else { self.old.rotate }
    }
}

/// How far each point must move for all to have one coordinate.
fn aligned(points: &[DVec3], axis: usize, to: Edge) -> Vec<DVec3> {
    let min = points.iter().map(|point| point[axis]).fold(f64::MAX, f64::min);
    let max = points.iter().map(|point| point[axis]).fold(f64::MIN, f64::max);
    let wanted = match to {
        Edge::Min => min,
        Edge::Middle => min.midpoint(max),
        Edge::Max => max,
    };
    points.iter().map(|point| DVec3::AXES[axis] * (wanted - point[axis])).collect()
}

/// How far each point must move for all to be evenly spaced. The two at the ends stay.
fn distributed(points: &[DVec3], axis: Option<usize>) -> Vec<DVec3> {
    let farthest = |from: DVec3| {
        let distance = |point: &DVec3| point.xz().distance_squared(from.xz());
        points.iter().copied().max_by(|left, right| distance(left).total_cmp(&distance(right))).unwrap_or(from)
    };
    let end = farthest(points.first().copied().unwrap_or_default());
    let (direction, movable_axes) = match axis {
        Some(axis) => (DVec3::AXES[axis], DVec3::AXES[axis]),
        None => ((end - farthest(end)).with_y(0.0), DVec3::ONE.with_y(0.0)),
    };
    let mut ranked: Vec<_> = (0..points.len()).collect();
    ranked.sort_by(|&left, &right| points[left].dot(direction).total_cmp(&points[right].dot(direction)));
    let mut shifts = vec![DVec3::ZERO; points.len()];
    if let [first, ref between @ .., last] = ranked[..] {
        for (rank, &index) in (1..).zip(between) {
            let wanted = points[first].lerp(points[last], f64::from(rank) / (points.len() - 1) as f64);
            shifts[index] = ((wanted - points[index]) * movable_axes).map(tidy);
        }
    }
    shifts
}
