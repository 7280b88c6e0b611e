//! Says what happened to a project's ground textures, rules and covers.

use engine_map::project::{GroundCover, GroundRule, GroundSettings, GroundTexture};

use crate::compare::{Detail, Verb};

pub fn changes(old: &GroundSettings, new: &GroundSettings) -> Vec<Detail> {
    let mut texts = texture_changes(old, new);
    let rules = |settings: &GroundSettings| -> Vec<_> {
        settings.rules.iter().map(|rule| GroundRule { entry: None, ..rule.clone() }).collect()
    };
    if rules(old) != rules(new) {
        texts.push("the ground rules changed".to_owned());
    }
    texts.extend(cover_changes(old, new));
    texts.into_iter().map(|text| Detail::new(Verb::Changed, text)).collect()
}

/// Listing a built-in texture as it was is no change.
fn texture_changes(old: &GroundSettings, new: &GroundSettings) -> Vec<String> {
    let values = |texture: &GroundTexture| GroundTexture {
        name: String::new(),
        former_names: Vec::new(),
        entry: None,
        line: 0,
        ..texture.clone()
    };
    let mut texts = Vec::new();
    let mut kept = Vec::new();
    for texture in &new.textures {
        let name = &texture.name;
        let Some(index) = texture.names().find_map(|name| old.find_texture(name)) else {
            texts.push(format!("the ground texture {name} added"));
            continue;
        };
        kept.push(index);
        let before = &old.textures[index];
        if before.name != *name {
            texts.push(format!("the ground texture {} renamed to {name}", before.name));
        }
        if values(before) != values(texture) {
            texts.push(format!("the ground texture {name} changed"));
        }
    }
    let removed = old.textures.iter().enumerate().filter(|(index, _)| !kept.contains(index));
    texts.extend(removed.map(|(_, texture)| format!("the ground texture {} removed", texture.name)));
    // The built-in ones that have no channel come last until they are listed, and that moves no other.
    kept.retain(|index| old.textures[*index].is_listed());
    if !kept.is_sorted() {
        texts.push("the ground textures reordered".to_owned());
    }
    texts
}

fn cover_changes(old: &GroundSettings, new: &GroundSettings) -> Vec<String> {
    let values = |cover: &GroundCover| GroundCover { entry: None, line: 0, ..cover.clone() };
    let mut texts = Vec::new();
    for cover in &new.covers {
        let verb = match old.cover_named(&cover.name) {
            Ok(index) if values(&old.covers[index]) == values(cover) => continue,
            Ok(_) => "changed",
            Err(_) => "added",
        };
        texts.push(format!("the ground cover {} {verb}", cover.name));
    }
    let removed = old.covers.iter().filter(|cover| new.cover_named(&cover.name).is_err());
    texts.extend(removed.map(|cover| format!("the ground cover {} removed", cover.name)));
    texts
}
