//! A model, texture or LimTex that is absent or unreadable.

use std::collections::HashSet;
use std::sync::Arc;

use engine_assets::{AssetError, LoadMode};
use engine_level::prelude::*;
use engine_map::syntax::properties::{GROUND_TEX, LIM_TEX};

use super::{Rule, Scope};
use crate::check::findings::{Findings, World, on_terrain};
use crate::check::{Anchor, Severity};

pub const RULE: Rule = Rule {
    codes: &[("missing-file", "Missing files"), ("bad-file", "Files that cannot be read")],
    scope: Scope::World(check),
    fixes: super::no_fix,
};

pub fn check(world: &World<'_>, findings: &mut Findings<'_>) {
    let (level, load_mode) = (world.level, findings.load_mode);
    // Asking for all first has them load side by side.
    for declaration in level.map.zones().iter().flat_map(|zone| zone.declarations()) {
        level.assets.ask_model(&declaration.path, LoadMode::Background);
    }
    let mut seen_models = HashSet::new();
    for zone in level.map.zones() {
        for (place, declaration) in zone.declarations().iter().enumerate() {
            let (name, anchor) = (&declaration.name, Anchor::Declaration(zone.id(), place));
            match level.assets.ask_model(&declaration.path, load_mode) {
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
        for (property, path) in
            zone.terrain().iter().flat_map(|it| [(LIM_TEX, &it.lim_tex), (GROUND_TEX, &it.ground_tex)])
        {
            if let Some(Err(error)) = path.as_ref().and_then(|path| level.image(path, load_mode)) {
                let message = format!("the {property} of {}: {error}", zone.title());
                findings.error(code(&error), Some(zone), on_terrain(zone, property), message);
            }
        }
    }
    if let Some(Err(error)) = level.project.player_model.as_ref().and_then(|it| level.assets.ask_model(it, load_mode)) {
        let (anchor, message) = (Anchor::Project { line: 1, column: 1 }, format!("the player's model: {error}"));
        findings.error(code(&error), None, anchor, message).severity = Severity::Warning;
    }
    for texture in &level.project.own_ground_textures {
        if let Some(Err(error)) = texture.image.as_ref().and_then(|path| level.assets.ask_texture(path, load_mode)) {
            let (anchor, message) = (
                Anchor::Project { line: texture.line, column: 1 },
                format!("the ground texture `{}`: {error}", texture.name),
            );
            findings.error(code(&error), None, anchor, message).severity = Severity::Warning;
        }
    }
}

fn code(error: &AssetError) -> &'static str {
    if matches!(error, AssetError::Bad { .. }) { "bad-file" } else { "missing-file" }
}
