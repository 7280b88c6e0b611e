//! Keeps objects on the ground where one side placed them and the other sculpted.
//!
//! The result is what the two edits would have given one after the other: an object that stood on its own side's
//! ground moves up or down to the merged ground. So one that merely followed one side's ground counts as untouched
//! there.

use editor_edit::commands::ground_tolerance;
use editor_edit::commands::land::{ALIGNED, NOTICEABLE};
use editor_edit::commands::support::may_float;
use editor_edit::commands::tidy;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::project::Project;
use engine_map::{Object, Zone};
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::grounds::ZoneGround;
use super::sides::{BASE, OURS, THEIRS};
use crate::compare::values::quantized;

/// How far rounding can shift an object against the ground, over many strokes.
const MOST_DRIFT: f64 = 0.02;

/// What the merged ground does to an object.
pub enum GroundEffect {
    None,
    /// It needs this Y, and this `Rotate` if it stood straight out of a slope.
    Follows {
        y: f64,
        rotate: Option<DVec3>,
    },
    /// None directly, but it may rest on something that the ground lifts.
    OffTheGround,
    /// The ground under it has changed in a way that is not known.
    Unknown,
}

/// The heights of one zone, in each version and merged.
pub struct ZoneHeights<'a> {
    zone: &'a ZoneGround,
    project: &'a Project,
    versions: [Option<Ground>; 3],
    merged: Option<Ground>,
    /// Whether each version's heights are the merged ones.
    is_as_merged: [bool; 3],
    /// Whether the two sides have the zone's centre at different points, seen from above.
    has_two_centres: bool,
}

impl<'a> ZoneHeights<'a> {
    pub fn new(zone: &'a ZoneGround, project: &'a Project, ours: &Zone, theirs: &Zone) -> Self {
        Self {
            zone,
            project,
            versions: [BASE, OURS, THEIRS].map(|side| zone.ground_in(side)),
            merged: zone.merged_ground(),
            is_as_merged: [BASE, OURS, THEIRS].map(|side| zone.has_heights_of(side)),
            has_two_centres: ours.centre().xz() != theirs.centre().xz(),
        }
    }

    /// Whether a side changed an object's position only by sculpting the ground under it.
    pub fn only_followed_ground(&self, side: usize, before: &Object<'_>, after: &Object<'_>) -> bool {
        let from = before.transform().pos;
        let to = after.transform().pos;
        let moved_vertically =
            quantized(from) != quantized(to) && quantized(from.with_y(0.0)) == quantized(to.with_y(0.0));
        if after.is_terrain() || !moved_vertically {
            return false;
        }
        // One that leant over with the ground has a tilt that would be wrong anywhere else.
        if quantized(before.transform().rotate) != quantized(after.transform().rotate) {
            return false;
        }
        let (Some(old_ground), Some(new_ground)) = (self.height_in(BASE, from.xz()), self.height_in(side, to.xz()))
        else {
            return false;
        };
        let drift = (to.y - new_ground) - (from.y - old_ground);
        (new_ground - old_ground).abs() > NOTICEABLE && drift.abs() <= MOST_DRIFT
    }

    /// Whether a side has moved an object straight up or down where it has sculpted, as it does one that rests on others.
    pub fn may_have_ridden(&self, side: usize, before: &Object<'_>, after: &Object<'_>) -> bool {
        let [from, to] = [before, after].map(|object| object.transform().pos);
        quantized(from.with_y(0.0)) == quantized(to.with_y(0.0))
            && self.height_in(BASE, from.xz()) != self.height_in(side, to.xz())
    }

    /// The side whose ground is nearest to the merged ground at a point. Ours, if they are as near.
    pub fn nearest_side(&self, point: DVec2) -> usize {
        let distance = |side: usize| Some((self.height_in(side, point)? - height(&self.merged, point)?).abs());
        match [OURS, THEIRS].map(distance) {
            [Some(ours), Some(theirs)] if theirs < ours => THEIRS,
            _ => OURS,
        }
    }

    /// What the merged ground does to an object that is where a side put it. `is_newly_placed` says that the side added
    /// it or moved it sideways.
    pub fn effect_on(
        &self,
        side: usize,
        object: &Object<'_>,
        members: &[Object<'_>],
        is_newly_placed: bool,
    ) -> GroundEffect {
        if object.is_terrain() {
            return GroundEffect::None;
        }
        let had_model = self.zone.extents[side].model.is_some();
        let has_model = self.zone.merged_extent.model.is_some();
        // Making a zone sculptable centres it, and shifts the objects that it has at the time the other way.
        if had_model && !has_model && self.has_two_centres && is_newly_placed {
            return GroundEffect::Unknown;
        }
        if self.is_as_merged[side] || has_model || may_float(self.project, object.type_name()) {
            return GroundEffect::None;
        }
        let pos = object.transform().pos;
        let tolerance = ground_tolerance(self.project);
        let stands_on = |ground: f64| tidy(pos.y - ground).abs() <= tolerance;
        let is_standing_member = |member: &Object<'_>| {
            let pos = member.world_transform().pos - object.zone().centre();
            self.height_in(side, pos.xz()).is_some_and(|ground| tidy(pos.y - ground).abs() <= tolerance)
        };
        let merged_height = height(&self.merged, pos.xz());
        if let (Some(own), Some(merged)) = (self.height_in(side, pos.xz()), merged_height)
            && (stands_on(own) || members.iter().any(is_standing_member))
            && (merged - own).abs() > NOTICEABLE
        {
            return GroundEffect::Follows { y: tidy(pos.y + merged - own), rotate: self.realigned(side, object) };
        }
        let is_change_known = self.versions[side].is_some() && self.merged.is_some();
        if !is_change_known && is_newly_placed && !merged_height.is_some_and(stands_on) {
            GroundEffect::Unknown
        } else if self.height_in(side, pos.xz()).is_some_and(|own| pos.y - own > tolerance) {
            GroundEffect::OffTheGround
        } else {
            GroundEffect::None
        }
    }

    /// The `Rotate` that keeps an object aligned to the slope, if it was.
    fn realigned(&self, side: usize, object: &Object<'_>) -> Option<DVec3> {
        let transform = object.transform();
        let order = self.project.rotation_order;
        let old_normal = self.versions[side].as_ref()?.up(transform.pos.xz())?;
        let new_normal = self.merged.as_ref()?.up(transform.pos.xz())?;
        let up = order.rotation(transform.rotate) * DVec3::Y;
        let was_aligned = up.xz().length() > ALIGNED && old_normal.angle_between(up) <= ALIGNED;
        if !was_aligned {
            return None;
        }
        let (axis, radians) = DQuat::from_rotation_arc(old_normal, new_normal).to_axis_angle();
        (radians > NOTICEABLE).then(|| order.turned(transform.rotate, axis, radians).map(tidy))
    }

    fn height_in(&self, side: usize, point: DVec2) -> Option<f64> {
        height(&self.versions[side], point)
    }
}

/// The height at a point, if the ground is known and lies under it.
fn height(ground: &Option<Ground>, point: DVec2) -> Option<f64> {
    ground.as_ref().filter(|ground| ground.footprint.contains(point))?.height(point)
}
