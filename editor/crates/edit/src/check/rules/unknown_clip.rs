//! A `Clip`, or a type's `clip`, that its model does not have. Another clip would play in its place, or none.

use std::sync::Arc;

use engine_assets::{LoadMode, Model};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::syntax::properties::CLIP;
use engine_map::{Change, Declaration, MeshKind, Object, Zone};

use super::{Rule, Scope, no_fix};
use crate::check::findings::{Findings, World};
use crate::check::{Anchor, Fix, Problem};
use crate::commands::{Command, TypeEdit};

const CODE: &str = "unknown-clip";

pub const OF_OBJECTS: Rule =
    Rule { codes: &[(CODE, "Clips that their model does not have")], scope: Scope::Page(check_objects), fixes };
/// Its problems have the code, and so the fixes, of the rule above.
pub const OF_TYPES: Rule = Rule { codes: &[], scope: Scope::World(check_types), fixes: no_fix };

/// Such a page must be checked again when a model is loaded, or is declared differently.
pub fn has_clips(zone: &Zone, page: usize) -> bool {
    zone.objects_of_page(page).any(|object| object.property(CLIP).is_some())
}

fn check_objects(zone: &Zone, page: usize, _: Option<&Ground>, findings: &mut Findings<'_>) {
    let level = findings.level;
    for object in zone.objects_of_page(page) {
        let Some((clip, declared)) = clip_of(level, &object) else { continue };
        let is_games_own = || level.project.object_type(&declared.name).is_some_and(|it| it.property(CLIP).is_some());
        let fault = match declared.kind {
            MeshKind::Animated => lack(level, declared, &clip, findings.load_mode),
            _ if is_games_own() => None,
            _ => Some(format!("`{clip}` does not play, because `{}` is not animated", declared.name)),
        };
        if let Some(fault) = fault {
            findings.warn_of_object(CODE, &object, Some(CLIP), format!("the Clip of this {}: {fault}", declared.name));
        }
    }
}

fn check_types(world: &World<'_>, findings: &mut Findings<'_>) {
    let level = world.level;
    for zone in level.map.zones() {
        for (place, declared) in zone.declarations().iter().enumerate().filter(|(_, it)| it.kind == MeshKind::Animated)
        {
            let clip = level.project.object_type(&declared.name).and_then(|listed| listed.clip.as_deref());
            if let Some(fault) = clip.and_then(|clip| lack(level, declared, clip, findings.load_mode)) {
                let message = format!("the `clip` of `{}` in project.toml: {fault}", declared.name);
                findings.warn(CODE, zone, (Anchor::Declaration(zone.id(), place), None), message);
            }
        }
    }
}

/// The clip that an object names, and its model.
fn clip_of<'a>(level: &'a Level, object: &Object<'_>) -> Option<(String, &'a Declaration)> {
    let clip = object.property(CLIP)?.into_iter().next().filter(|clip| !clip.is_empty())?;
    Some((clip, level.map.declaration(object.zone().id(), object.type_name())?))
}

/// A model that cannot be loaded is a problem of its own.
fn loaded(level: &Level, declared: &Declaration, load_mode: LoadMode) -> Option<Arc<Model>> {
    level.assets.ask_model(&declared.path, load_mode)?.ok()
}

/// Says that a model lacks a clip, and which it has. `None` if it has that one.
fn lack(level: &Level, declared: &Declaration, clip: &str, load_mode: LoadMode) -> Option<String> {
    let model = loaded(level, declared, load_mode)?;
    let names: Vec<_> = model.rig.clips.iter().map(|it| it.name.as_str()).collect();
    let others = if names.is_empty() { "nor any other".to_owned() } else { format!("only `{}`", names.join("`, `")) };
    let is_there = names.iter().any(|name| name.eq_ignore_ascii_case(clip));
    (!is_there).then(|| format!("{} has no clip `{clip}`, {others}", declared.path))
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let object = problem.anchor.object(&level.map);
    let (clip, declared) = match &object {
        Some(object) => clip_of(level, object)?,
        None => {
            let declared = problem.anchor.declaration(&level.map)?;
            (level.project.object_type(&declared.name)?.clip.clone()?, declared)
        }
    };
    let command = |clip: Option<String>| match &object {
        Some(object) => {
            let change = Change { properties: vec![(CLIP.to_owned(), clip.map(|it| vec![it]))], ..Change::default() };
            Some(Command::Set(vec![(object.id(), change)]))
        }
        None => {
            let mut listed = level.project.object_type(&declared.name)?.clone();
            listed.clip = clip;
            Some(Command::Types(TypeEdit::Change { from: listed.declaration.clone(), to: Box::new(listed) }))
        }
    };
    let model = loaded(level, declared, LoadMode::Background).filter(|_| declared.kind == MeshKind::Animated);
    let names = model.iter().flat_map(|model| &model.rig.clips).map(|it| &it.name).filter(|name| !name.is_empty());
    let nearest = names.min_by_key(|name| strsim::osa_distance(&name.to_lowercase(), &clip.to_lowercase()));
    let respelling =
        nearest.and_then(|name| Some(Fix::new(format!("Change it to {name}"), command(Some(name.clone()))?)));
    Some(respelling.into_iter().chain([Fix::new("Remove it", command(None)?)]).collect())
}
