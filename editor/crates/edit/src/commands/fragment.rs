//! Objects as map text, away from any map: what the clipboard and a prefab hold.

use std::sync::Arc;

use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::UnknownGround;
use engine_map::project::Project;
use engine_map::syntax::damage::Fault;
use engine_map::syntax::number::{self, DecimalMark};
use engine_map::{Change, Declaration, EditError, Locator, Map, Object, ReadError, Zone};
use foldhash::HashMap;
use glam::{DQuat, DVec3};

use super::middle::middle_of;
use super::prefab_links::Templates;
use super::prefab_links::release::{OuterOverrides, release};
use super::rounding::tidy;
use super::survey::{STANDING, Survey};
use super::types::update_names;

// The headings of what a fragment records about itself are comments, so that its text can go into a map as it is.
const ORIGIN: &str = "// Positions count from:";
const CLEARANCES: &str = "// Heights above the ground:";
const CLEARANCES_A_LINE: usize = 16;
const ZONE_TAGS: [&str; 2] = ["[zone 0\\]\n", "[\\zone 0]\n"];

/// Some objects with their declarations, read from text.
#[derive(Clone)]
pub struct Fragment {
    text: Arc<str>,
    /// The text inside a zone of its own, whose centre is the origin.
    map: Map,
    /// Whether that zone's centre says where in the world the objects were.
    has_origin: bool,
    /// How far above the ground each object was.
    clearances: Option<Vec<f64>>,
    /// The first damage between the objects, where the text counts for nothing.
    first_left_out: Option<TextDamage>,
}

/// Why some text is not a fragment.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FragmentError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error(transparent)]
    Damaged(#[from] TextDamage),
    #[error("it holds no objects in the map format")]
    NoObjects,
}

/// A place in the text of a fragment that could not be understood.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct TextDamage {
    line: usize,
    message: String,
}

/// Where the middle of a fragment goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Landing {
    /// The position, counted from a zone's centre.
    pub pos: DVec3,
    /// Whether each object keeps its height above the ground. Otherwise they stay as they are to each other.
    pub follows_ground: bool,
    pub yaw: f64,
    pub scale: f64,
}

impl Fragment {
    /// The text of some objects and all that is in them, with their declarations. Terrains are left out.
    pub fn write(level: &Level, objects: &[Object<'_>]) -> Result<String, EditError> {
        let objects =
            level.map.with_descendants(objects.iter().copied().filter(|object| !object.is_terrain()).collect());
        let origin = objects.first().ok_or_else(|| EditError::new("a terrain cannot be copied"))?.zone().centre();
        let mut text = comment(ORIGIN, &origin.to_array());
        for line in recorded_clearances(level, &objects).chunks(CLEARANCES_A_LINE) {
            text += &comment(CLEARANCES, line);
        }
        let bytes = in_one_zone(level, &objects, origin)?.to_bytes();
        Ok(text + &String::from_utf8_lossy(&bytes[ZONE_TAGS[0].len()..bytes.len() - ZONE_TAGS[1].len()]))
    }

    /// Why the text of these objects cannot say how high they are above the ground, if that is unknown.
    pub fn warning(level: &Level, objects: &[Object<'_>]) -> Option<String> {
        let survey = Survey::new(level);
        let mut copied = objects.iter().filter(|object| !object.is_terrain());
        let unknown = copied.find_map(|object| survey.clearance(object).err())?;
        Some(format!("the copies will not keep their heights above the ground, because {unknown}"))
    }

    /// Reads objects, with or without declarations or whole zones around them.
    pub fn parse(text: &str) -> Result<Self, FragmentError> {
        let origin = numbers_after(ORIGIN, text).and_then(|numbers| numbers.try_into().ok());
        let [x, y, z]: [f64; 3] = origin.unwrap_or_default();
        let wrapped = format!("[zone 0\\] [nanoterra\\] Pos = {x}; {y}; {z}; [\\nanoterra]\n{text}");
        let map = Map::read(wrapped)?;
        let first_left_out = damage_between_objects(&map)?;
        let mut fragment =
            Self { text: text.into(), map, has_origin: origin.is_some(), clearances: None, first_left_out };
        let count = fragment.objects().len();
        if count == 0 {
            return Err(FragmentError::NoObjects);
        }
        fragment.clearances = match numbers_after(CLEARANCES, text) {
            Some(one) if one.len() == 1 => Some(vec![one[0]; count]),
            Some(each) if each.len() == count => Some(each),
            _ => None,
        };
        Ok(fragment)
    }

    pub(super) fn first_left_out(&self) -> Option<&TextDamage> {
        self.first_left_out.as_ref()
    }

    /// A copy whose types and properties have the names that the project gives them now.
    pub(super) fn with_current_names(&self, project: &Project) -> Result<Self, EditError> {
        let mut fragment = self.clone();
        update_names(&mut fragment.map, project)?;
        Ok(fragment)
    }

    /// Its objects, without any terrains.
    pub fn objects(&self) -> Vec<Object<'_>> {
        let all = self.map.zones().iter().flat_map(|zone| zone.objects());
        all.filter(|object| !object.is_terrain() && !object.type_name().names_a_terrain()).collect()
    }

    /// Those of its objects that are in no group of it.
    pub fn outermost(&self) -> Vec<Object<'_>> {
        self.map.outermost_among(self.objects())
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The model that one of its objects came with, or the project's if that file is gone or the type has been given
    /// another.
    pub fn model_of<'a>(&'a self, level: &'a Level, object: &Object<'_>) -> Option<&'a Declaration> {
        let own = self.map.declaration(object.zone().id(), object.type_name());
        let listed = level.project.object_type(object.type_name());
        let is_current = |own: &&Declaration| {
            level.assets.locate(&own.path).is_ok() && listed.is_none_or(|listed| !listed.had_model(&own.path))
        };
        own.filter(is_current).or(listed.map(|listed| &listed.declaration)).or(own)
    }

    /// The transform of each of its outermost objects in a zone: at a landing, or else where they were in the world.
    pub fn layout<'a>(
        &self,
        survey: &Survey<'a>,
        zone: &'a Zone,
        landing: Option<Landing>,
    ) -> Result<Vec<Transform>, UnknownGround> {
        let objects = self.outermost();
        let Some(landing) = landing else {
            return Ok(objects.iter().map(|object| self.in_place(object, zone)).collect());
        };
        let order = survey.level.project.rotation_order;
        let turn = DQuat::from_rotation_y(landing.yaw);
        let lowest = objects.iter().map(|object| object.world_transform().pos.y).fold(f64::MAX, f64::min);
        let anchor = middle_of(&objects).with_y(lowest);
        let clearances = if landing.follows_ground { self.clearances_of(&objects) } else { None };
        // If none of them stood on the ground, the lowest does now.
        let sink = match clearances.as_ref().and_then(|all| all.iter().copied().reduce(f64::min)) {
            Some(least) if least > STANDING => least,
            _ => 0.0,
        };
        let mut transforms = Vec::with_capacity(objects.len());
        for (index, object) in objects.iter().enumerate() {
            let old = object.world_transform();
            let mut pos = landing.pos + turn * (old.pos - anchor) * landing.scale;
            if let Some(clearances) = &clearances
                && let Some(ground) = survey.height(zone, pos)?
            {
                pos.y = ground + (clearances[index] - sink) * landing.scale;
            }
            transforms.push(Transform {
                pos: pos.map(tidy),
                rotate: order.turned(old.rotate, DVec3::Y, landing.yaw),
                scale: old.scale * landing.scale,
            });
        }
        Ok(transforms)
    }

    /// How far above the ground some of its objects were, if it says.
    fn clearances_of(&self, objects: &[Object<'_>]) -> Option<Vec<f64>> {
        let all = self.objects().into_iter().map(|object| object.id());
        let by_id: HashMap<_, _> = all.zip(self.clearances.as_ref()?).collect();
        objects.iter().map(|object| Some(**by_id.get(&object.id())?)).collect()
    }

    /// The transform in `zone` that puts an object where it was in the world. If the text does not say where that
    /// was, the object keeps its numbers.
    fn in_place(&self, object: &Object<'_>, zone: &Zone) -> Transform {
        let old = object.transform();
        let own = object.zone();
        let knows_centre = own.terrain().is_some() && (self.has_origin || own.id() != self.map.zones()[0].id());
        let shift = if knows_centre { own.centre() - zone.centre() } else { DVec3::ZERO };
        Transform { pos: old.pos + shift, ..old }
    }
}

impl PartialEq for Fragment {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl std::fmt::Debug for Fragment {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.text.fmt(formatter)
    }
}

/// A map of one zone that holds copies of the objects with their declarations, and positions counted from `origin`.
fn in_one_zone(level: &Level, objects: &[Object<'_>], origin: DVec3) -> Result<Map, EditError> {
    let mut map = Map::read(ZONE_TAGS.concat()).map_err(EditError::new)?;
    let zone = map.zones()[0].id();
    let mut draft = map.draft();
    let mut links = release(&level.map, objects, &Templates::of(level), OuterOverrides::Keep);
    let mut copies = Vec::new();
    for &object in objects {
        let old = object.transform();
        let pos = old.pos + (object.zone().centre() - origin);
        let properties = links.remove(&object.id()).unwrap_or_default();
        copies.push((object, Change { properties, ..Change::between(old, Transform { pos, ..old }) }));
        if let Some(model) = level.map.declaration(object.zone().id(), object.type_name()) {
            draft.carry_model(zone, model.clone());
        }
    }
    draft.add_copies(zone, &copies)?;
    let (mut patch, _types_without_models) = draft.finish()?;
    map.apply(&mut patch);
    Ok(map)
}

/// How far above the ground each object is, as one number if that is the same for all. There are none if one object
/// has no ground under it, or unknown ground, which [`Fragment::warning`] reports.
fn recorded_clearances(level: &Level, objects: &[Object<'_>]) -> Vec<f64> {
    let survey = Survey::new(level);
    let mut clearances = Vec::new();
    for object in objects {
        let Ok(Some(clearance)) = survey.clearance(object) else { return Vec::new() };
        clearances.push(tidy(clearance));
    }
    if clearances.windows(2).all(|pair| pair[0] == pair[1]) {
        clearances.truncate(1);
    }
    clearances
}

/// Finds the first damage between the objects of a fragment's map. Damage inside an object is an error.
fn damage_between_objects(map: &Map) -> Result<Option<TextDamage>, TextDamage> {
    let mut locator = Locator::new(map);
    let mut first = None;
    for (span, fault) in map.damage() {
        let Some(zone) = span.zone else { continue };
        // The map has one line of its own above the fragment's text.
        let line = locator.place(&span).map_or(0, |place| place.line - 1);
        let damage = TextDamage { line, message: fault.message(map.text_at(&span)) };
        if map.zone(zone).and_then(|zone| zone.object_at(&span)).is_some() {
            return Err(damage);
        }
        // Text cut out of a map may well start or end in the middle of a zone.
        if !matches!(fault, Fault::UnclosedTag | Fault::MismatchedTag) {
            first.get_or_insert(damage);
        }
    }
    Ok(first)
}

/// A line that records numbers under a heading.
fn comment(heading: &str, numbers: &[f64]) -> String {
    let numbers = numbers.iter().map(|number| format!(" {};", number::write(*number, DecimalMark::Point)));
    format!("{heading}{}\n", numbers.collect::<Vec<_>>().concat())
}

/// The numbers of every line with this heading.
fn numbers_after(heading: &str, text: &str) -> Option<Vec<f64>> {
    let lines = text.split(['\r', '\n']).filter_map(|line| line.trim().strip_prefix(heading));
    lines.flat_map(|line| line.split_terminator(';')).map(|value| number::parse(value.trim())).collect()
}
