//! The files of a kit that belong to a model, though the model does not lead to them: stray textures and clips.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_assets::AssetError;
use engine_base::path_spelling::{last_part, same_path};
use engine_base::real_path::RealPath;

use super::kit_model::KitModel;
use super::paths::{file_name, has_extension, is_material_library};

/// Gives each model the kit's images for those that it names and lacks. An artist's paths seldom hold in a download.
pub fn add_stray_textures(models: &mut [KitModel], images: &[PathBuf]) {
    let mut by_stem = HashMap::<String, Vec<&PathBuf>>::new();
    for image in images {
        by_stem.entry(stem(&file_name(image))).or_default().push(image);
    }
    for model in models {
        let names = || model.references.iter().map(|reference| last_part(&reference.spellings[0]));
        for (reference, name) in model.references.iter().zip(names()) {
            let is_unique = || names().filter(|other| same_path(other, name)).count() == 1;
            if reference.found.is_none()
                && is_unique()
                && !is_material_library(name)
                && let Some(image) =
                    by_stem.get(&stem(name)).and_then(|namesakes| nearest(namesakes, name, &model.file))
            {
                model.stray_textures.insert(name.to_owned(), image.real_or_given());
                let named = &reference.spellings[0];
                model
                    .warnings
                    .retain(|warning| !matches!(warning, AssetError::Missing { written, .. } if written == named));
            }
        }
    }
}

fn stem(name: &str) -> String {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase()
}

/// The image that shares most folders with a model, and then its extension with a name. Of equals, none is taken.
fn nearest<'a>(images: &[&'a PathBuf], name: &str, model: &Path) -> Option<&'a PathBuf> {
    let rank = |image: &Path| {
        let shared = image.iter().zip(model).take_while(|(ours, theirs)| ours == theirs).count();
        (shared, same_path(&file_name(image), name))
    };
    let best = images.iter().map(|image| rank(image)).max()?;
    let mut nearest = images.iter().filter(|image| rank(image) == best);
    nearest.next().filter(|_| nearest.next().is_none()).copied()
}

/// Takes the files of clips out of a kit's models, and gives each to the characters that it fits. Those that fit none
/// and have nothing to draw are returned.
pub fn hand_out_clips(models: &mut Vec<KitModel>) -> Vec<KitModel> {
    let clip_files: Vec<_> = models.extract_if(.., |model| model.library.is_some()).collect();
    let mut useless = Vec::new();
    for clips in clip_files {
        let mut takers: Vec<_> = models.iter_mut().filter(|model| takes(model, &clips)).collect();
        // By Unity's custom, `hero@walk` is for `hero`.
        let owner = clips.name.split_once('@').map(|(owner, _)| owner);
        let is_owner = |model: &KitModel| owner.is_some_and(|owner| model.name.eq_ignore_ascii_case(owner));
        if takers.iter().any(|model| is_owner(model)) {
            takers.retain(|model| is_owner(model));
        }
        if !takers.is_empty() {
            let clips = Arc::new(clips);
            for model in takers {
                model.clip_files.push(clips.clone());
            }
        } else if clips.triangles == 0 {
            useless.push(clips);
        } else {
            models.push(clips);
        }
    }
    useless
}

/// FBX and glTF turn their bones differently, so clips serve only a character of their own format.
fn takes(character: &KitModel, clips: &KitModel) -> bool {
    let is_fbx = |model: &KitModel| has_extension(&model.file, &["fbx"]);
    character.is_right_handed
        && is_fbx(character) == is_fbx(clips)
        && clips.library.as_ref().is_some_and(|library| library.fits(&character.skeleton))
}
