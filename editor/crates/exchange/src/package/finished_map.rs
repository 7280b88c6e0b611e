//! The map as a player gets it: what the play-test plays, without what only the editor needs or colleagues should read.

use std::collections::HashSet;

use editor_edit::commands::edit_map_in_project;
use editor_edit::commands::relations::references::{PropertyChange, Rewrite, of_properties, rewritten};
use engine_base::lines;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::generated::GENERATED_BY;
use engine_map::syntax::relation::{
    NOTE, PREFAB, PREFAB_OVERRIDES, PREFAB_PIECE, PREFAB_REMOVED, ROUTE, is_named_cleared,
};
use engine_map::syntax::scanner::Scanner;
use engine_map::wire::has_wire_name;
use engine_map::{Draft, EditError, Map, Object};
use serde::Serialize;

use super::error::PackageError;
use crate::damage::ensure_undamaged;

/// How many objects stayed out of a package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct LeftOut {
    pub editor_only: usize,
    pub notes: usize,
}

pub fn finish(level: &Level) -> Result<(Level, LeftOut), PackageError> {
    if level.map.zones().is_empty() {
        return Err(PackageError::NoZones);
    }
    // Damaged text may be anything, a note as well.
    ensure_undamaged(&level.map)?;
    let mut finished = level.without_editor_only_layers()?;
    let editor_only = level.map.object_count() - finished.map.object_count();
    let notes = objects(&finished.map).filter(|object| is_note(&finished, object)).count();
    apply(&mut finished, remove_objects)?;
    // Removing an empty group can leave the one that it was in empty.
    while objects(&finished.map).any(|object| is_empty_group(&finished, &object)) {
        apply(&mut finished, remove_empty_groups)?;
    }
    apply(&mut finished, remove_properties)?;
    apply(&mut finished, remove_declarations)?;
    Ok((finished, LeftOut { editor_only, notes }))
}

fn apply(level: &mut Level, step: fn(&Level, &mut Draft<'_>) -> Result<(), EditError>) -> Result<(), EditError> {
    let before = level.clone();
    edit_map_in_project(&mut level.map, &before.project, |draft| step(&before, draft))
}

fn objects(map: &Map) -> impl Iterator<Item = Object<'_>> {
    map.zones().iter().flat_map(|zone| zone.objects())
}

fn is_note(level: &Level, object: &Object<'_>) -> bool {
    object.type_name().folded() == NOTE && level.is_for_gameplay(object)
}

/// Whether any object is in it, or refers to it.
fn is_named(level: &Level, object: &Object<'_>) -> bool {
    let relations = level.map.relations();
    object.uid().is_some_and(|uid| relations.referrers.contains(uid) || relations.members.contains(uid))
}

fn is_empty_group(level: &Level, object: &Object<'_>) -> bool {
    level.is_group(object) && !is_named(level, object)
}

fn remove_where(level: &Level, draft: &mut Draft<'_>, goes: impl Fn(&Object<'_>) -> bool) -> Result<(), EditError> {
    draft.remove(&objects(&level.map).filter(goes).map(|object| object.id()).collect::<Vec<_>>())
}

/// Removes the notes, and the shapes, whose ground and objects are in the map already.
fn remove_objects(level: &Level, draft: &mut Draft<'_>) -> Result<(), EditError> {
    remove_where(level, draft, |object| {
        let is_cleared = level.is_for_shapes(object) && is_named_cleared(object.type_name());
        let is_shape = level.is_shape(object) && object.type_name().folded() != ROUTE;
        is_note(level, object) || ((is_cleared || is_shape) && !is_named(level, object))
    })
}

/// Removes the groups that held only what has been left out, since their names may tell what that was.
fn remove_empty_groups(level: &Level, draft: &mut Draft<'_>) -> Result<(), EditError> {
    remove_where(level, draft, |object| is_empty_group(level, object))
}

/// Removes the ties to prefabs and shapes, and the wires to objects that have been left out.
fn remove_properties(level: &Level, draft: &mut Draft<'_>) -> Result<(), EditError> {
    let holders = &level.map.relations().holders;
    let mut changes = Vec::new();
    for object in objects(&level.map) {
        // Other references stay as they are, since a patrol whose route is gone stands still, and one with none walks.
        let mut properties = rewritten(&object, |property, uid| {
            if has_wire_name(property) && !holders.contains(uid) { Rewrite::Remove } else { Rewrite::Keep }
        });
        properties.extend(editor_properties(&object).into_iter().map(|name| -> PropertyChange { (name, None) }));
        if !properties.is_empty() {
            changes.push((object.id(), of_properties(properties)));
        }
    }
    draft.change(changes)
}

/// The names of an object's properties by which the editor makes it again.
fn editor_properties(object: &Object<'_>) -> Vec<String> {
    let mut names = Vec::new();
    if let Some(relation) = object.relation() {
        if relation.prefab.is_some() {
            names.extend([PREFAB, PREFAB_REMOVED].map(str::to_owned));
        }
        if relation.is_piece {
            names.extend([PREFAB_PIECE, PREFAB_OVERRIDES].map(str::to_owned));
        }
        if relation.maker.is_some() {
            names.push(GENERATED_BY.to_owned());
        }
    }
    if let Some(terrain) = object.zone().terrain().filter(|terrain| terrain.id == object.id()) {
        for (role, _) in terrain.images_by_role().filter(|(role, _)| role.is_underlay()) {
            names.extend([role.property().into_owned(), role.stamp_property()]);
        }
    }
    names
}

/// Removes the declarations that no object uses, since a location loads the model of each.
fn remove_declarations(level: &Level, draft: &mut Draft<'_>) -> Result<(), EditError> {
    for location in level.map.locations().all() {
        let zones = &level.map.zones()[location.zones()];
        let mut undeclared: HashSet<_> = zones.iter().flat_map(|zone| zone.used_types()).collect();
        for zone in zones {
            // Of two declarations of a type, only the first counts.
            let declarations = zone.declarations().iter().enumerate();
            let unused: Vec<_> =
                declarations.filter(|(_, own)| !undeclared.remove(&own.name)).map(|(index, _)| index).collect();
            if !unused.is_empty() {
                draft.remove_declarations(zone.id(), &unused)?;
            }
        }
    }
    Ok(())
}

/// The text of a map that has no damage, without its comments.
pub fn text_without_comments(map: &Map) -> String {
    // Whatever stands outside the zones is prose.
    let mut whole = String::new();
    for zone in map.zones() {
        whole.extend(zone.pages().iter().map(|page| page.text()));
        whole.truncate(whole.len() - zone.trailer().len());
        whole.push('\n');
    }
    let mut text = String::with_capacity(whole.len());
    for line in lines::with_breaks(&whole, "\n").lines() {
        let code = if line.contains("//") { before_comment(line) } else { line };
        if !code.trim().is_empty() {
            text.push_str(code.trim_end());
            text.push('\n');
        }
    }
    text
}

/// A line up to its comment. Two slashes in a quoted value start none.
fn before_comment(line: &str) -> &str {
    let mut scanner = Scanner::new(line, 0);
    loop {
        scanner.skip_spaces();
        let start = scanner.at;
        match scanner.peek() {
            None => return line,
            Some(b'/') if scanner.rest().starts_with("//") => return &line[..start],
            Some(b'[') => drop(scanner.tag()),
            Some(b';') => scanner.at += 1,
            Some(_) if scanner.property_name().is_some() => drop(scanner.values(&mut Vec::new())),
            // What is left is a declaration, which is two names and a path.
            Some(_) if scanner.name().is_empty() => drop(scanner.value()),
            Some(_) => {}
        }
        if scanner.at == start {
            return line;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_slashes_outside_quotes_start_a_comment() {
        for (line, code) in [
            ("// all of it", ""),
            ("  Pos = 1; 2; 3; // it's too high", "  Pos = 1; 2; 3; "),
            ("Text = 'see http://a'; // Ann's", "Text = 'see http://a'; "),
            ("Text = it's; Link = \"a//b\"", "Text = it's; Link = \"a//b\""),
            ("[rock\\] Pos = 0; 0; 0; [\\rock]// loose", "[rock\\] Pos = 0; 0; 0; [\\rock]"),
            ("mesh oak 'Models//oak.x'; // old", "mesh oak 'Models//oak.x'; "),
            ("mesh oak Models\\oak.x; // old", "mesh oak Models\\oak.x; "),
        ] {
            assert_eq!(before_comment(line), code);
        }
    }
}
