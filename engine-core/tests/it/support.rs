use std::path::{Path, PathBuf};

use engine_core::glam::DVec3;
use engine_core::map::{Draft, EditError, Map, ObjectId};

pub const MEADOW: &str = "\
[zone 0\\]
  [zoneobjects\\]
    mesh tree 'Media\\tree.x';
    animmesh mill 'Media\\mill.x';
  [\\zoneobjects]
  [nanoterra\\]
    Pos = 0; 0; 0;
    Neighbors = -1; -1; 1; -1;
    Size = 64; 64;
  [\\nanoterra]
  [tree\\]
    Pos = -1.5; 0; 2.25;
  [\\tree]
  [mill\\]
    Pos = 3; 0; 4;
    Scale = -2; 1; 1;
    Title = 'Мельница; it''s old';
  [\\mill]
[\\zone 0]
[zone 1\\]
  [nanoterra\\]
    Pos = 64; 0; 0;
    Neighbors = 0; -1; -1; -1;
    Size = 64; 64;
  [\\nanoterra]
[\\zone 1]
";

/// Everything that a map means, apart from letter case.
pub fn meaning(map: &Map) -> String {
    let zones = map.zones().iter().map(|zone| {
        let objects =
            zone.objects().map(|it| format!("{:?} {:?} {:?}", it.type_name(), it.transform(), it.property("title")));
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

pub fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, bytes).unwrap();
    path
}

pub fn encoded(image: impl Into<image::DynamicImage>, format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[track_caller]
pub fn assert_near(got: impl Into<DVec3>, wanted: [f64; 3]) {
    let got = got.into();
    assert!(got.abs_diff_eq(wanted.into(), 1e-3), "{got} is not {wanted:?}");
}
