//! What a click or a box catches. Locked objects let the pointer through, and a box never takes a terrain.

use engine_core::map::ObjectId;
use engine_core::scene::Hit;
use engine_core::space::Bounds;
use glam::DVec2;

use super::Situation;

/// The ground and the objects under a point, nearest first.
pub fn hits_at(situation: &Situation<'_>, at: DVec2) -> Vec<Hit> {
    let document = situation.document;
    let is_free =
        |id| document.locked().is_empty() || document.shown().map.object(id).is_some_and(|it| document.is_free(&it));
    let mut hits: Vec<_> = document.scene().hits(&situation.lens.ray(at), situation.time).collect();
    hits.retain(|hit| hit.object.is_none_or(is_free));
    hits.sort_by(|left, right| left.distance.total_cmp(&right.distance));
    hits
}

/// The object behind the selected one, or the first again. Even what is under the ground gets its turn.
pub fn next_behind(hits: &[Hit], selected: ObjectId) -> Option<ObjectId> {
    let objects: Vec<_> = hits.iter().filter_map(|hit| hit.object).collect();
    objects.iter().position(|id| *id == selected).map(|place| objects[(place + 1) % objects.len()])
}

/// The objects whose origin or middle shows between two corners.
pub fn in_box(situation: &Situation<'_>, corners: [DVec2; 2]) -> Vec<ObjectId> {
    let (document, lens) = (situation.document, situation.lens);
    let (min, max) = (corners[0].min(corners[1]), corners[0].max(corners[1]));
    let may_matter = |bounds: &Bounds| {
        let seen = bounds.corners().map(|corner| lens.project(corner));
        let all = |is_beyond: &dyn Fn(DVec2) -> bool| seen.iter().all(|point| point.is_some_and(is_beyond));
        seen.iter().any(Option::is_some)
            && !(0..2).any(|axis| all(&|it| it[axis] < min[axis]) || all(&|it| it[axis] > max[axis]))
    };
    let is_inside = |point: glam::DVec3| {
        point.distance(lens.camera.eye) < lens.camera.far
            && lens.project(point).is_some_and(|at| at == at.clamp(min, max))
    };
    let landmarks = document.scene().zones().iter().flat_map(|zone| zone.landmarks(may_matter));
    let caught = landmarks.filter(|(_, points)| points.iter().copied().any(is_inside)).map(|(id, _)| id);
    let objects = document.shown().map.objects(caught);
    objects.iter().filter(|object| !object.is_terrain() && document.is_free(object)).map(|object| object.id()).collect()
}
