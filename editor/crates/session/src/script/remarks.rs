//! What is worth a warning in a line that is valid: a key that has no effect, or a fix that cannot see everything.

use engine_level::Level;
use engine_level::prelude::*;
use serde_json::Value;

use super::Json;

/// The problems that are only looked for where the ground is known.
const CODES_OF_THE_GROUND: [&str; 8] = [
    "floating",
    "buried",
    "outside-zone",
    "seam",
    "blocked-border",
    "limtex-mismatch",
    "link-mismatch",
    "zone-overlap",
];

pub fn keys_without_effect(op: &str, json: &Json) -> Vec<String> {
    let has = |key: &str| json.get(key).is_some_and(|value| !value.is_null());
    let is_set = |key: &str| json.get(key) == Some(&Value::Bool(true));
    let rules = [
        ("animated", op == "add" && is_set("animated") && !has("model"), "without `model`"),
        ("strength", matches!(op, "raise" | "lower") && has("by"), "with `by`"),
        ("strength", matches!(op, "ramp" | "block" | "free" | "scatter" | "erase"), "on this op"),
        ("density", op == "fill" && has("count"), "with `count`"),
        ("margin", matches!(op, "scatter" | "fill") && !has("keep_off"), "without `keep_off`"),
        ("seed", op == "add_grid" && !has("hills"), "without `hills`"),
    ];
    // These have a hard edge, which is what a falloff of 0 asks for.
    let is_soft = json.get("falloff").and_then(Value::as_f64).is_some_and(|falloff| falloff != 0.0);
    let falloff = ("falloff", matches!(op, "block" | "free" | "erase") && is_soft, "on this op");
    let idle = rules.into_iter().chain([falloff]).filter(|(key, is_idle, _)| *is_idle && has(key));
    idle.map(|(key, _, when)| format!("`{key}` has no effect {when}")).collect()
}

/// The zones in which a `fix` line cannot look for its problem, because their ground is unknown.
pub fn zones_not_checked(level: &Level, json: &Json) -> Vec<String> {
    if !json.get("code").and_then(Value::as_str).is_some_and(|code| CODES_OF_THE_GROUND.contains(&code)) {
        return Vec::new();
    }
    let only = json.get("zone").and_then(Value::as_u64);
    let zones = level.map.zones().iter().filter(|zone| only.is_none() || zone.number().map(u64::from) == only);
    let warnings = zones.filter_map(|zone| {
        Some(format!("{} was not checked, because {}", zone.title(), level.known_ground(zone).err()?))
    });
    warnings.collect()
}
