//! A value that is valid, but that nothing uses where it stands.

use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::syntax::name::same_word;
use engine_map::syntax::properties::{GROUND_TEX, HEIGHT_RANGE, LIM_TEX, NEIGHBORS, ROTATE, SCALE, WAIVE};
use engine_map::{Change, MeshKind, Object, Zone};
use glam::DVec3;

use super::{Rule, Scope, codes, no_fix};
use crate::check::findings::{Findings, World};
use crate::check::{Anchor, Fix, Problem};
use crate::commands::Command;

const CODE: &str = "no-effect";

/// The codes that are never warnings, and so cannot be waived.
const ERRORS: [&str; 14] = [
    "syntax",
    "unclosed-tag",
    "mismatched-tag",
    "bad-value",
    "no-zones",
    "duplicate-zone",
    "terrain-missing",
    "terrain-not-first",
    "terrain-without-pos",
    "unknown-neighbor",
    "undeclared-mesh",
    "declared-late",
    "bad-property",
    "bad-project",
];

pub const OF_OBJECTS: Rule =
    Rule { codes: &[(CODE, "Values that have no effect")], scope: Scope::Page(check_objects), fixes };
/// Its problems have the code of the rule above.
pub const OF_TYPES: Rule = Rule { codes: &[], scope: Scope::World(check_types), fixes: no_fix };

fn check_objects(zone: &Zone, page: usize, ground: Option<&Ground>, findings: &mut Findings<'_>) {
    for object in zone.objects_of_page(page).filter(|it| it.is_terrain() || it.has_properties()) {
        let mut idle = match object.is_terrain() {
            true => ground.map(|ground| of_terrain(&object, ground)).unwrap_or_default(),
            false => of_object(findings.level, &object),
        };
        let waivers = object.property(WAIVE).unwrap_or_default();
        idle.extend(waivers.iter().filter_map(|word| Some((WAIVE, why_not_waived(word)?))));
        for (name, reason) in idle {
            let message = format!("{name} of this {} has no effect: {reason}", object.type_name());
            findings.warn_of_object(CODE, &object, Some(name), message);
        }
    }
}

/// Each property of a terrain that has no effect, with the reason.
fn of_terrain(terrain: &Object<'_>, ground: &Ground) -> Vec<(&'static str, String)> {
    let (transform, has_model) = (terrain.transform(), ground.surface.is_some());
    let is_painted = terrain.zone().terrain().is_some_and(|it| it.ground_tex.is_some());
    let has_range = terrain.zone().terrain().is_some_and(|it| it.height_range.is_some());
    let cases = [
        (SCALE, !has_model && transform.scale != DVec3::ONE, "ground with no model takes Size and HeightRange instead"),
        (ROTATE, !has_model && transform.rotate != DVec3::ZERO, "ground with no model cannot be turned"),
        (GROUND_TEX, has_model && is_painted, "its model is drawn, with the model's own textures"),
        (HEIGHT_RANGE, has_range && ground.lim_tex.is_none(), "it has no LimTex to take heights from"),
    ];
    cases.into_iter().filter(|(_, is_idle, _)| *is_idle).map(|(name, _, reason)| (name, reason.to_owned())).collect()
}

/// The same for any other object. `Size` and `Location` are likely names for a game's own data, so they pass.
fn of_object(level: &Level, object: &Object<'_>) -> Vec<(&'static str, String)> {
    let listed = level.project.object_type(object.type_name());
    let is_stray = |name: &&str| object.property(name).is_some() && listed.is_none_or(|it| it.property(name).is_none());
    let strays = [NEIGHBORS, LIM_TEX, GROUND_TEX, HEIGHT_RANGE].into_iter().filter(is_stray);
    let mut idle: Vec<_> = strays.map(|name| (name, "it is not its zone's terrain".to_owned())).collect();
    let is_patrol = listed.and_then(|it| it.behaviour.as_deref()).is_some_and(|it| same_word(it, "patrol"));
    if is_patrol && object.property("Route").is_some() && object.property("Distance").is_some() {
        idle.push(("Distance", "it follows its Route".to_owned()));
    }
    idle
}

/// `None` if the word names a warning.
fn why_not_waived(word: &str) -> Option<String> {
    let code = word.split(':').next().filter(|code| !code.is_empty())?;
    if ERRORS.iter().any(|error| same_word(error, code)) {
        return Some(format!("`{code}` is an error, and errors cannot be waived"));
    }
    (!codes().any(|known| same_word(known, code))).then(|| format!("there is no warning `{code}`"))
}

fn check_types(world: &World<'_>, findings: &mut Findings<'_>) {
    for zone in world.level.map.zones() {
        for (place, declared) in zone.declarations().iter().enumerate() {
            let Some(listed) = world.level.project.object_type(&declared.name) else { continue };
            let keys = [("clip", listed.clip.is_some()), ("ticks_per_second", listed.ticks_per_second.is_some())];
            let of_clips = (keys.into_iter().filter(|(_, is_set)| *is_set && declared.kind == MeshKind::Static))
                .map(|(key, _)| (key, "it is declared with `mesh`, not `animmesh`".to_owned()));
            let of_waivers = listed.waive.iter().filter_map(|word| Some(("waive", why_not_waived(word)?)));
            for (key, reason) in of_clips.chain(of_waivers) {
                let message = format!("the `{key}` of `{}` in project.toml has no effect: {reason}", declared.name);
                findings.warn(CODE, zone, (Anchor::Declaration(zone.id(), place), None), message);
            }
        }
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let Anchor::Object(id, Some(name)) = &problem.anchor else { return None };
    let (label, change) = match name.as_str() {
        SCALE => ("Make it 1", Change { scale: [Some(1.0); 3], ..Change::default() }),
        ROTATE => ("Make it 0", Change { rotate: [Some(0.0); 3], ..Change::default() }),
        _ => {
            let mut kept = level.map.object(*id)?.property(name)?;
            kept.retain(|word| name == WAIVE && why_not_waived(word).is_none());
            let properties = vec![(name.clone(), Some(kept).filter(|it| !it.is_empty()))];
            ("Remove it", Change { properties, ..Change::default() })
        }
    };
    Some(vec![Fix::new(label, Command::Set(vec![(*id, change)]))])
}
