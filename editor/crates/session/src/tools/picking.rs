//! What a click or a box catches. Locked objects let the pointer through, and a box never takes a terrain.

use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_level::scene::Hit;
use engine_map::{Object, ObjectId};
use glam::{DVec2, DVec3};

use super::icons::{self, Icon};
use super::input::{Projection, ToolContext};
use super::wireframe;
use crate::document::Document;

fn is_free(document: &Document, id: ObjectId) -> bool {
    document.locked().is_empty() || document.shown().map.object(id).is_some_and(|object| document.is_free(&object))
}

/// What is under a point of the icons and the outlines of volumes that are not locked: first what shows, and then the
/// icons that something hides.
fn icons_at(context: &ToolContext<'_>, at: DVec2) -> (Vec<Hit>, Vec<Hit>) {
    let mut free = icons::in_picture(context);
    free.retain(|icon| icon.hit.object.is_some_and(|id| is_free(context.document, id)));
    let (under, beside): (Vec<Icon>, Vec<Icon>) =
        free.into_iter().partition(|icon| icon.at.distance(at) <= icons::RADIUS);
    let (shown, hidden): (Vec<Icon>, Vec<Icon>) = under.into_iter().partition(|icon| icon.is_shown(context));
    let edges = beside.iter().filter_map(|icon| icon.edge_at(context, at));
    (shown.iter().map(|icon| icon.hit).chain(edges).collect(), hidden.iter().map(|icon| icon.hit).collect())
}

/// The nearest ground, object or icon under a point.
pub fn hit_at(context: &ToolContext<'_>, at: DVec2) -> Option<Hit> {
    let document = context.document;
    let (shown, _) = icons_at(context, at);
    let in_scene =
        || document.scene().pick_among(&context.projection.ray(at), context.time, |id| is_free(document, id));
    shown.first().copied().or_else(in_scene)
}

/// The ground and the objects under a point, nearest first.
pub fn hits_at(context: &ToolContext<'_>, at: DVec2) -> Vec<Hit> {
    let document = context.document;
    let mut hits = document.scene().hits(&context.projection.ray(at), context.time);
    hits.retain(|hit| hit.object.is_none_or(|id| is_free(document, id)));
    // An icon that shows is painted over everything.
    let (shown, hidden) = icons_at(context, at);
    hits.splice(0..0, shown);
    hits.extend(hidden);
    hits
}

/// The very object under a point, even in a closed group, or else with `takes_group` that group. It is never a terrain.
///
/// A near miss counts, since levers are thin and a gate is mostly gaps.
pub fn object_at<'a>(context: &ToolContext<'a>, at: DVec2, takes_group: bool) -> Option<Object<'a>> {
    const NEAR_MISS: f64 = 4.0;
    let document = context.document;
    let object_of = |hit: Hit| document.shown().map.object(hit.object?).filter(|object| !object.is_terrain());
    let beside = |way: DVec2| {
        let ray = context.projection.ray(at + way * NEAR_MISS);
        object_of(document.scene().pick_among(&ray, context.time, |id| is_free(document, id))?)
    };
    let ways = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y, DVec2::ONE * 0.5, DVec2::NEG_ONE * 0.5];
    let object = hit_at(context, at).and_then(object_of).or_else(|| ways.into_iter().find_map(beside))?;
    Some(if takes_group { document.unit_of(object) } else { object })
}

/// What a click on a hit selects.
pub fn unit_of(document: &Document, hit: &Hit) -> Option<ObjectId> {
    Some(document.unit_of(document.shown().map.object(hit.object?)?).id())
}

/// The member that a double click on a selected group selects. `None` if the hit is on no member of it.
pub fn member_of(document: &Document, hit: &Hit, group: ObjectId) -> Option<ObjectId> {
    let map = &document.shown().map;
    let object = map.object(hit.object?)?;
    let chain: Vec<_> = std::iter::once(object).chain(map.ancestors(&object)).map(|object| object.id()).collect();
    chain.windows(2).find(|pair| pair[1] == group).map(|pair| pair[0])
}

/// What is behind the selected object, or the first again. Even what is under the ground gets its turn.
pub fn next_behind(document: &Document, hits: &[Hit], selected: ObjectId) -> Option<ObjectId> {
    let mut seen = foldhash::HashSet::default();
    let objects: Vec<_> = hits.iter().filter_map(|hit| unit_of(document, hit)).filter(|id| seen.insert(*id)).collect();
    let place = objects.iter().position(|id| *id == selected)?;
    Some(objects[(place + 1) % objects.len()])
}

/// The objects whose origin or middle shows between two corners, or the groups that they are in.
pub fn in_box(context: &ToolContext<'_>, corners: [DVec2; 2]) -> Vec<ObjectId> {
    let document = context.document;
    let marquee =
        Marquee { projection: context.projection, min: corners[0].min(corners[1]), max: corners[0].max(corners[1]) };
    let mut caught = Vec::new();
    for scene in document.scene().zones() {
        let first = caught.len();
        scene.find_inside(|bounds| marquee.contains_bounds(bounds), |point| marquee.contains(point), &mut caught);
        if let Some(terrain) = scene.zone.terrain()
            && let Some(place) = caught[first..].iter().position(|id| *id == terrain.id)
        {
            caught.swap_remove(first + place);
        }
    }
    if !context.options.hides_gameplay_icons {
        for sheet in document.diagram().near(context.projection.camera.eye, icons::range(context)) {
            let is_inside = |fixture| marquee.contains(wireframe::icon_point(document, sheet.zone, fixture));
            caught.extend(sheet.fixtures.iter().filter(|(_, fixture)| is_inside(fixture)).map(|(id, _)| *id));
        }
    }
    let map = &document.shown().map;
    if document.locked().is_empty() && map.relations().members.is_empty() {
        return caught;
    }
    let free = map.objects(caught).into_iter().filter(|object| document.is_free(object));
    document.units_among(free).into_iter().collect()
}

/// A rectangle of the viewport, and so the part of the world that shows in it.
struct Marquee {
    projection: Projection,
    min: DVec2,
    max: DVec2,
}

impl Marquee {
    fn contains(&self, point: DVec3) -> bool {
        point.distance(self.projection.camera.eye) < self.projection.camera.far
            && self.projection.project(point).is_some_and(|at| at == at.clamp(self.min, self.max))
    }

    /// Whether a box is wholly inside or wholly outside. `None` if it may be partly inside.
    fn contains_bounds(&self, bounds: &Bounds) -> Option<bool> {
        let projected = bounds.corners().map(|corner| self.projection.project(corner));
        let is_beside = |axis: usize| {
            projected.iter().all(|corner| corner.is_some_and(|at| at[axis] < self.min[axis]))
                || projected.iter().all(|corner| corner.is_some_and(|at| at[axis] > self.max[axis]))
        };
        let is_behind = projected.iter().all(Option::is_none);
        if is_behind || is_beside(0) || is_beside(1) {
            Some(false)
        } else if bounds.corners().into_iter().all(|corner| self.contains(corner)) {
            Some(true)
        } else {
            None
        }
    }
}
