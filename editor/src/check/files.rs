//! `missing-file` and `bad-file`

use std::collections::HashSet;
use std::sync::Arc;

use engine_core::assets::{AssetError, Patience};
use engine_core::syntax::properties::LIM_TEX;

use super::{Findings, Severity};

pub fn check(findings: &mut Findings<'_>) {
    let (level, patience) = (findings.level, findings.patience);
    // Asking for all first has them load side by side.
    for declaration in level.map.zones().iter().flat_map(|zone| zone.declarations()) {
        level.assets.ask_model(&declaration.path, Patience::Later);
    }
    let mut seen_models = HashSet::new();
    for zone in level.map.zones() {
        for (spot, declaration) in zone.placed_declarations() {
            let name = &declaration.name;
            match level.assets.ask_model(&declaration.path, patience) {
                Some(Err(error)) => findings.error(code(&error), spot, format!("the model of `{name}`: {error}")),
                Some(Ok(model)) if seen_models.insert(Arc::as_ptr(&model)) => {
                    if model.triangle_count() == 0 {
                        findings.report(
                            Severity::Warning,
                            "bad-file",
                            spot.clone(),
                            format!("the model of `{name}` has no triangles"),
                        );
                    }
                    for error in &model.warnings {
                        findings.report(
                            Severity::Warning,
                            code(error),
                            spot.clone(),
                            format!("a texture of `{name}`: {error}"),
                        );
                    }
                }
                _ => {}
            }
        }
        let lim_tex = zone.terrain().and_then(|terrain| level.assets.ask_lim_tex(terrain.lim_tex.as_ref()?, patience));
        if let Some((Err(error), terrain)) = lim_tex.zip(zone.terrain_object()) {
            findings.error(
                code(&error),
                terrain.spot(Some(LIM_TEX)),
                format!("the LimTex of {}: {error}", zone.title()),
            );
        }
    }
}

fn code(error: &AssetError) -> &'static str {
    if matches!(error, AssetError::Bad { .. }) { "bad-file" } else { "missing-file" }
}
