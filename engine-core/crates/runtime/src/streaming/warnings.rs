//! What can be wrong with a loaded zone, while the game goes on without it.

use std::collections::BTreeSet;

use engine_assets::{AssetError, LoadMode};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::ZoneScene;
use engine_level::terrain::UnknownGround;
use engine_level::terrain::material::Material;
use engine_level::terrain::paint::PaintImage;
use engine_map::Name;

use crate::behaviours::{Behaviours, TypeBehaviour};
use crate::world::{Event, World};

/// The cause of an [`Event::Warning`], which is documented to hold only the text.
#[derive(Debug, thiserror::Error)]
pub enum LoadWarning {
    #[error("{0}, so nobody can walk there")]
    Ground(UnknownGround),
    #[error("{0}")]
    Paint(UnknownGround),
    #[error("the ground texture `{name}`: {cause}")]
    GroundTexture { name: String, cause: AssetError },
    #[error("the model of `{type_name}`: {cause}")]
    Model { type_name: Name, cause: AssetError },
    #[error("the model of `{type_name}`: {path} has no triangles")]
    EmptyModel { type_name: Name, path: String },
    #[error("a texture of `{type_name}`: {cause}")]
    ModelTexture { type_name: Name, cause: AssetError },
    #[error("`{type_name}` does nothing here, since this program has no behaviour `{behaviour}`")]
    UnknownBehaviour { type_name: Name, behaviour: String },
}

/// What a zone is played without, because it cannot be read.
pub fn unreadable_assets(level: &Level, scene: &ZoneScene) -> Vec<LoadWarning> {
    let mut warnings = Vec::new();
    if level.has_small_land() {
        warnings.extend(unreadable_ground(level, scene));
    }
    for name in scene.zone.used_types() {
        let Some(declaration) = level.map.declaration(scene.zone.id(), name) else { continue };
        let type_name = declaration.name.clone();
        match level.model(declaration) {
            Err(cause) => warnings.push(LoadWarning::Model { type_name, cause }),
            Ok(model) if model.triangle_count() == 0 => {
                warnings.push(LoadWarning::EmptyModel { type_name, path: declaration.path.clone() });
            }
            Ok(model) => {
                for cause in &model.warnings {
                    warnings.push(LoadWarning::ModelTexture { type_name: type_name.clone(), cause: cause.clone() });
                }
            }
        }
    }
    warnings
}

/// What a zone's ground is played without. In a large land, this is only asked once the player comes near.
pub fn unreadable_ground(level: &Level, scene: &ZoneScene) -> Vec<LoadWarning> {
    let Some(ground) = scene.ground_batch.as_ref().and_then(|batch| batch.ground.as_ref()) else { return Vec::new() };
    let unknown = ground.ground.load(LoadMode::Wait).and_then(|ground| ground.unknown);
    let mut warnings = Vec::from_iter(unknown.as_deref().cloned().map(LoadWarning::Ground));
    for PaintImage { role, image, .. } in &ground.paint.images {
        if let Some(Err(cause)) = image.outline(LoadMode::Wait) {
            warnings.push(LoadWarning::Paint(UnknownGround::new(&role.property(), &scene.zone, cause)));
        }
    }
    let settings = &ground.settings;
    for texture in ground.paint.textures_in_use(settings).map(|index| &settings.textures[index]) {
        if let Some(Err(cause)) = Material::own_surface(texture, &level.assets, LoadMode::Wait) {
            warnings.push(LoadWarning::GroundTexture { name: texture.name.clone(), cause });
        }
    }
    warnings
}

/// The types of a zone for which the project names a behaviour that the game does not have.
pub fn unknown_behaviours(level: &Level, behaviours: &Behaviours, scene: &ZoneScene) -> Vec<LoadWarning> {
    let mut warnings = Vec::new();
    for name in scene.zone.used_types() {
        if let Some(behaviour) = level.project.object_type(name).and_then(|listed| listed.behaviour.as_ref())
            && matches!(behaviours.of_type(level, name), TypeBehaviour::Unknown)
        {
            warnings.push(LoadWarning::UnknownBehaviour { type_name: name.clone(), behaviour: behaviour.to_string() });
        }
    }
    warnings
}

/// Tells the game of some warnings in alphabetical order, and of each only once, since zones share their models.
pub fn send_each_once(world: &mut World, warnings: &[LoadWarning]) {
    let texts: BTreeSet<_> = warnings.iter().map(ToString::to_string).collect();
    for text in texts {
        world.send(Event::Warning(text));
    }
}
