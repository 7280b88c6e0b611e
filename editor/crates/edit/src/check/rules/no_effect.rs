//! A value that is valid, but that nothing uses where it stands.

use engine_assets::LoadMode;
use engine_base::light::Light;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::described_properties;
use engine_level::terrain::GroundSource;
use engine_map::look::{Environment, LampAdjustment, Settings, TINT, Tint, Water};
use engine_map::project::PropertyKind;
use engine_map::syntax::name::same_word;
use engine_map::syntax::properties::{GROUND_TEX, HEIGHT_RANGE, LIM_TEX, NEIGHBORS, ROTATE, SCALE, WAIVE};
use engine_map::wire::has_wire_name;
use engine_map::{Change, ImageRole, MeshKind, Object, Property, Uid};
use engine_runtime::{StockProperty, Vocabulary, stock_of, stock_properties};
use glam::DVec3;

use super::all_codes;
use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::check::scopes::{PageScope, World};
use crate::commands::Command;
use crate::commands::relations::references::{listing, of_properties};

const CODE: &str = "no-effect";

pub const RULE: Rule = Rule {
    codes: &[Code::warning(CODE, "Values that have no effect")],
    checks: &[
        Check::Page(check_objects),
        Check::Page(check_looks),
        Check::World(check_types),
        Check::World(check_environments),
    ],
    fixes,
};

fn check_objects(page: &PageScope<'_>, findings: &mut Findings<'_>) {
    let level = findings.level;
    for object in page.objects().filter(|object| object.is_terrain() || object.has_properties()) {
        let mut report = |name: &str, reason: &str| {
            let message = format!("{name} of this {} has no effect: {reason}", object.type_name());
            findings.warn_of_object(CODE, &object, Some(name), message);
        };
        if !object.is_terrain() {
            check_object(level, &object, &mut report);
        } else if let Some(ground) = page.ground {
            check_terrain(&object, level, ground, &mut report);
        }
        for word in object.property(WAIVE).unwrap_or_default() {
            if let Some(reason) = why_not_waived(&word) {
                report(WAIVE, &reason);
            }
        }
    }
}

/// Reports each property of a terrain that has no effect, with the reason.
fn check_terrain(object: &Object<'_>, level: &Level, ground: &GroundSource, report: &mut impl FnMut(&str, &str)) {
    let Some(terrain) = object.zone().terrain() else { return };
    let transform = object.transform();
    let has_model = ground.surface().is_some();
    if !has_model && transform.scale != DVec3::ONE {
        report(SCALE, "ground with no model takes Size and HeightRange instead");
    }
    if !has_model && transform.rotate != DVec3::ZERO {
        report(ROTATE, "ground with no model cannot be turned");
    }
    let settings = &level.project.ground;
    for (role, _) in terrain.images_by_role() {
        let reason = match &role {
            ImageRole::Heights | ImageRole::Underlay(_) => None,
            ImageRole::Holes if has_model => Some("a model has only the holes that it was made with".to_owned()),
            _ if has_model => Some("its model is drawn, with the model's own textures".to_owned()),
            ImageRole::Texture(name) => settings.texture_named(name.as_str()).err().map(|error| error.to_string()),
            ImageRole::Cover(name) => settings.cover_named(name.as_str()).err().map(|error| error.to_string()),
            ImageRole::Paint | ImageRole::Holes | ImageRole::Tint => None,
        };
        if let Some(reason) = reason {
            report(&role.property(), &reason);
        }
    }
    if terrain.height_range.is_some() && ground.lim_tex.is_none() {
        report(HEIGHT_RANGE, "it has no LimTex to take heights from");
    }
}

/// Reports each property of an object other than a terrain that has no effect, with the reason. `Size` and `Location`
/// are likely names for a game's own data, so they pass.
fn check_object(level: &Level, object: &Object<'_>, report: &mut impl FnMut(&str, &str)) {
    let listed = level.project.object_type(object.type_name());
    for name in [NEIGHBORS, LIM_TEX, GROUND_TEX, HEIGHT_RANGE] {
        if object.property(name).is_some() && listed.is_none_or(|listed| listed.property(name).is_none()) {
            report(name, "it is not its zone's terrain");
        }
    }
    if level.is_lamp(object) && object.property("Color").is_some() {
        report("Color", "a lamp's is spelt Colour");
    }
    if !level.is_built_in(object) && stock_of(level, object.type_name()).is_some() {
        check_stock_properties(level, object, report);
    }
    check_wires_without_ids(level, object, report);
    let behaviour = listed.and_then(|listed| listed.behaviour.as_deref());
    let is_patrol = behaviour.is_some_and(|behaviour| same_word(behaviour, "patrol"));
    if is_patrol && object.property("Route").is_some() && object.property("Distance").is_some() {
        report("Distance", "it follows its Route");
    }
}

/// Reports each value that a stock behaviour cannot take. A reference or a text may be a game's own data, so those pass.
fn check_stock_properties(level: &Level, object: &Object<'_>, report: &mut impl FnMut(&str, &str)) {
    let listed = level.project.object_type(object.type_name());
    for spec in stock_properties(level, object).iter().map(StockProperty::spec) {
        let is_free = matches!(spec.kind, PropertyKind::Object | PropertyKind::Text);
        if !is_free
            && listed.is_none_or(|listed| listed.property(&spec.name).is_none())
            && let Some(Err(rule)) = object.property(&spec.name).map(|values| spec.read(&values))
        {
            report(&spec.name, &format!("it {rule}"));
        }
    }
}

/// Reports each property that starts as a wire does, but has no id among its values and so is none.
fn check_wires_without_ids(level: &Level, object: &Object<'_>, report: &mut impl FnMut(&str, &str)) {
    for Property { name, values, .. } in object.properties().iter().filter(|own| has_wire_name(&own.name)) {
        let text = values.join(" ");
        let words: Vec<_> = text.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect();
        if let [event, _, _, ..] = words.as_slice()
            && values.iter().all(|value| Uid::parse(value).is_none())
            && Vocabulary::of(level, object, LoadMode::Background).has_event(event)
        {
            report(name, "a wire is an event, an id that starts with @ and an action, each ended by a semicolon");
        }
    }
}

/// Reports a tint, or a setting of water or of carried lights, that is not allowed and so counts as its default.
fn check_looks(page: &PageScope<'_>, findings: &mut Findings<'_>) {
    let level = findings.level;
    let specs =
        [Tint::NONE.specs(), Water::default().specs(), LampAdjustment::none(&Light::default()).specs()].concat();
    for object in page.objects().filter(|object| object.has_properties() && !object.is_terrain()) {
        let listed = level.project.object_type(object.type_name());
        for Property { name, values, .. } in object.properties() {
            let Some(spec) = specs.iter().find(|spec| spec.answers_to(&name)) else { continue };
            let Err(rule) = spec.read(&values) else { continue };
            if level.is_lamp(&object) || listed.is_some_and(|listed| listed.property(&name).is_some()) {
                continue;
            }
            findings.depends_on.models = true;
            let described = described_properties(level, &object, findings.load_mode);
            if spec.answers_to(TINT) || described.iter().any(|own| own.answers_to(&name)) {
                let message = format!("{name} of this {} has no effect: it {rule}", object.type_name());
                findings.warn_of_object(CODE, &object, Some(&name), message);
            }
        }
    }
}

/// Why a word of a `Waive` waives nothing, or `None` if it names a warning.
fn why_not_waived(word: &str) -> Option<String> {
    let code = word.split(':').next().filter(|code| !code.is_empty())?;
    match all_codes().find(|known| same_word(known.name, code)) {
        Some(known) if known.is_waivable => None,
        Some(_) => Some(format!("`{code}` is an error, and errors cannot be waived")),
        None => Some(format!("there is no warning `{code}`")),
    }
}

fn check_environments(world: &World<'_>, findings: &mut Findings<'_>) {
    let map = &world.level.map;
    for location in map.locations().all() {
        let mut terrains = map.zones()[location.zones()].iter().filter_map(|zone| zone.terrain_object());
        let Some(first) = terrains.next() else { continue };
        // Looking for the start of their names spares scanning nearly every terrain.
        let may_have_any =
            |terrain: &Object<'_>| terrain.text().as_bytes().windows(3).any(|three| three.eq_ignore_ascii_case(b"env"));
        for terrain in terrains.filter(may_have_any) {
            for Property { name, .. } in terrain.properties().iter().filter(|own| Environment::has_property(&own.name))
            {
                let holder = first.zone().title();
                let message = format!(
                    "{name} of {} has no effect: its location's environment is on {holder}",
                    terrain.zone().title()
                );
                findings.warn_of_object(CODE, &terrain, Some(name), message);
            }
        }
    }
}

fn check_types(world: &World<'_>, findings: &mut Findings<'_>) {
    for zone in world.level.map.zones() {
        for (place, declared) in zone.declarations().iter().enumerate() {
            let Some(listed) = world.level.project.object_type(&declared.name) else { continue };
            let mut report = |key: &str, reason: &str| {
                let message = format!("the `{key}` of `{}` in project.toml has no effect: {reason}", declared.name);
                findings.warn(CODE, zone, Anchor::Declaration(zone.id(), place), message);
            };
            for (key, is_set) in
                [("clip", listed.clip.is_some()), ("ticks_per_second", listed.ticks_per_second.is_some())]
            {
                if is_set && declared.kind == MeshKind::Static {
                    report(key, "it is declared with `mesh`, not `animmesh`");
                }
            }
            for reason in listed.waive.iter().filter_map(|word| why_not_waived(word)) {
                report("waive", &reason);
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
            // Only a `Waive` keeps any of its values: the words that do name a warning.
            let mut kept = level.map.object(*id)?.property(name)?;
            kept.retain(|word| name == WAIVE && why_not_waived(word).is_none());
            ("Remove it", of_properties(vec![listing(name, kept)]))
        }
    };
    Some(vec![Fix::new(label, Command::Set(vec![(*id, change)]))])
}
