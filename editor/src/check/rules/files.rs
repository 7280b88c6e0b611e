//! A model, texture or LimTex that is absent or unreadable.

use std::collections::HashSet;
use std::sync::Arc;

use engine_core::assets::{AssetError, Patience};
use engine_core::syntax::properties::LIM_TEX;

use super::{Rule, Scope};
use crate::check::Anchor;
use crate::check::findings::{Findings, World, on_terrain};

pub const RULE: Rule = Rule {
    codes: &[("missing-file", "Missing files"), ("bad-file", "Files that cannot be read")],
    scope: Scope::World(check),
    fixes: super::no_fix,
};

fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    let (level, patience) = (world.level, findings.patience);
    // Asking for all first has them load side by side.
    for declaration in level.map.zones().iter().flat_map(|zone| zone.declarations()) {
        level.assets.ask_model(&declaration.path, Patience::Later);
    }
    let mut seen_models = HashSet::new();
    for zone in level.map.zones() {
        for (place, declaration) in zone.declarations().iter().enumerate() {
            let (name, anchor) = (&declaration.name, Anchor::Declaration(zone.id(), place));
            match level.assets.ask_model(&declaration.path, patience) {
                Some(Err(error)) => {
                    findings.error(code(&error), Some(zone), anchor, format!("the model of `{name}`: {error}"));
                }
                Some(Ok(model)) if seen_models.insert(Arc::as_ptr(&model)) => {
                    let empty = (model.triangle_count() == 0)
                        .then(|| ("bad-file", format!("the model of `{name}` has no triangles")));
                    for (code, message) in empty
                        .into_iter()
                        .chain(model.warnings.iter().map(|it| (code(it), format!("a texture of `{name}`: {it}"))))
                    {
                        findings.warn(code, zone, (anchor.clone(), None), message);
                    }
                }
                _ => {}
            }
        }
        if let Some(Err(error)) = zone.terrain().and_then(|terrain| level.image(terrain.lim_tex.as_ref()?, patience)) {
            findings.error(
                code(&error),
                Some(zone),
                on_terrain(zone, LIM_TEX),
                format!("the LimTex of {}: {error}", zone.title()),
            );
        }
    }
}

fn code(error: &AssetError) -> &'static str {
    if matches!(error, AssetError::Bad { .. }) { "bad-file" } else { "missing-file" }
}
