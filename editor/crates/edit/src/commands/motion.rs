//! The ways of moving, turning and scaling objects. Each is worked out as a difference from the map's own
//! numbers, so whatever it does not concern stays as it was written, however far from the origin.

use engine_base::progress::Stage;
use engine_base::space::Transform;
use engine_level::prelude::*;
use engine_level::terrain::UnknownGround;
use engine_map::Object;
use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::survey::Survey;
use super::tidy;

/// Fewer are not worth waking another core for.
pub const OBJECTS_A_TASK: usize = 8192;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// Along the world's axes, or each object's own.
    Move {
        by: DVec3,
        own_axes: bool,
    },
    /// Along the world's axes. What stands on the ground stays on it, unless told to rise.
    Nudge(DVec3),
    /// Along X and Z, each object keeping its height above the ground.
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
    AlignToSlope,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edge {
    Min,
    Middle,
    Max,
}

/// Without the noise of turning there and back.
fn exact(number: f64) -> f64 {
    (number * 1e9).round() / 1e9
}

impl Motion {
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
            _ => return None,
        })
    }

    /// Each object's new transform, relative to its present zone. Refused if one depends on ground that is unknown.
    pub fn transforms<'a>(&self, survey: &Survey<'a>, objects: &[Object<'a>]) -> Result<Vec<Transform>, UnknownGround> {
        let points = || objects.iter().map(|object| object.world_transform().pos).collect::<Vec<_>>();
        let shifts = match *self {
            Self::Align { axis, to } => aligned(&points(), axis, to),
            Self::Distribute { axis } => distributed(&points(), axis),
            _ => vec![DVec3::ZERO; objects.len()],
        };
        let of_run = |survey: &Survey<'a>, (objects, shifts): (&[Object<'a>], &[DVec3])| -> Result<Vec<_>, _> {
            objects.iter().zip(shifts).map(|(object, shift)| self.transform(survey, object, *shift)).collect()
        };
        if objects.len() <= OBJECTS_A_TASK {
            return of_run(survey, (objects, &shifts));
        }
        let (level, runs) = (survey.level, objects.par_chunks(OBJECTS_A_TASK).zip(shifts.par_chunks(OBJECTS_A_TASK)));
        let stage = Stage::begin("Placing objects", objects.len());
        let advance = |run: &Result<Vec<_>, _>| _ = stage.advance(run.as_ref().map_or(0, Vec::len));
        // A cancel is heeded by the edit that follows.
        let runs = runs.map_init(|| Survey::new(level), |survey, run| of_run(survey, run)).inspect(advance);
        Ok(runs.collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn transform<'a>(
        &self,
        survey: &Survey<'a>,
        object: &Object<'a>,
        shift: DVec3,
    ) -> Result<Transform, UnknownGround> {
        let (old, order) = (object.transform(), survey.level.project.rotation_order);
        let (own_axes, ground) = (order.rotation(old.rotate), |pos| survey.height(object.zone(), pos));
        let moved = |by: DVec3| Transform { pos: old.pos + by, ..old };
        let rise = |by: DVec3| -> Result<f64, UnknownGround> {
            Ok(ground(old.pos + by)?.zip(ground(old.pos)?).map_or(0.0, |(to, from)| tidy(to - from)))
        };
        // What stood on the ground still does after a level rearrangement. Water and bridges keep their height.
        let standing = |by: DVec3| -> Result<Transform, UnknownGround> {
            let follows = by.y == 0.0 && !object.is_terrain() && by != DVec3::ZERO && survey.is_standing(object)?;
            Ok(moved(if follows { by.with_y(rise(by)?) } else { by }))
        };
        let frame_and_offset = |about| match about {
            About::Point(point, axes) => (axes, object.world_transform().pos - point),
            About::EachWithWorldAxes => (DQuat::IDENTITY, DVec3::ZERO),
            About::EachWithOwnAxes => (own_axes, DVec3::ZERO),
        };
        Ok(match *self {
            Self::Move { by, own_axes: false } => moved(by),
            Self::Move { by, own_axes: true } => moved((own_axes * by).map(tidy)),
            Self::Nudge(by) => standing(by.map(exact))?,
            Self::Slide(by) => moved(by.extend(rise(by.extend(0.0).xzy())?).xzy()),
            Self::Turn { axis, radians, about } => {
                let (frame, offset) = frame_and_offset(about);
                let axis = frame * axis;
                let by = (DQuat::from_axis_angle(axis, radians) * offset - offset).map(tidy);
                Transform { rotate: order.turned(old.rotate, axis, radians), ..standing(by)? }
            }
            Self::Scale { by, about } => {
                let (frame, offset) = frame_and_offset(about);
                // A map cannot shear, so each of the object's axes takes the stretch along it.
                let factors = DVec3::AXES.map(|axis| exact((frame.inverse() * own_axes * axis * by).length()));
                let shift = (frame * (frame.inverse() * offset * by) - offset).map(tidy);
                let is_standing = offset != DVec3::ZERO && survey.is_standing(object)?;
                let shift = if is_standing { shift.with_y(0.0) } else { shift };
                Transform { scale: old.scale * DVec3::from(factors), ..standing(shift)? }
            }
            Self::DropToGround => {
                let height = ground(old.pos)?.filter(|height| tidy(height - old.pos.y) != 0.0);
                Transform { pos: old.pos.with_y(height.map_or(old.pos.y, tidy)), ..old }
            }
            Self::AlignToSlope => {
                let tilt =
                    survey.normal(object.zone(), old.pos)?.map(|up| DQuat::from_rotation_arc(own_axes * DVec3::Y, up));
                let tilt = tilt.map(DQuat::to_axis_angle).filter(|(_, radians)| *radians > 1e-5);
                Transform {
                    rotate: tilt.map_or(old.rotate, |(axis, radians)| order.turned(old.rotate, axis, radians)),
                    ..old
                }
            }
            Self::Align { .. } | Self::Distribute { .. } => standing(shift)?,
        })
    }
}

fn aligned(points: &[DVec3], axis: usize, to: Edge) -> Vec<DVec3> {
    let (min, max) = points.iter().fold((f64::MAX, f64::MIN), |(min, max), it| (min.min(it[axis]), max.max(it[axis])));
    let wanted = match to {
        Edge::Min => min,
        Edge::Middle => min.midpoint(max),
        Edge::Max => max,
    };
    points.iter().map(|point| DVec3::AXES[axis] * (wanted - point[axis])).collect()
}

fn distributed(points: &[DVec3], axis: Option<usize>) -> Vec<DVec3> {
    let farthest = |from: DVec3| {
        let distance = |it: &DVec3| it.xz().distance_squared(from.xz());
        points.iter().copied().max_by(|left, right| distance(left).total_cmp(&distance(right))).unwrap_or(from)
    };
    let end = farthest(points.first().copied().unwrap_or_default());
    let (way, free) = match axis {
        Some(axis) => (DVec3::AXES[axis], DVec3::AXES[axis]),
        None => ((end - farthest(end)).with_y(0.0), DVec3::ONE.with_y(0.0)),
    };
    let mut ranked: Vec<_> = (0..points.len()).collect();
    ranked.sort_by(|&left, &right| points[left].dot(way).total_cmp(&points[right].dot(way)));
    let mut shifts = vec![DVec3::ZERO; points.len()];
    if let [first, ref between @ .., last] = ranked[..] {
        for (rank, &index) in (1..).zip(between) {
            let wanted = points[first].lerp(points[last], f64::from(rank) / (points.len() - 1) as f64);
            shifts[index] = ((wanted - points[index]) * free).map(tidy);
        }
    }
    shifts
}
