//! A copy of a map that has only the tags and properties of 2008, with every file that it needs.
//!
//! A game of that time reads `.x` models and 8-bit BMP heights, and has no `project.toml`. So `assets` bakes sculpted
//! ground and glTF models into such files, `output` gives those their paths, and `text` writes the map afresh.

mod assets;
mod output;
mod text;

use std::collections::BTreeSet;
use std::path::Path;

use editor_edit::commands::update_names;
use editor_edit::wording::location_title;
use encoding_rs::WINDOWS_1251;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::water::surfaces_in;
use engine_map::Map;

use super::leave_out::remove_built_in;
use super::{ExportError, Exported, Loss};
use crate::damage::ensure_undamaged;
use assets::AssetConverter;
use output::Output;
use text::MapWriter;

pub fn export(level: &Level, to: &Path) -> Result<Exported, ExportError> {
    ensure_undamaged(&level.map)?;
    // The copy has no project.toml to say what a former name means.
    let mut level = level.clone();
    update_names(&mut level.map, &level.project)?;
    let groups = remove_built_in(&mut level, Level::is_group)?;
    let lamps = remove_built_in(&mut level, Level::is_lamp)?;
    let gameplay = remove_built_in(&mut level, Level::is_for_gameplay)?;
    let shapes = remove_built_in(&mut level, Level::is_shape)?;
    let has_water = level.map.zones().iter().any(|zone| !surfaces_in(&level, zone).is_empty());
    remove_built_in(&mut level, Level::is_for_shapes)?;
    let Level { map, project, .. } = &level;

    let mut assets = AssetConverter::new(&level, Output::new(to, level.assets.root())?);
    let mut writer = MapWriter::new(map);
    for location in map.locations().all() {
        let zones = &map.zones()[location.zones()];
        let terrains = zones.iter().map(|zone| assets.convert_terrain(zone)).collect::<Result<Vec<_>, _>>()?;
        let mut used: BTreeSet<_> = zones.iter().flat_map(|zone| zone.object_types()).collect();
        used.extend(terrains.iter().map(|terrain| &terrain.name));
        let mut declarations: Vec<_> = terrains.iter().filter_map(|terrain| terrain.baked_model.clone()).collect();
        for declared in location.declarations().filter(|declared| used.contains(&declared.name)) {
            declarations.push(assets.convert_model(declared)?);
        }
        // With no `Location` to say so, only declaring everything again marks where one starts.
        for (index, (zone, terrain)) in zones.iter().zip(&terrains).enumerate() {
            writer.write_zone(zone, terrain, if index == 0 { &declarations } else { &[] });
        }
    }

    let code_page = project.code_page.unwrap_or(WINDOWS_1251);
    let (encoded, _, lacks_letters) = code_page.encode(&writer.text);
    let bytes = if lacks_letters { writer.text.as_bytes().to_vec() } else { encoded.into_owned() };
    let copy = Map::read_in(bytes.clone(), project.code_page, None)?;
    if copy.zones().len() != map.zones().len() || copy.object_count() != map.object_count() {
        return Err(ExportError::UnwritableNames);
    }

    let mut losses = assets.losses;
    losses
        .extend(writer.dropped_properties.into_iter().map(|(property, objects)| Loss::Property { property, objects }));
    if groups > 0 {
        losses.push(Loss::Groups { groups });
    }
    if lamps > 0 {
        losses.push(Loss::Lamps { lamps });
    }
    if gameplay > 0 {
        losses.push(Loss::Gameplay { objects: gameplay });
    }
    if shapes > 0 {
        losses.push(Loss::Shapes { shapes });
    }
    if has_water {
        losses.push(Loss::WaterOfShapes);
    }
    losses.extend(losses_of_locations(map, &copy));
    if project.file.is_some() {
        losses.push(Loss::Project);
    }
    if assets.coarsest_step > 0.0 {
        losses.push(Loss::HeightPrecision { step: assets.coarsest_step });
    }
    if has_comments(map) {
        losses.push(Loss::Comments);
    }
    if project.rotation_order != Default::default() {
        losses.push(Loss::RotationOrder);
    }
    if lacks_letters {
        losses.push(Loss::CodePage { code_page: code_page.name() });
    }
    Ok(Exported::new(assets.output.finish(to, bytes), &losses))
}

/// The boundaries and names of a map's locations that its copy lacks.
fn losses_of_locations(map: &Map, copy: &Map) -> Vec<Loss> {
    let mut losses = Vec::new();
    for (index, location) in map.locations().all().iter().enumerate() {
        if copy.locations().all().iter().all(|copied| copied.zones().start != location.zones().start) {
            losses.push(Loss::LocationStart { location: location_title(map, index) });
        } else if let Some(name) = location.name() {
            losses.push(Loss::LocationName { location: name.to_owned() });
        }
    }
    losses
}

fn has_comments(map: &Map) -> bool {
    let mut pages = map.pages_of(None).iter().chain(map.zones().iter().flat_map(|zone| zone.pages()));
    pages.any(|page| page.text().contains("//"))
}
