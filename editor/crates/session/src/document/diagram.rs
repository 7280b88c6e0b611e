//! What the viewport draws of a level's gameplay: the objects that have no model, and the arrows between objects.
//!
//! It is read page by page into sheets, which last as long as their pages do. So an edit costs only what it touches, and
//! a frame only the sheets that are near.

use std::cell::Ref;
use std::sync::Arc;

use engine_base::space::Bounds;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::Mask;
use engine_map::points::Route;
use engine_map::project::Project;
use engine_map::syntax::name::same_word;
use engine_map::syntax::relation::{GAMEPLAY, NOTE, PARENT, ROUTE, UID, ids_in, is_named_for_gameplay};
use engine_map::wire::{Wire, has_wire_name};
use engine_map::{Name, Object, ObjectId, Page, Uid, Zone, ZoneId};
use engine_runtime::{Volume, volume_of};
use foldhash::HashMap;
use glam::{DVec3, Vec3Swizzles};

use super::Document;

/// An object for gameplay that has no model, such as a marker, a trigger or a route.
#[derive(Clone, Debug)]
pub struct Fixture {
    pub type_name: Name,
    pub position: DVec3,
    pub extent: Extent,
}

/// What there is to draw of a fixture besides its icon.
#[derive(Clone, Debug)]
pub enum Extent {
    None,
    /// The way that whatever arrives here will face.
    Facing(DVec3),
    Volume(Box<Volume>),
    Route(Route),
    /// What a note says.
    Text(String),
}

/// A wire, or another property that refers to an object.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub source: ObjectId,
    pub property: String,
    pub target: Uid,
    /// `None` for a plain reference, and for a wire that cannot be read.
    pub wire: Option<Wire>,
}

/// The part of the diagram that one page holds, less what is hidden.
pub struct Sheet {
    pub zone: ZoneId,
    pub fixtures: Vec<(ObjectId, Fixture)>,
    /// Each with where its source is.
    pub links: Vec<(DVec3, Link)>,
    bounds: Bounds,
    page: Arc<Page>,
}

#[derive(Default)]
pub struct Diagram {
    zones: HashMap<ZoneId, (Arc<Zone>, Vec<Sheet>)>,
    version: Option<u64>,
    /// All that a sheet depends on besides its page and its zone's centre: the project, the version of the view, and
    /// which types are built in.
    basis: Option<(Arc<Project>, u64, Vec<bool>)>,
}

impl Document {
    /// The diagram of the level as it is shown.
    pub fn diagram(&self) -> Ref<'_, Diagram> {
        if self.diagram.borrow().version != Some(self.version + self.view_version) {
            self.diagram.borrow_mut().follow(self);
        }
        self.diagram.borrow()
    }
}

impl Diagram {
    /// The sheets that have anything within a distance of a point.
    pub fn near(&self, point: DVec3, distance: f64) -> impl Iterator<Item = &Sheet> {
        let sheets = self.zones.values().flat_map(|(_, sheets)| sheets);
        sheets.filter(move |sheet| point.max(sheet.bounds.min).min(sheet.bounds.max).distance(point) <= distance)
    }

    fn follow(&mut self, document: &Document) {
        let level = document.shown();
        let is_built_in = |name: &&str| level.map.is_built_in(&level.project, &Name::new(name));
        let built_in: Vec<_> = GAMEPLAY.iter().chain(&[ROUTE]).map(is_built_in).collect();
        let has_same_basis = self.basis.as_ref().is_some_and(|(project, view, types)| {
            Arc::ptr_eq(project, &level.project) && *view == document.view_version && *types == built_in
        });
        let mut known = if has_same_basis { std::mem::take(&mut self.zones) } else { HashMap::default() };
        let follow_zone = |zone: &Arc<Zone>| {
            let sheets = match known.remove(&zone.id()) {
                Some((old, sheets)) if Arc::ptr_eq(&old, zone) => sheets,
                Some((old, sheets)) if old.centre() == zone.centre() => sheets_of(document, zone, sheets),
                _ => sheets_of(document, zone, Vec::new()),
            };
            (zone.id(), (zone.clone(), sheets))
        };
        self.zones = level.map.zones().iter().map(follow_zone).collect();
        self.basis = Some((level.project.clone(), document.view_version, built_in));
        self.version = Some(document.version + document.view_version);
    }
}

/// The sheets of a zone. Those of `old` are taken for the pages that it still has.
fn sheets_of(document: &Document, zone: &Zone, old: Vec<Sheet>) -> Vec<Sheet> {
    let mut known: HashMap<_, _> = old.into_iter().map(|sheet| (Arc::as_ptr(&sheet.page), sheet)).collect();
    let mut sheets = Vec::new();
    for (index, page) in zone.pages().iter().enumerate() {
        if let Some(sheet) = known.remove(&Arc::as_ptr(page)) {
            sheets.push(sheet);
        } else if page.content.types.iter().any(|name| is_named_for_gameplay(name) || name.folded() == ROUTE)
            || page.related_objects().any(|(_, relation)| !relation.references.is_empty())
        {
            sheets.push(Sheet::of(document.shown(), document.scene.mask(), zone, index));
        }
    }
    sheets
}

impl Sheet {
    fn of(level: &Level, mask: &Mask, zone: &Zone, page_index: usize) -> Self {
        let mut fixtures = Vec::new();
        let mut links = Vec::new();
        for object in zone.objects_of_page(page_index).filter(|object| !mask.hides(object)) {
            fixtures.extend(Fixture::of(level, &object).map(|fixture| (object.id(), fixture)));
            links.extend(Link::all_from(level, &object).into_iter().map(|link| (object.world_transform().pos, link)));
        }
        let sources = links.iter().map(|(at, _)| Bounds { min: *at, max: *at });
        let boxes = fixtures.iter().map(|(_, fixture)| fixture.bounds()).chain(sources);
        let bounds = boxes.fold(Bounds::EMPTY, Bounds::union);
        Self { zone: zone.id(), fixtures, links, bounds, page: zone.pages()[page_index].clone() }
    }
}

impl Fixture {
    pub fn of(level: &Level, object: &Object<'_>) -> Option<Self> {
        let type_name = object.type_name();
        let is_route = type_name.folded() == ROUTE && level.is_shape(object);
        if !is_route && !level.is_for_gameplay(object) {
            return None;
        }
        let transform = object.world_transform();
        let mut position = transform.pos;
        let extent = if is_route {
            let route = Route::of(object);
            position = route.stops.first()?.at.extend(position.y).xzy();
            Extent::Route(route)
        } else if let Some(volume) = volume_of(level, object) {
            Extent::Volume(Box::new(volume))
        } else if type_name.folded() == NOTE {
            Extent::Text(object.property("Text").unwrap_or_default().join("; "))
        } else if Self::is_arrival(type_name) {
            Extent::Facing(level.project.rotation_order.rotation(transform.rotate) * DVec3::Z)
        } else {
            Extent::None
        };
        Some(Self { type_name: type_name.clone(), position, extent })
    }

    /// Whether a type marks where the player or an object arrives, and so belongs on the ground and faces some way.
    pub fn is_arrival(type_name: &Name) -> bool {
        matches!(type_name.folded(), "marker" | "spawner")
    }

    pub fn bounds(&self) -> Bounds {
        let around = |point: DVec3| Bounds { min: point - 0.5, max: point + 0.5 };
        match &self.extent {
            Extent::Volume(volume) => volume.bounds(),
            Extent::Route(route) => {
                let stops = route.stops.iter().map(|stop| around(stop.at.extend(self.position.y).xzy()));
                stops.fold(Bounds::EMPTY, Bounds::union)
            }
            Extent::None | Extent::Facing(_) | Extent::Text(_) => around(self.position),
        }
    }
}

impl Link {
    /// Those that lead from an object, in file order.
    pub fn all_from(level: &Level, object: &Object<'_>) -> Vec<Self> {
        let mut links = Vec::new();
        let references = object.relation().map_or(&[][..], |relation| &relation.references);
        if references.is_empty() || level.is_for_shapes(object) {
            return links;
        }
        let scanned = object.scan();
        for written in &scanned.properties {
            let property = &scanned.text[written.name.clone()];
            if same_word(property, UID) || same_word(property, PARENT) {
                continue;
            }
            // Of a repeated property, only the last counts.
            links.retain(|earlier| !same_word(&earlier.property, property));
            let wire = has_wire_name(property).then(|| Wire::read(&written.strings(scanned.text)).ok()).flatten();
            for (_, target) in ids_in(written, scanned.text).filter(|(_, id)| references.contains(id)) {
                links.push(Self { source: object.id(), property: property.to_owned(), target, wire: wire.clone() });
            }
        }
        links
    }

    /// Those that lead to an object, from no more than so many others.
    pub fn all_to(level: &Level, object: &Object<'_>, most_sources: usize) -> Vec<Self> {
        let Some(uid) = object.uid() else { return Vec::new() };
        let sources = level.map.objects(level.map.relations().referrers.get(uid).take(most_sources));
        sources.iter().flat_map(|source| Self::all_from(level, source)).filter(|link| link.target == *uid).collect()
    }
}
