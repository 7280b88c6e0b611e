//! Points a type to a texture that its model lacks, and looks in the same folder for what other models lack.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use editor_edit::commands::TypeEdit;
use editor_edit::palette;
use editor_edit::wording::counted;
use engine_assets::paths::Resolver;
use engine_assets::{Additions, AssetError, Assets, IMAGE_EXTENSIONS, LoadMode, Model};
use engine_base::path_spelling::{last_part, same_path};
use engine_base::progress::Stage;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Name;
use engine_map::project::ObjectType;

use super::copy::ModelCopier;
use super::error::ImportError;
use super::image_check::require_readable_image;
use super::paths::real_path;

/// Why no texture was pointed to.
#[derive(Debug, thiserror::Error)]
pub enum FindError {
    #[error("the model of `{0}` lacks no texture")]
    LacksNone(Name),
    #[error("the model of `{name}` does not lack {wanted}, but {}", lacking.join(", "))]
    LacksOthers { name: Name, wanted: String, lacking: Vec<String> },
    #[error(transparent)]
    Import(#[from] ImportError),
}

/// The images that a type's model names and that are not found, as the model spells them.
pub fn missing(model: &Model, listed: Option<&ObjectType>) -> Vec<String> {
    let relinks = listed.into_iter().flat_map(|listed| &listed.model_settings.textures);
    let named = |warning: &AssetError| match warning {
        AssetError::Missing { written, .. } | AssetError::Network { written, .. } if warning.is_of_texture() => {
            // An image that was pointed to may have gone since.
            Some(relinks.clone().find(|(_, path)| *path == written).map_or(written, |(name, _)| name).clone())
        }
        _ => None,
    };
    model.warnings.iter().filter_map(named).collect()
}

/// The edit that gives a type an image for a texture that it lacks, which is its first if `texture` is `None`. Every type
/// then gets that image for the same name, and any image of that folder for another name that it lacks.
pub fn find(level: &Level, type_name: &Name, texture: Option<&str>, image: &Path) -> Result<TypeEdit, FindError> {
    let reader = Arc::new(Assets::for_inspecting(level.assets.root().to_owned()));
    // The pieces of a pack share one file, which is read once.
    let mut known = HashMap::new();
    let mut lacking_in = |listed: &ObjectType| -> Vec<String> {
        let path = &listed.declaration.path;
        let additions = Additions { textures: listed.model_settings.textures.clone(), clip_files: Vec::new() };
        let read = || {
            reader.release_unused();
            let model = reader.ask_fitted_model(path, &Default::default(), &additions, LoadMode::Wait);
            // A model that cannot be read is a problem of its own.
            model.and_then(Result::ok).map(|model| missing(&model, Some(listed))).unwrap_or_default()
        };
        known.entry((path.clone(), additions.clone())).or_insert_with(read).clone()
    };
    let lacking = palette::editable(level, type_name).map(|listed| lacking_in(&listed)).unwrap_or_default();
    let is_wanted =
        |name: &&String| texture.is_none_or(|wanted| same_path(name, wanted) || same_path(last_part(name), wanted));
    let pointed = match (lacking.iter().find(is_wanted), texture) {
        (Some(name), _) => name,
        (None, Some(wanted)) if !lacking.is_empty() => {
            return Err(FindError::LacksOthers { name: type_name.clone(), wanted: wanted.to_owned(), lacking });
        }
        (None, _) => return Err(FindError::LacksNone(type_name.clone())),
    };
    let image = real_path(image)?;
    let folder = image.parent().unwrap_or(&image);
    require_readable_image(&image)?;

    let mut seen = HashSet::new();
    let names: Vec<_> = palette::known(level)
        .map(|model| level.project.current_name(&model.name))
        .filter(|name| seen.insert(*name))
        .collect();
    let stage = Stage::begin("Looking for textures", names.len());
    let resolver = Resolver::default();
    let mut copier = ModelCopier::new(level)?;
    let mut paths = HashMap::<PathBuf, String>::new();
    let mut types = Vec::new();
    for mut listed in names.into_iter().filter_map(|name| palette::editable(level, name)) {
        stage.advance(1).map_err(ImportError::from)?;
        let lacking = lacking_in(&listed);
        let before = listed.model_settings.textures.clone();
        for name in &lacking {
            let is_unique = lacking.iter().filter(|other| same_path(last_part(other), last_part(name))).count() == 1;
            // Of two images with one name, from two folders, only the designer can say which is which.
            let found = if same_path(name, pointed) {
                Some(image.clone())
            } else if is_unique {
                in_folder(&resolver, folder, name)
            } else {
                None
            };
            let Some(found) = found else { continue };
            if !paths.contains_key(&found) {
                paths.insert(found.clone(), copier.copy_image(&found)?);
            }
            let key = if is_unique && !before.contains_key(name) { last_part(name) } else { name };
            listed.model_settings.textures.insert(key.to_owned(), paths[&found].clone());
        }
        if listed.model_settings.textures != before {
            types.push(listed);
        }
    }
    level.assets.look_again();
    Ok(TypeEdit::Update {
        label: format!("Find {} for {}", counted(paths.len(), "texture"), counted(types.len(), "type")),
        types,
    })
}

/// The image in a folder that has a texture's name, or else that name with another extension.
fn in_folder(resolver: &Resolver, folder: &Path, name: &str) -> Option<PathBuf> {
    let name = last_part(name);
    let (stem, own) = name.rsplit_once('.').unwrap_or((name, ""));
    let own = IMAGE_EXTENSIONS.iter().filter(|known| known.eq_ignore_ascii_case(own));
    own.chain(IMAGE_EXTENSIONS).find_map(|extension| resolver.find(folder, &format!("{stem}.{extension}")).ok())
}
