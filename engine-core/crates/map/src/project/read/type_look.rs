//! Reads the keys of a type that say how it is lit and drawn.

use engine_base::light::Light;
use glam::{DVec3, Vec3};
use toml::de::{DeTable, DeValue};

use super::table::{TableReader, number, scalar_or_list};
use crate::project::property::PropertyKindExt;
use crate::project::setting::Settings;
use crate::project::{TypeLook, keys};

pub fn read(reader: &mut TableReader<'_>, table: &DeTable<'_>) -> TypeLook {
    let expected = format!("a number from 0 to {}", TypeLook::MAX_SWAY);
    let sway = |value: &DeValue<'_>| number(value).filter(|sway| (0.0..=TypeLook::MAX_SWAY).contains(sway));
    TypeLook {
        lights: table.contains_key("lights").then(|| read_lights(reader, table)),
        sway: reader.get(table, "sway", &expected, sway).unwrap_or(0.0),
        is_water: reader.flag(table, "water"),
    }
}

fn read_lights(reader: &mut TableReader<'_>, table: &DeTable<'_>) -> Vec<Light> {
    let entries = reader.entries(table, "lights");
    if let Some(extra) = entries.get(TypeLook::MAX_LIGHTS) {
        reader.report(extra.at, format!("a type has at most {} lights", TypeLook::MAX_LIGHTS));
    }
    entries.iter().take(TypeLook::MAX_LIGHTS).map(|entry| read_light(reader, entry.table)).collect()
}

fn read_light(reader: &mut TableReader<'_>, table: &DeTable<'_>) -> Light {
    reader.report_unknown_keys(table, &keys::of_light());
    let mut light = Light::default();
    light.position = reader.get(table, "at", "three numbers, such as [0, 2.5, 0]", vector).unwrap_or(light.position);
    let direction = |value: &DeValue<'_>| vector(value).filter(|way| way.try_normalize().is_some());
    light.direction = reader.get(table, "direction", "three numbers, not all 0", direction).unwrap_or(light.direction);
    for setting in Light::ALL {
        let read = |value: &DeValue<'_>| setting.read(&scalar_or_list(value)?).ok();
        if let Some(value) = reader.get(table, setting.key, &setting.kind().description(), read) {
            setting.set(&mut light, value);
        }
    }
    light
}

fn vector(value: &DeValue<'_>) -> Option<Vec3> {
    let numbers: Vec<_> = value.as_array()?.iter().map(|item| number(item.get_ref())).collect::<Option<_>>()?;
    let vector = DVec3::from_array(numbers.try_into().ok()?).as_vec3();
    vector.is_finite().then_some(vector)
}
