//! Says what happened to the types, layers, styles and ground of `project.toml`.

use std::collections::BTreeSet;

use engine_level::prelude::*;
use engine_map::project::{FILE_NAME, Project};

use super::ground_settings;
use crate::compare::{Detail, Difference, Subject, Verb};

/// The difference between two `project.toml` files that have other bytes.
pub fn diff(old: &[u8], new: &[u8]) -> Difference {
    let [old, new] = [old, new].map(|bytes| Project::from_bytes(FILE_NAME.into(), bytes.to_vec()));
    let texts = [type_changes(&old, &new), layer_changes(&old, &new), style_changes(&old, &new)].concat();
    let mut changes: Vec<_> = texts.into_iter().map(|text| Detail::new(Verb::Changed, text)).collect();
    changes.extend(ground_settings::changes(&old.ground, &new.ground));
    if changes.is_empty() {
        changes.push(Detail::new(Verb::Changed, "settings or comments changed"));
    }
    Difference::new(Subject::Setting(String::new()), FILE_NAME.to_owned(), changes)
}

fn type_changes(old: &Project, new: &Project) -> Vec<String> {
    let only_in_old = old.types.iter().filter(|listed| new.object_type(&listed.declaration.name).is_none());
    let mut texts = Vec::new();
    for listed in new.types.iter().chain(only_in_old) {
        let name = &listed.declaration.name;
        let text = match [old, new].map(|project| listed.names().find_map(|name| project.object_type(name))) {
            [None, _] => format!("the type {name} added"),
            [_, None] => format!("the type {name} removed"),
            [Some(before), _] if before.declaration.name != *name => {
                format!("the type {} renamed to {name}", before.declaration.name)
            }
            [before, after] if before != after => format!("the type {name} changed"),
            [Some(_), Some(_)] => continue,
        };
        texts.push(text);
    }
    texts
}

fn layer_changes(old: &Project, new: &Project) -> Vec<String> {
    let mut texts = Vec::new();
    let only_in_old = old.layers().iter().filter(|layer| new.layers().iter().all(|other| other.name != layer.name));
    for layer in new.layers().iter().filter(|layer| !old.layers().contains(layer)) {
        let verb = if old.layers().iter().any(|other| other.name == layer.name) { "changed" } else { "added" };
        texts.push(format!("the layer {} {verb}", layer.name));
    }
    texts.extend(only_in_old.map(|layer| format!("the layer {} removed", layer.name)));
    texts
}

fn style_changes(old: &Project, new: &Project) -> Vec<String> {
    let mut texts = Vec::new();
    for name in old.styles().iter().chain(new.styles()).map(|style| &style.name).collect::<BTreeSet<_>>() {
        let listed = [old, new].map(|project| project.styles().iter().find(|style| style.name == *name));
        let verb = match listed.map(|style| style.map(|style| (&style.shape, &style.options))) {
            [None, _] => "added",
            [_, None] => "removed",
            [before, after] if before != after => "changed",
            [Some(_), Some(_)] => continue,
        };
        texts.push(format!("the style {name} {verb}"));
    }
    texts
}
