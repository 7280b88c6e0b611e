//! What one person has hidden and locked in a map, the layer that they work on and where they look from, from one run
//! to the next.
//!
//! An object is known by its id, or else by its type and where it is, seen from above. So one that somebody else has
//! moved shows again.

use std::collections::BTreeSet;
use std::path::Path;

use engine_base::content_hash::ContentHash;
use engine_base::real_path::RealPath;
use engine_level::scene::Marks;
use engine_map::prelude::*;
use engine_map::{Map, Name, Object};
use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

use super::content_store::ContentStore;
use super::error::StorageError;
use crate::camera::CameraPose;

const FOLDER: &str = "views";
/// The most objects that are remembered one by one. Layers and types are the way to put more out of sight.
const MOST_OBJECTS: usize = 20_000;

/// What a file of the folder holds.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredView {
    pub hidden: StoredMarks,
    pub locked: StoredMarks,
    pub layer: Option<String>,
    pub viewpoint: Option<Viewpoint>,
}

/// Where in a map somebody was working.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Viewpoint {
    pub camera: CameraPose,
    /// The number of the current zone.
    pub zone: u32,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredMarks {
    ids: BTreeSet<String>,
    /// The others, each by its X and Z in hundredths, and its type.
    places: BTreeSet<([i64; 2], String)>,
    types: Vec<String>,
    layers: Vec<Option<String>>,
}

fn place_of(object: &Object<'_>) -> [i64; 2] {
    (object.world_transform().pos.xz() * 100.0).round().as_i64vec2().into()
}

impl StoredMarks {
    pub fn of(marks: &Marks, map: &Map) -> Self {
        let mut stored = Self {
            types: marks.types.iter().map(Name::to_string).collect(),
            layers: marks.layers.iter().map(|layer| layer.as_ref().map(Name::to_string)).collect(),
            ..Self::default()
        };
        for object in map.outermost_among(map.objects(marks.objects.iter().copied())).iter().take(MOST_OBJECTS) {
            match object.uid() {
                Some(uid) => stored.ids.insert(uid.to_string()),
                None => stored.places.insert((place_of(object), object.type_name().folded().to_owned())),
            };
        }
        stored
    }

    pub fn marks_in(&self, map: &Map) -> Marks {
        let mut marks = Marks {
            objects: self.ids.iter().filter_map(|id| Some(map.holder(&id.parse().ok()?)?.id())).collect(),
            types: self.types.iter().map(|name| Name::new(name)).collect(),
            layers: self.layers.iter().map(|layer| layer.as_deref().map(Name::new)).collect(),
        };
        let places: foldhash::HashSet<_> = self.places.iter().map(|(place, name)| (*place, name.as_str())).collect();
        if !places.is_empty() {
            let objects = map.zones().iter().flat_map(|zone| zone.objects());
            let marked = objects.filter(|object| places.contains(&(place_of(object), object.type_name().folded())));
            marks.objects.extend(marked.map(|object| object.id()));
        }
        marks
    }
}

impl StoredView {
    pub fn read(data_folder: &Path, map: &Path) -> Result<Self, StorageError> {
        let (store, name) = file_for(data_folder, map);
        if store.folder.join(&name).exists() { store.read_index(&name) } else { Ok(Self::default()) }
    }

    pub fn write(&self, data_folder: &Path, map: &Path) -> Result<(), StorageError> {
        let (store, name) = file_for(data_folder, map);
        if *self == Self::default() && !store.folder.join(&name).exists() {
            return Ok(());
        }
        store.write_index(&name, self)
    }
}

fn file_for(data_folder: &Path, map: &Path) -> (ContentStore, String) {
    let name = String::from(ContentHash::of(map.real_or_given().as_os_str().as_encoded_bytes()));
    (ContentStore { folder: data_folder.join(FOLDER) }, name + ".json")
}
