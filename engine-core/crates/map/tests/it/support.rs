use engine_map::prelude::*;
use engine_map::{Draft, EditError, Map, ObjectId};

/// Everything that a map means, apart from letter case.
pub fn meaning(map: &Map) -> String {
    let zones = map.zones().iter().map(|zone| {
        let objects = zone
            .objects()
            .map(|object| format!("{:?} {:?} {:?}", object.type_name(), object.transform(), object.property("title")));
        let terrain = zone.terrain().map(|terrain| (terrain.neighbors, terrain.size));
        format!("{:?} {:?} {terrain:?} {:?}", zone.number(), zone.declarations(), objects.collect::<Vec<_>>())
    });
    format!("{:?} {:?}", zones.collect::<Vec<_>>(), map.damage().collect::<Vec<_>>()).to_lowercase()
}

pub fn id(map: &Map, zone: u32, index: usize) -> ObjectId {
    map.zone_numbered(zone).unwrap().object(index).unwrap().id()
}

/// The bytes after an edit.
pub fn edited(
    bytes: impl Into<Vec<u8>>,
    edit: impl FnOnce(&Map, &mut Draft<'_>) -> Result<(), EditError>,
) -> Result<Vec<u8>, EditError> {
    let mut map = Map::read(bytes).unwrap();
    let mut draft = map.draft();
    edit(&map, &mut draft)?;
    let (mut patch, _) = draft.finish()?;
    map.apply(&mut patch);
    Ok(map.to_bytes())
}
