//! Objects as map text, away from any map: what the clipboard and a prefab hold.

use std::sync::Arc;

use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::UnknownGround;
use engine_map::project::Project;
use engine_map::syntax::damage::Fault;
use engine_map::syntax::number::{self, DecimalMark};
use engine_map::{Change, Declaration, EditError, Locator, Map, Object, Zone};
use glam::{DQuat, DVec3};

use super::survey::{STANDING, Survey};
use super::{tidy, update_names};

/// Comments, so that the text can go into a map as it is.
const ORIGIN: &str = "// Positions count from:";
const CLEARANCES: &str = "// Heights above the ground:";
const CLEARANCES_A_LINE: usize = 16;
const ZONE_TAGS: [&str; 2] = ["[zone 0\\]\n", "[\\zone 0]\n"];

#[derive(Clone)]
pub struct Fragment {
    text: Arc<str>,
    /// The text inside a zone of its own, whose centre is the origin.
    map: Map,
    /// Whether that zone's centre says where in the world the objects were.
    has_origin: bool,
    clearances: Option<Vec<f64>>,
    /// Why some of the text counts for nothing.
    pub left_out: Vec<String>,
}

/// Where the middle of a fragment goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Landing {
    /// Counted from a zone's centre.
    pub pos: DVec3,
    /// Each object keeps its height above the ground. Otherwise they stay as they are to each other.
    pub follows_ground: bool,
    pub yaw: f64,
    pub scale: f64,
}

impl Fragment {
    /// The text of some objects with their declarations. Terrains are left out.
    pub fn write(level: &Level, objects: &[Object<'_>]) -> Result<String, EditError> {
        let objects: Vec<_> = objects.iter().filter(|object| !object.is_terrain()).collect();
        let origin = objects.first().ok_or_else(|| EditError::new("a terrain cannot be copied"))?.zone().centre();
        let mut map = Map::read(ZONE_TAGS.concat()).map_err(|error| EditError::new(error.to_string()))?;
        let (zone, mut draft, mut copies) = (map.zones()[0].id(), map.draft(), Vec::new());
        for &&object in &objects {
            let old = object.transform();
            copies.push((
                object,
                Change::between(old, Transform { pos: old.pos + (object.zone().centre() - origin), ..old }),
            ));
            if let Some(model) = level.map.declaration(object.zone().id(), object.type_name()) {
                draft.bring_model(zone, model.clone());
            }
        }
        draft.add_copies(zone, &copies)?;
        let (mut patch, _types_without_models) = draft.finish()?;
        map.apply(&mut patch);

        let survey = Survey::new(level);
        // `Fragment::warning` tells of ground that is unknown.
        let mut clearances = objects
            .iter()
            .map(|it| survey.clearance(it).ok()?.map(tidy))
            .collect::<Option<Vec<_>>>()
            .unwrap_or_default();
        if clearances.windows(2).all(|pair| pair[0] == pair[1]) {
            clearances.truncate(1);
        }
        let mut text = comment(ORIGIN, &origin.to_array());
        text.extend(clearances.chunks(CLEARANCES_A_LINE).map(|line| comment(CLEARANCES, line)));
        let bytes = map.to_bytes();
        Ok(text + &String::from_utf8_lossy(&bytes[ZONE_TAGS[0].len()..bytes.len() - ZONE_TAGS[1].len()]))
    }

    /// Why the text of these objects cannot say how high they are above the ground, if that is unknown.
    pub fn warning(level: &Level, objects: &[Object<'_>]) -> Option<String> {
        let survey = Survey::new(level);
        let unknown = objects.iter().filter(|it| !it.is_terrain()).find_map(|it| survey.clearance(it).err())?;
        Some(format!("the copies will not keep their heights above the ground, because {unknown}"))
    }

    /// Reads objects, with or without declarations or whole zones around them.
    pub fn parse(text: &str) -> Result<Self, String> {
        let origin = numbers_after(ORIGIN, text).and_then(|numbers| numbers.try_into().ok());
        let [x, y, z]: [f64; 3] = origin.unwrap_or_default();
        let wrapped = format!("[zone 0\\] [nanoterra\\] Pos = {x}; {y}; {z}; [\\nanoterra]\n{text}");
        let map = Map::read(wrapped).map_err(|error| error.to_string())?;
        let (mut locator, mut left_out) = (Locator::new(&map), Vec::new());
        for (spot, fault) in map.damage().filter(|(spot, _)| spot.zone.is_some()) {
            let line = locator.place(&spot).map_or(0, |place| place.line - 1);
            let message = format!("line {line}: {}", fault.message(map.text_at(&spot)));
            match spot.zone.and_then(|zone| map.zone(zone)?.object_at(&spot)) {
                Some(_) => return Err(message),
                // Text cut out of a map may well start or end in the middle of a zone.
                None if matches!(fault, Fault::UnclosedTag | Fault::MismatchedTag) => {}
                None => left_out.push(message),
            }
        }
        let mut fragment = Self { text: text.into(), map, has_origin: origin.is_some(), clearances: None, left_out };
        let count = fragment.objects().len();
        fragment.clearances = numbers_after(CLEARANCES, text)
            .map(|all| if let [same] = all[..] { vec![same; count] } else { all })
            .filter(|all| all.len() == count);
        if count == 0 { Err("it holds no objects in the map format".to_owned()) } else { Ok(fragment) }
    }

    /// The same objects, with the names that their types and properties have now.
    pub fn with_current_names(&self, project: &Project) -> Result<Self, EditError> {
        let mut fragment = self.clone();
        update_names(&mut fragment.map, project)?;
        Ok(fragment)
    }

    pub fn objects(&self) -> Vec<Object<'_>> {
        let all = self.map.zones().iter().flat_map(|zone| zone.objects());
        all.filter(|object| !object.is_terrain() && !object.type_name().names_a_terrain()).collect()
    }

    /// The model that one of its objects came with, or the project's if that file is gone or the type has been given another.
    pub fn model_of<'a>(&'a self, level: &'a Level, object: &Object<'_>) -> Option<&'a Declaration> {
        let own = self.map.declaration(object.zone().id(), object.type_name());
        let listed = level.project.object_type(object.type_name());
        let is_current = |own: &&Declaration| {
            level.assets.locate(&own.path).is_ok() && listed.is_none_or(|listed| !listed.had_model(&own.path))
        };
        own.filter(is_current).or(listed.map(|listed| &listed.declaration)).or(own)
    }

    /// The transform of each of its objects in a zone: at a landing, or else where they were in the world.
    pub fn layout<'a>(
        &self,
        survey: &Survey<'a>,
        zone: &'a Zone,
        landing: Option<Landing>,
    ) -> Result<Vec<Transform>, UnknownGround> {
        let objects = self.objects();
        let Some(landing) = landing else {
            let in_place = |object: &Object<'_>| {
                let (old, own) = (object.transform(), object.zone());
                let knows_place = own.terrain().is_some() && (self.has_origin || own.id() != self.map.zones()[0].id());
                Transform { pos: old.pos + if knows_place { own.centre() - zone.centre() } else { DVec3::ZERO }, ..old }
            };
            return Ok(objects.iter().map(in_place).collect());
        };
        let (order, turn) = (survey.level.project.rotation_order, DQuat::from_rotation_y(landing.yaw));
        let lowest = objects.iter().map(|object| object.world_transform().pos.y).fold(f64::MAX, f64::min);
        let anchor = super::middle_of(&objects).with_y(lowest);
        let clearances = self.clearances.as_ref().filter(|_| landing.follows_ground);
        // If none of them stood on the ground, the lowest does now.
        let lift = clearances.and_then(|all| all.iter().copied().reduce(f64::min)).filter(|least| *least > STANDING);
        let place = |(index, object): (usize, &Object<'_>)| {
            let old = object.world_transform();
            let mut pos = landing.pos + turn * (old.pos - anchor) * landing.scale;
            if let Some(clearances) = clearances
                && let Some(ground) = survey.height(zone, pos)?
            {
                pos.y = ground + (clearances[index] - lift.unwrap_or(0.0)) * landing.scale;
            }
            Ok(Transform {
                pos: pos.map(tidy),
                rotate: order.turned(old.rotate, DVec3::Y, landing.yaw),
                scale: old.scale * landing.scale,
            })
        };
        objects.iter().enumerate().map(place).collect()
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

fn comment(heading: &str, numbers: &[f64]) -> String {
    let numbers = numbers.iter().map(|number| format!(" {};", number::write(*number, DecimalMark::Point)));
    format!("{heading}{}\n", numbers.collect::<Vec<_>>().concat())
}

/// The numbers of every line with this heading.
fn numbers_after(heading: &str, text: &str) -> Option<Vec<f64>> {
    let lines = text.split(['\r', '\n']).filter_map(|line| line.trim().strip_prefix(heading));
    lines.flat_map(|line| line.split_terminator(';')).map(|value| number::parse(value.trim())).collect()
}
