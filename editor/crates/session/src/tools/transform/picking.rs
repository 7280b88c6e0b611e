//! What a click or a box catches. Locked objects let the pointer through, and a box never takes a terrain.

use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_level::scene::Hit;
use engine_map::ObjectId;
use glam::DVec2;

use crate::document::Document;
use crate::tools::input::ToolContext;

fn is_free(document: &Document, id: ObjectId) -> bool {
    document.locked().is_empty() || document.shown().map.object(id).is_some_and(|it| document.is_free(&it))
}

/// The nearest ground or object under a point.
pub fn hit_at(ToolContext { document, lens, time, .. }: &ToolContext<'_>, at: DVec2) -> Option<Hit> {
    document.scene().pick_among(&lens.ray(at), *time, |id| is_free(document, id))
}

/// The ground and the objects under a point, nearest first.
pub fn hits_at(ToolContext { document, lens, time, .. }: &ToolContext<'_>, at: DVec2) -> Vec<Hit> {
    let mut hits = document.scene().hits(&lens.ray(at), *time);
    hits.retain(|hit| hit.object.is_none_or(|id| is_free(document, id)));
    hits
}

/// The object behind the selected one, or the first again. Even what is under the ground gets its turn.
pub fn next_behind(hits: &[Hit], selected: ObjectId) -> Option<ObjectId> {
    let objects: Vec<_> = hits.iter().filter_map(|hit| hit.object).collect();
    objects.iter().position(|id| *id == selected).map(|place| objects[(place + 1) % objects.len()])
}

/// The objects whose origin or middle shows between two corners.
pub fn in_box(context: &ToolContext<'_>, corners: [DVec2; 2]) -> Vec<ObjectId> {
    let (document, lens) = (context.document, context.lens);
    let (min, max) = (corners[0].min(corners[1]), corners[0].max(corners[1]));
    let is_inside = |point: glam::DVec3| {
        point.distance(lens.camera.eye) < lens.camera.far
            && lens.project(point).is_some_and(|at| at == at.clamp(min, max))
    };
    let verdict = |bounds: &Bounds| {
        let seen = bounds.corners().map(|corner| lens.project(corner));
        let all = |is_beyond: &dyn Fn(DVec2) -> bool| seen.iter().all(|point| point.is_some_and(is_beyond));
        let is_aside = |axis: usize| all(&|it| it[axis] < min[axis]) || all(&|it| it[axis] > max[axis]);
        match seen.iter().all(Option::is_none) || is_aside(0) || is_aside(1) {
            true => Some(false),
            false => bounds.corners().into_iter().all(is_inside).then_some(true),
        }
    };
    let mut caught = Vec::new();
    for scene in document.scene().zones() {
        let known = caught.len();
        scene.find_inside(verdict, is_inside, &mut caught);
        let terrain = scene.zone.terrain().and_then(|terrain| caught[known..].iter().position(|id| *id == terrain.id));
        terrain.into_iter().for_each(|place| _ = caught.swap_remove(known + place));
    }
    if document.locked().is_empty() {
        return caught;
    }
    document
        .shown()
        .map
        .objects(caught)
        .iter()
        .filter(|object| document.is_free(object))
        .map(|object| object.id())
        .collect()
}
