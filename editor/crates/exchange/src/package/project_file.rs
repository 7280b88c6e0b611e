//! The `project.toml` of a package, which has only what its level needs in play.

use std::collections::HashSet;
use std::sync::Arc;

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::{GroundCover, Pattern, Project, shared_text};
use engine_map::{ImageRole, Name};
use toml::{Table, Value};

use super::error::PackageError;

/// The keys of a type that only mean something to the editor.
const EDITOR_KEYS: [&str; 4] = ["category", "tags", "source", "former_models"];
const TEXTURE_FILE_KEYS: [&str; 4] = ["image", "normal", "roughness", "height"];

/// Gives a level a project without what it does not use, and gives that project's text.
pub fn prune(level: &mut Level) -> Result<String, PackageError> {
    // A mistake can put a layer back in play, or change which entry a type or a texture has.
    if let Some(mistake) = level.project.mistakes.iter().find(|mistake| !mistake.is_unknown_key) {
        let message = mistake.message.clone();
        return Err(PackageError::DamagedProject { file: level.project_file(), line: mistake.line, message });
    }
    let mut table: Table =
        shared_text(&level.project).parse().map_err(|error| PackageError::ProjectText(Box::new(error)))?;
    table.remove("styles");
    table.remove("layers");
    prune_types(&mut table, level);
    prune_ground(&mut table, level);
    // The player's type goes before the player's model.
    let has_player_type = level.project.types.iter().any(|listed| listed.is_player);
    if let Some(model) = level.project.player_model.clone().filter(|_| !has_player_type) {
        table.insert("play".to_owned(), Table::from_iter([("player_model".to_owned(), model.into())]).into());
    }
    let text = toml::to_string(&table).map_err(|error| PackageError::ProjectText(Box::new(error)))?;
    level.project = Arc::new(Project::parse(&text));
    Ok(text)
}

fn prune_types(table: &mut Table, level: &Level) {
    let Some(Value::Array(types)) = table.get_mut("types") else { return };
    let used: HashSet<_> = level.map.zones().iter().flat_map(|zone| zone.used_types()).collect();
    types.retain_mut(|entry| {
        let Some(entry) = entry.as_table_mut() else { return false };
        entry.retain(|key, _| !EDITOR_KEYS.contains(&key));
        let name = entry.get("name").and_then(Value::as_str).map(Name::new);
        let listed = name.and_then(|name| level.project.object_type(&name));
        listed.is_some_and(|listed| {
            listed.is_player
                || listed.declaration.name.names_a_terrain()
                || listed.names().any(|name| used.contains(name))
        })
    });
}

/// Takes the files from the textures and the covers that are nowhere on the ground. The entries stay, since a texture's
/// channel can go by its place in the list.
fn prune_ground(table: &mut Table, level: &Level) {
    let ground = &level.project.ground;
    let shown = shown_textures(level);
    for (index, texture) in ground.textures.iter().enumerate() {
        if !shown.contains(&index) {
            remove_keys(table, "ground_textures", texture.entry, &TEXTURE_FILE_KEYS);
        }
    }
    for (index, cover) in ground.covers.iter().enumerate() {
        if !can_grow(level, index, cover, &shown) {
            remove_keys(table, "ground_covers", cover.entry, &["model"]);
        }
    }
}

fn remove_keys(table: &mut Table, list: &str, entry: Option<usize>, keys: &[&str]) {
    if let Some(entry) = entry.and_then(|entry| table.get_mut(list)?.get_mut(entry)?.as_table_mut()) {
        entry.retain(|key, _| !keys.contains(&key));
    }
}

/// The indices of the textures that a rule lays, or that a zone may have been painted with.
fn shown_textures(level: &Level) -> HashSet<usize> {
    let ground = &level.project.ground;
    let laid = ground.rules.iter().map(|rule| rule.texture.as_str()).chain(Pattern::NATURAL.map(Pattern::name));
    let mut shown: HashSet<_> = laid.filter_map(|name| ground.find_texture(name)).collect();
    for terrain in level.map.zones().iter().filter_map(|zone| zone.terrain()) {
        for (role, _) in terrain.images_by_role() {
            if role == ImageRole::Paint {
                shown.extend(ground.textures_of_channels(terrain).into_iter().flatten());
            } else if let ImageRole::Texture(name) = role {
                shown.extend(ground.find_texture(name.as_str()));
            }
        }
    }
    shown
}

fn can_grow(level: &Level, index: usize, cover: &GroundCover, shown_textures: &HashSet<usize>) -> bool {
    let ground = &level.project.ground;
    let grows_by_itself =
        cover.on.iter().filter_map(|name| ground.find_texture(name)).any(|on| shown_textures.contains(&on));
    let mut images =
        level.map.zones().iter().filter_map(|zone| zone.terrain()).flat_map(|terrain| terrain.images_by_role());
    let is_own = |name: &Name| ground.cover_named(name.as_str()).is_ok_and(|named| named == index);
    grows_by_itself || images.any(|(role, _)| matches!(&role, ImageRole::Cover(name) if is_own(name)))
}
