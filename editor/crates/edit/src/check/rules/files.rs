//! A model, texture, LimTex or panorama that is absent or unreadable.

use std::collections::HashSet;
use std::sync::Arc;

use engine_assets::{AssetError, LoadMode, Model};
use engine_level::prelude::*;
use engine_level::terrain::material::Material;
use engine_map::Zone;
use engine_map::look::{Environment, PANORAMA, environment_holder};

use crate::check::findings::{Findings, on_terrain};
use crate::check::problem::{Anchor, Problem, Severity};
use crate::check::rule::{Check, Code, Rule, no_fix};

pub const RULE: Rule = Rule {
    codes: &[Code::warning("missing-file", "Missing files"), Code::warning("bad-file", "Files that cannot be read")],
    checks: &[Check::World(|_, findings| check_all(findings))],
    fixes: no_fix,
};

fn check_all(findings: &mut Findings<'_>) {
    findings.level.outline_images(findings.level.map.terrain_images(), findings.load_mode);
    check_files(findings);
}

/// Of the terrain images, this reports only those that have been read.
pub fn check_files(findings: &mut Findings<'_>) {
    let level = findings.level;
    // Asking for all the models first has them load side by side.
    for declaration in level.map.zones().iter().flat_map(|zone| zone.declarations()) {
        level.ask_model(declaration, LoadMode::Background);
    }
    let mut seen_models = HashSet::new();
    for zone in level.map.zones() {
        check_models(zone, &mut seen_models, findings);
        check_terrain_images(zone, findings);
    }
    check_panoramas(findings);
    check_project_files(findings);
}

fn check_panoramas(findings: &mut Findings<'_>) {
    let level = findings.level;
    for location in level.map.locations().all() {
        let path = Environment::of(&level.map, location).panorama;
        if !path.is_empty()
            && let Some(zone) = environment_holder(&level.map, location).map(|terrain| terrain.zone())
            && let Some(Err(error)) = level.assets.ask_panorama(&path, findings.load_mode)
        {
            findings.error(code(&error), Some(zone), on_terrain(zone, PANORAMA), format!("the panorama: {error}"));
        }
    }
}

/// The flaws of a model that loads are reported only once, at its first declaration.
fn check_models(zone: &Zone, seen_models: &mut HashSet<*const Model>, findings: &mut Findings<'_>) {
    for (index, declaration) in zone.declarations().iter().enumerate() {
        let name = &declaration.name;
        let anchor = Anchor::Declaration(zone.id(), index);
        match findings.level.ask_model(declaration, findings.load_mode) {
            Some(Err(error)) => {
                findings.error(code(&error), Some(zone), anchor, format!("the model of `{name}`: {error}"));
            }
            Some(Ok(model)) if seen_models.insert(Arc::as_ptr(&model)) => {
                if model.triangle_count() == 0 {
                    findings.warn("bad-file", zone, anchor.clone(), format!("the model of `{name}` has no triangles"));
                }
                for error in &model.warnings {
                    findings.warn(
                        code(error),
                        zone,
                        anchor.clone(),
                        format!("{} of `{name}`: {error}", error.part_of_model()),
                    );
                }
            }
            Some(Ok(_)) | None => {}
        }
    }
}

fn check_terrain_images(zone: &Zone, findings: &mut Findings<'_>) {
    let Some(terrain) = zone.terrain() else { return };
    for (role, path) in terrain.images_by_role() {
        if let Some(Err(error)) = findings.level.lazy_image(path).known() {
            let message = format!("the {} of {}: {error}", role.property(), zone.title());
            findings.error(code(&error), Some(zone), on_terrain(zone, &role.property()), message);
        }
    }
}

fn check_project_files(findings: &mut Findings<'_>) {
    let level = findings.level;
    let load_mode = findings.load_mode;
    let mut warn = |line, subject: &str, error: AssetError| {
        let problem =
            findings.error(code(&error), None, Anchor::Project { line, column: 1 }, format!("{subject}: {error}"));
        problem.severity = Severity::Warning;
    };
    let player = match level.project.types.iter().find(|listed| listed.is_player) {
        Some(listed) => level.ask_model(&listed.declaration, load_mode),
        None => level.project.player_model.as_ref().and_then(|path| level.assets.ask_model(path, load_mode)),
    };
    if let Some(Err(error)) = player {
        warn(1, "the player's model", error);
    }
    for texture in &level.project.ground.textures {
        if let Some(Err(error)) = Material::own_surface(texture, &level.assets, load_mode) {
            warn(texture.line, &format!("the ground texture `{}`", texture.name), error);
        }
    }
    for cover in &level.project.ground.covers {
        if let Some(Err(error)) = cover.model.as_ref().and_then(|path| level.assets.ask_model(path, load_mode)) {
            warn(cover.line, &format!("the ground cover `{}`", cover.name), error);
        }
    }
}

pub fn is_about_a_file(problem: &Problem) -> bool {
    matches!(problem.code, "missing-file" | "bad-file")
}

fn code(error: &AssetError) -> &'static str {
    if matches!(error, AssetError::Bad { .. }) { "bad-file" } else { "missing-file" }
}
