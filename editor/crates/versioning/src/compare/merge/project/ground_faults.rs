//! What can be wrong with the ground's lists after a merge of two sound ones.

use std::hash::Hash;
use std::sync::Arc;

use engine_level::prelude::*;
use engine_map::name_in_property;
use engine_map::project::{FILE_NAME, GroundCover, GroundRule, GroundSettings, GroundTexture, Project};
use foldhash::HashSet;
use toml_edit::{DocumentMut, Item, Table, Value};

use super::ground_keys::{CHANNEL, COVERS, LISTS, RULES, TEXTURE, TEXTURES};
use super::types::name_of;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GroundFault {
    #[error("there would be more than {most} {}", list.replace('_', " "))]
    TooMany { list: &'static str, most: usize },
    #[error("no ground texture would be left")]
    NoTextures,
    #[error("two textures would have the channel {0}")]
    SharedChannel(i64),
    #[error("two textures would answer to `{0}`")]
    SharedTextureName(String),
    #[error("two covers would answer to `{0}`")]
    SharedCoverName(String),
    #[error("a rule or a cover would need the texture `{0}`, which is gone")]
    MissingTexture(String),
    #[error("two rules would have the same conditions, so that one would hide the other")]
    HiddenRule,
}

/// Reading a project drops what is wrong with it, so most of these are looked for in its tables.
pub fn faults_of(project: &Table) -> Vec<GroundFault> {
    let entries = |key: &str| project.get(key).and_then(Item::as_array_of_tables).into_iter().flatten();
    let settings = settings_of(project);
    let mut faults = Vec::new();
    for (list, most) in [(TEXTURES, GroundTexture::MOST), (RULES, GroundRule::MOST), (COVERS, GroundCover::MOST)] {
        if entries(list).count() > most {
            faults.push(GroundFault::TooMany { list, most });
        }
    }
    if !settings.lists_textures() {
        faults.push(GroundFault::NoTextures);
    }
    let channels = entries(TEXTURES).filter_map(|entry| entry.get(CHANNEL)?.as_integer());
    faults.extend(repeated(channels.filter(|channel| *channel != 0)).map(GroundFault::SharedChannel));

    let as_word = |name: &str| name_in_property(name).as_str().to_lowercase();
    let texture_names = settings.textures.iter().flat_map(GroundTexture::names).map(|name| as_word(name));
    faults.extend(repeated(texture_names).map(GroundFault::SharedTextureName));
    let cover_names = entries(COVERS).filter_map(name_of).map(|name| as_word(&name));
    faults.extend(repeated(cover_names).map(GroundFault::SharedCoverName));

    let of_rules = entries(RULES).filter_map(|rule| rule.get(TEXTURE)?.as_value().and_then(Value::as_str));
    let needed = of_rules.chain(settings.covers.iter().flat_map(|cover| &cover.on).map(String::as_str));
    let missing = needed.filter(|name| settings.find_texture(name).is_none());
    faults.extend(missing.map(|name| GroundFault::MissingTexture(name.to_owned())));

    let conditions: Vec<_> = settings.rules.iter().map(|rule| (rule.slope, rule.altitude, rule.shore)).collect();
    if conditions.iter().enumerate().any(|(index, own)| conditions[..index].contains(own)) {
        faults.push(GroundFault::HiddenRule);
    }
    faults
}

fn settings_of(project: &Table) -> Arc<GroundSettings> {
    let mut lists = DocumentMut::new();
    lists.extend(LISTS.into_iter().filter_map(|key| Some((key, project.get(key)?.clone()))));
    Project::from_bytes(FILE_NAME.into(), lists.to_string().into_bytes()).ground
}

fn repeated<T: Clone + Eq + Hash>(values: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    let mut seen = HashSet::default();
    values.filter(move |value| !seen.insert(value.clone()))
}
