//! Duplicating, repeating and pasting: each copy joins the zone that it lands in.

use std::collections::BTreeMap;

use engine_base::progress::Stage;
use engine_base::space::Transform;
use engine_level::prelude::*;
use engine_map::{Change, Declaration, Draft, EditError, Object, ObjectId, Zone, ZoneId};
use glam::{DQuat, DVec3, Vec3Swizzles};

use super::survey::{STANDING, Survey};
use super::tidy;

/// A row longer than this is a slip of the keyboard.
const MOST_REPEATED: usize = 100_000;

/// An object to copy, and where the copy goes.
pub struct PlacedCopy<'a> {
    pub source: Object<'a>,
    pub model: Option<&'a Declaration>,
    /// The zone that `transform` counts from.
    pub zone: &'a Zone,
    pub transform: Transform,
}

impl<'a> PlacedCopy<'a> {
    /// Of an object in the map itself.
    pub fn of(survey: &Survey<'a>, source: Object<'a>, transform: Transform) -> Self {
        let model = survey.level.map.declaration(source.zone().id(), source.type_name());
        Self { source, model, zone: source.zone(), transform }
    }
}

/// Gives the new ids in the order of `copies`.
pub fn add<'a>(
    draft: &mut Draft<'_>,
    survey: &Survey<'a>,
    copies: &[PlacedCopy<'a>],
) -> Result<Vec<ObjectId>, EditError> {
    let mut arrivals: BTreeMap<ZoneId, (Vec<usize>, Vec<_>)> = BTreeMap::new();
    for (index, copy) in copies.iter().enumerate() {
        let zone = survey.zone_for(copy.zone, (copy.zone.centre() + copy.transform.pos).xz());
        let pos = copy.transform.pos + (copy.zone.centre() - zone.centre());
        copy.model.iter().for_each(|&model| draft.bring_model(zone.id(), model.clone()));
        let (indices, objects) = arrivals.entry(zone.id()).or_default();
        indices.push(index);
        objects.push((copy.source, Change::between(copy.source.transform(), Transform { pos, ..copy.transform })));
    }
    // One zone has a stage of its own, which says more.
    let (mut added, stage) =
        (BTreeMap::new(), (arrivals.len() > 1).then(|| Stage::begin("Copying objects", copies.len())));
    for (zone, (indices, objects)) in arrivals {
        stage.iter().try_for_each(|stage| stage.advance(objects.len()))?;
        added.extend(indices.into_iter().zip(draft.add_copies(zone, &objects)?));
    }
    Ok(added.into_values().collect())
}

/// `count` more copies of each pair's second, each a step further: the step from its first to its second.
/// They are listed step by step.
pub fn row<'a>(
    survey: &Survey<'a>,
    pairs: &[(ObjectId, ObjectId)],
    count: usize,
) -> Result<Vec<PlacedCopy<'a>>, EditError> {
    let (map, order) = (&survey.level.map, survey.level.project.rotation_order);
    let found = pairs.iter().map(|(first, second)| map.object(*first).zip(map.object(*second)));
    let pairs: Vec<_> =
        found.collect::<Option<_>>().ok_or_else(|| EditError::new("the last duplicate is no longer in the map"))?;
    if pairs.iter().all(|(first, second)| first.world_transform() == second.world_transform()) {
        return Err(EditError::new("there is no step to repeat: duplicate something, and move the copy"));
    }
    if count.saturating_mul(pairs.len()) > MOST_REPEATED {
        return Err(EditError::new(format!("a row can hold up to {MOST_REPEATED} objects")));
    }
    let mut copies = Vec::new();
    for (first, second) in pairs {
        let (from, mut at) = (first.world_transform(), second.transform());
        let mut step = second.world_transform().pos - from.pos;
        // A turn about Y bends the row into an arc. A tilt would lift it off the ground, so that is not repeated.
        let turn = order.rotation(at.rotate) * order.rotation(from.rotate).inverse();
        let ahead = if (turn * DVec3::Y).abs_diff_eq(DVec3::Y, 1e-6) { turn * DVec3::Z } else { DVec3::Z };
        let yaw = ahead.x.atan2(ahead.z);
        let clearances = survey.clearance(&first)?.zip(survey.clearance(&second)?);
        let followed = clearances
            .filter(|(first, second)| (first - second).abs() < 0.005 || (step.y == 0.0 && first.abs() <= STANDING));
        for rank in 0..count {
            step = DQuat::from_rotation_y(yaw) * step;
            at.pos += if yaw.abs() < 1e-9 { step } else { step.map(tidy) };
            at.rotate = order.turned(at.rotate, DVec3::Y, yaw);
            if let Some((clearance, _)) = followed
                && let Some(ground) = survey.height(second.zone(), at.pos)?
            {
                at.pos.y = tidy(ground + clearance);
            }
            copies.push((rank, PlacedCopy::of(survey, second, at)));
        }
    }
    copies.sort_by_key(|(rank, _)| *rank);
    Ok(copies.into_iter().map(|(_, copy)| copy).collect())
}
