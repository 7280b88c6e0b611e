//! The models of a level's types, with the settings that the project gives them.

use std::path::PathBuf;
use std::sync::Arc;

use easy_ext::ext;
use engine_assets::prelude::*;
use engine_assets::{Additions, AssetError, Assets, LoadMode, Model};
use engine_map::project::ModelSettings;
use engine_map::{Declaration, Name};

use super::Level;

type Loaded = Result<Arc<Model>, AssetError>;

impl Level {
    /// The model of a declaration as its objects are drawn: stood up, cut out of its pack and without its hidden parts,
    /// as its type in the project says. The first call waits while it loads.
    pub fn model(&self, declaration: &Declaration) -> Result<Arc<Model>, AssetError> {
        self.ask_model(declaration, LoadMode::Wait).expect("waiting always gives an answer")
    }
}

/// Asking for models without waiting.
#[ext(LevelModelsExt)]
pub impl Level {
    /// What [`Level::model`] gives, or `None` while it loads in the background.
    fn ask_model(&self, declaration: &Declaration, load_mode: LoadMode) -> Option<Loaded> {
        let model = self.ask_model_with_all_parts(declaration, load_mode)?;
        Some(model.map(|model| model.without_parts(self.hidden_parts(&declaration.name))))
    }

    /// The same model before any parts are switched off.
    fn ask_model_with_all_parts(&self, declaration: &Declaration, load_mode: LoadMode) -> Option<Loaded> {
        let path = &declaration.path;
        match self.project.object_type(&declaration.name).map(|listed| &listed.model_settings) {
            Some(settings) => self.assets.ask_fitted_model(path, &settings.fit, &settings.additions(), load_mode),
            None => self.assets.ask_model(path, load_mode),
        }
    }

    /// The parts that a type's objects are without, unless they say otherwise.
    fn hidden_parts(&self, type_name: &Name) -> &[String] {
        self.project.object_type(type_name).map_or(&[], |listed| &listed.model_settings.hidden_parts)
    }
}

/// What the assets need of a type's settings.
#[ext(ModelSettingsExt)]
pub impl ModelSettings {
    fn additions(&self) -> Additions {
        Additions { textures: self.textures.clone(), clip_files: self.clip_files.clone() }
    }

    /// The files behind its additions, of those that exist.
    fn added_files(&self, assets: &Assets) -> Vec<PathBuf> {
        let images = self.textures.values().filter_map(|path| assets.locate(path).ok());
        images.chain(self.clip_files.iter().filter_map(|path| assets.files_of_model(path).ok()).flatten()).collect()
    }
}
