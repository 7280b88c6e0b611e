//! Keeps objects on the ground where one side placed them and the other sculpted.
//!
//! The result is what the two edits would have given one after the other: an object that stood on its own side's
//! ground rides up or down to the merged ground. So an object that merely rode on one side counts as untouched there.

use editor_edit::commands::land::{ALIGNED, NOTICEABLE, may_float};
use editor_edit::commands::{STANDING, tidy};
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::project::Project;
use engine_map::{Object, Zone};
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::grounds::ZoneGround;
use super::judge::{BASE, OURS, THEIRS};
use crate::compare::listing::bits;

/// How far rounding can shift an object against the ground, over many strokes.
const DRIFT: f64 = 0.02;

/// What the merged ground means for an object.
pub enum Footing {
    Stays,
    /// It needs this Y, and this `Rotate` if it stood straight out of a slope.
    Rides(f64, Option<DVec3>),
    /// The ground under it has changed in a way that is not known.
    Unknown,
}

/// The ground of one zone, in each version and merged.
pub struct Floors<'a> {
    zone: &'a ZoneGround,
    project: &'a Project,
    versions: [Option<Ground>; 3],
    merged: Option<Ground>,
    /// Whether each version's heights are the merged ones.
    is_final: [bool; 3],
    /// Whether the two sides have the zone's centre in different places, seen from above.
    has_two_centres: bool,
}

impl<'a> Floors<'a> {
    /// `own` is the zone as we have it, and as they have it.
    pub fn new(zone: &'a ZoneGround, project: &'a Project, own: [&Zone; 2]) -> Self {
        let sides = [BASE, OURS, THEIRS];
        Self {
            zone,
            project,
            versions: sides.map(|side| zone.ground_in(side)),
            merged: zone.ground(),
            is_final: sides.map(|side| zone.has_heights_of(side)),
            has_two_centres: own[0].centre().xz() != own[1].centre().xz(),
        }
    }

    /// Whether a side changed an object's position only by sculpting the ground under it.
    pub fn only_rode(&self, side: usize, before: &Object<'_>, after: &Object<'_>) -> bool {
        let (was, is) = (before.transform().pos, after.transform().pos);
        if after.is_terrain() || bits(was) == bits(is) || bits(was.with_y(0.0)) != bits(is.with_y(0.0)) {
            return false;
        }
        // One that leant over with the ground has a tilt that would be wrong anywhere else.
        if bits(before.transform().rotate) != bits(after.transform().rotate) {
            return false;
        }
        let Some((old, new)) = self.height_in(BASE, was.xz()).zip(self.height_in(side, is.xz())) else { return false };
        (new - old).abs() > NOTICEABLE && ((is.y - new) - (was.y - old)).abs() <= DRIFT
    }

    /// The side whose ground is nearest to the merged ground at a point. Ours, if they are as near.
    pub fn nearest_side(&self, point: DVec2) -> usize {
        let gap = |side: usize| Some((self.height_in(side, point)? - height(&self.merged, point)?).abs());
        if gap(THEIRS).zip(gap(OURS)).is_some_and(|(theirs, ours)| theirs < ours) { THEIRS } else { OURS }
    }

    /// For an object whose position is the one that a side gave it. `is_newly_placed` says that the side added it or
    /// moved it sideways.
    pub fn footing(&self, side: usize, object: &Object<'_>, is_newly_placed: bool) -> Footing {
        let [had_model, has_model] = [self.zone.extents[side], self.zone.extent].map(|extent| extent.model.is_some());
        // Making a zone sculptable centres it, and shifts the objects that it has at the time the other way.
        if had_model && !has_model && self.has_two_centres && is_newly_placed && !object.is_terrain() {
            return Footing::Unknown;
        }
        if self.is_final[side] || has_model || object.is_terrain() || may_float(self.project, object.type_name()) {
            return Footing::Stays;
        }
        let pos = object.transform().pos;
        let tolerance = self.project.ground_tolerance.unwrap_or(STANDING);
        let stands_on = |ground: f64| tidy(pos.y - ground).abs() <= tolerance;
        match (self.height_in(side, pos.xz()), height(&self.merged, pos.xz())) {
            (Some(own), Some(merged)) if stands_on(own) && (merged - own).abs() > NOTICEABLE => {
                Footing::Rides(tidy(pos.y + merged - own), self.realigned(side, object))
            }
            _ if self.versions[side].is_some() && self.merged.is_some() => Footing::Stays,
            (_, merged) if is_newly_placed && !merged.is_some_and(stands_on) => Footing::Unknown,
            _ => Footing::Stays,
        }
    }

    /// The `Rotate` that keeps an object aligned to the slope, if it was.
    fn realigned(&self, side: usize, object: &Object<'_>) -> Option<DVec3> {
        let (own, order) = (object.transform(), self.project.rotation_order);
        let [was, is] = [&self.versions[side], &self.merged].map(|ground| ground.as_ref()?.up(own.pos.xz()));
        let up = order.rotation(own.rotate) * DVec3::Y;
        let was = was.filter(|normal| up.xz().length() > ALIGNED && normal.angle_between(up) <= ALIGNED)?;
        let (axis, radians) = DQuat::from_rotation_arc(was, is?).to_axis_angle();
        (radians > NOTICEABLE).then(|| order.turned(own.rotate, axis, radians).map(tidy))
    }

    fn height_in(&self, side: usize, point: DVec2) -> Option<f64> {
        height(&self.versions[side], point)
    }
}

fn height(ground: &Option<Ground>, point: DVec2) -> Option<f64> {
    ground.as_ref().filter(|ground| ground.footprint.contains(point))?.height(point)
}
