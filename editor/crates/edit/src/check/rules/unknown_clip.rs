//! A `Clip`, or a type's `clip`, that its model does not have. Another clip would play in its place, or none.

use std::sync::Arc;

use engine_assets::{LoadMode, Model};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::{ObjectType, PACE_CLIP_KEYS};
use engine_map::syntax::properties::CLIP;
use engine_map::{Declaration, MeshKind, Object};

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::{PageScope, World};
use crate::commands::relations::references::{of_properties, single};
use crate::commands::{Command, TypeEdit};

const CODE: &str = "unknown-clip";

pub const RULE: Rule = Rule {
    codes: &[Code::warning(CODE, "Clips that their model does not have")],
    checks: &[Check::Page(check_objects), Check::World(check_types)],
    fixes,
};

fn check_objects(page: &PageScope<'_>, findings: &mut Findings<'_>) {
    let level = findings.level;
    for object in page.objects().filter(|object| object.property(CLIP).is_some()) {
        findings.depends_on.models = true;
        let Some((clip, declared)) = clip_of(level, &object) else { continue };
        let is_games_own =
            level.project.object_type(&declared.name).is_some_and(|listed| listed.property(CLIP).is_some());
        let fault = if declared.kind == MeshKind::Animated {
            missing_clip(level, declared, &clip, findings.load_mode)
        } else if is_games_own {
            None
        } else {
            Some(format!("`{clip}` does not play, because `{}` is not animated", declared.name))
        };
        if let Some(fault) = fault {
            findings.warn_of_object(CODE, &object, Some(CLIP), format!("the Clip of this {}: {fault}", declared.name));
        }
    }
}

fn check_types(world: &World<'_>, findings: &mut Findings<'_>) {
    let level = world.level;
    for zone in level.map.zones() {
        for (place, declared) in zone.declarations().iter().enumerate() {
            if declared.kind == MeshKind::Animated
                && let Some(listed) = level.project.object_type(&declared.name)
                && let Some((index, fault)) = first_missing_clip(level, declared, listed, findings.load_mode)
            {
                let key = if index == 0 { "clip" } else { PACE_CLIP_KEYS[index - 1] };
                let message = format!("the `{key}` of `{}` in project.toml: {fault}", declared.name);
                findings.warn(CODE, zone, Anchor::Declaration(zone.id(), place), message);
            }
        }
    }
}

/// A type's `clip`, and then its clips for each pace.
fn clips_of_type(listed: &ObjectType) -> impl Iterator<Item = Option<&str>> {
    std::iter::once(&listed.clip).chain(&listed.model_settings.pace_clips).map(Option::as_deref)
}

/// The index among [`clips_of_type`] of the first that the model lacks, and what to say of it.
fn first_missing_clip(
    level: &Level,
    declared: &Declaration,
    listed: &ObjectType,
    load_mode: LoadMode,
) -> Option<(usize, String)> {
    clips_of_type(listed)
        .enumerate()
        .find_map(|(index, clip)| Some((index, missing_clip(level, declared, clip?, load_mode)?)))
}

/// The clip that an object names, and its model.
fn clip_of<'a>(level: &'a Level, object: &Object<'_>) -> Option<(String, &'a Declaration)> {
    let clip = object.property(CLIP)?.into_iter().next().filter(|clip| !clip.is_empty())?;
    Some((clip, level.map.declaration(object.zone().id(), object.type_name())?))
}

/// A declared model, once it has loaded. One that cannot be loaded is a problem of its own.
fn loaded(level: &Level, declared: &Declaration, load_mode: LoadMode) -> Option<Arc<Model>> {
    level.ask_model(declared, load_mode)?.ok()
}

/// Says that a model lacks a clip, and which it has. `None` if it has that one.
fn missing_clip(level: &Level, declared: &Declaration, clip: &str, load_mode: LoadMode) -> Option<String> {
    let model = loaded(level, declared, load_mode)?;
    let names: Vec<_> = model.rig.clips.iter().map(|clip| clip.name.as_str()).collect();
    if names.iter().any(|name| name.eq_ignore_ascii_case(clip)) {
        return None;
    }
    let others = if names.is_empty() { "nor any other".to_owned() } else { format!("only `{}`", names.join("`, `")) };
    Some(format!("{} has no clip `{clip}`, {others}", declared.path))
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    if let Some(object) = problem.anchor.object(&level.map) {
        let (clip, declared) = clip_of(level, &object)?;
        return Some(respell_or_remove(level, declared, &clip, |clip| {
            Command::Set(vec![(object.id(), of_properties(vec![single(CLIP, clip)]))])
        }));
    }
    let declared = problem.anchor.declaration(&level.map)?;
    let listed = level.project.object_type(&declared.name)?;
    let (index, _) = first_missing_clip(level, declared, listed, LoadMode::Background)?;
    Some(respell_or_remove(level, declared, clips_of_type(listed).nth(index)??, |clip| {
        let mut to = listed.clone();
        *if index == 0 { &mut to.clip } else { &mut to.model_settings.pace_clips[index - 1] } = clip;
        Command::Types(TypeEdit::Change { from: listed.declaration.clone(), to: Box::new(to) })
    }))
}

/// The fixes for a clip: the model's clip with the nearest name, or none. `set_clip` makes the command for each.
fn respell_or_remove(
    level: &Level,
    declared: &Declaration,
    clip: &str,
    set_clip: impl Fn(Option<String>) -> Command,
) -> Vec<Fix> {
    let mut fixes = Vec::new();
    if let Some(model) = loaded(level, declared, LoadMode::Background)
        && declared.kind == MeshKind::Animated
    {
        let names = model.rig.clips.iter().map(|clip| &clip.name).filter(|name| !name.is_empty());
        if let Some(name) = names.min_by_key(|name| strsim::osa_distance(&name.to_lowercase(), &clip.to_lowercase())) {
            fixes.push(Fix::new(format!("Change it to {name}"), set_clip(Some(name.clone()))));
        }
    }
    fixes.push(Fix::new("Remove it", set_clip(None)));
    fixes
}
