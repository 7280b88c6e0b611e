//! The arrows that stand for wires and references in the viewport.

use engine_assets::LoadMode;
use engine_level::prelude::*;
use engine_level::scene::Shape;
use engine_map::{Object, ObjectId};
use glam::DVec3;

use super::input::ToolContext;
use super::{icons, wireframe};
use crate::document::{Document, Fixture, Link};

/// More arrows than this would bury the picture. It holds for those of the selection, and again for the others.
const MOST_SHOWN: usize = 120;
/// Of a larger selection, only the first objects have their arrows picked out.
const MOST_SELECTED: usize = 200;

pub struct Arrow {
    pub link: Link,
    pub ends: [DVec3; 2],
    /// Whether it starts or ends in the selection.
    pub is_selected: bool,
}

/// The arrows of the selection, however far they lead, and after them the nearest of the others.
pub fn to_show(context: &ToolContext<'_>) -> Vec<Arrow> {
    let document = context.document;
    let mut links = of_selection(document);
    let selected = links.len();
    if !context.options.hides_wires {
        let eye = context.projection.camera.eye;
        let range = icons::range(context);
        let diagram = document.diagram();
        let near = diagram.near(eye, range).flat_map(|sheet| &sheet.links);
        // A plan shows all of the world, so there the middle of the picture says what is near.
        let middle = context.projection.ray(context.projection.size / 2.0).origin;
        let mut near: Vec<_> = near.map(|(at, link)| (at.distance(middle), link)).collect();
        near.retain(|(distance, _)| *distance < range);
        if near.len() > MOST_SHOWN {
            near.select_nth_unstable_by(MOST_SHOWN, |left, right| left.0.total_cmp(&right.0));
            near.truncate(MOST_SHOWN);
        }
        near.sort_by_key(|(_, link)| (link.source, &link.property));
        near.retain(|(_, link)| !links.contains(link));
        links.extend(near.into_iter().map(|(_, link)| link.clone()));
    }
    let map = &document.shown().map;
    let arrow = |(index, link): (usize, Link)| {
        let source = map.object(link.source)?;
        let target = map.holder(&link.target)?;
        let is_selected = index < selected;
        (is_selected || !document.scene().mask().hides(&target)).then(|| Arrow {
            ends: [&source, &target].map(|end| anchor(document, end)),
            link,
            is_selected,
        })
    };
    links.into_iter().enumerate().filter_map(arrow).collect()
}

/// The links from and to the selected objects, and the members of selected groups.
fn of_selection(document: &Document) -> Vec<Link> {
    let level = document.shown();
    let relations = level.map.relations();
    let mut links = Vec::new();
    if relations.referrers.is_empty() {
        return links;
    }
    let mut ids: Vec<ObjectId> = document.selection().iter().copied().take(MOST_SELECTED).collect();
    let mut next = 0;
    while next < ids.len() && links.len() < MOST_SHOWN {
        if let Some(object) = level.map.object(ids[next]) {
            for link in Link::all_from(level, &object).into_iter().chain(Link::all_to(level, &object, MOST_SHOWN)) {
                if !links.contains(&link) {
                    links.push(link);
                }
            }
            let room = MOST_SELECTED - ids.len();
            ids.extend(object.uid().into_iter().flat_map(|uid| relations.members.get(uid)).take(room));
        }
        next += 1;
    }
    links.truncate(MOST_SHOWN);
    links
}

/// Where an arrow meets an object: at its icon, or in the middle of its model.
pub fn anchor(document: &Document, object: &Object<'_>) -> DVec3 {
    let level = document.shown();
    if let Some(fixture) = Fixture::of(level, object) {
        return wireframe::icon_point(document, object.zone().id(), &fixture);
    }
    let transform = object.world_transform();
    let model = level.map.declaration(object.zone().id(), object.type_name());
    let middle = model.map(|model| Shape::of(level, model, LoadMode::Background).bounds().centre());
    let in_world = middle.map(|middle| transform.matrix(level.project.rotation_order).transform_point3(middle));
    in_world.filter(|point| point.is_finite()).unwrap_or(transform.pos)
}
