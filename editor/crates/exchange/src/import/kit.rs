//! A download that has been looked through, and of which nothing has been copied yet.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_assets::Assets;
use engine_base::progress::{Stage, check_cancelled};
use engine_level::prelude::*;
use rayon::prelude::*;

use super::archive::Staging;
use super::error::ImportError;
use super::kit_model::{KitModel, Located};
use super::paths::real_path;
use super::search::{Found, Search};
use super::{companions, naming};

/// How many models are read side by side before their memory is given back.
const BATCH: usize = 32;

/// The models in some files, folders and zips.
pub struct Kit {
    pub models: Vec<KitModel>,
    /// Why each file or folder that was asked for gave no model at all.
    pub failures: Vec<String>,
    /// Why each file in a folder was passed over, where others in it were good.
    pub skipped: Vec<String>,
    /// How many files are a model that another file has too, in another format or at a coarser level.
    pub twins: usize,
    staging: Option<Staging>,
}

impl Kit {
    /// Finds and reads the models at some paths. Only a zip writes anything, into a folder that goes with the kit.
    pub fn survey(root: &Path, paths: &[PathBuf]) -> Result<Self, ImportError> {
        let root = real_path(root)?;
        let mut search = Search::new(&root);
        for path in paths {
            search.add(path);
        }
        check_cancelled()?;
        let Search { staging, found, images, mut errors, .. } = search;
        let files = found.len();
        let groups = naming::twins(found);
        let mut kit = Self {
            models: Vec::new(),
            failures: Vec::new(),
            skipped: Vec::new(),
            twins: files - groups.len(),
            staging,
        };

        let mut good_models = vec![0; paths.len()];
        let mut readers = HashMap::new();
        let stage = Stage::begin("Reading models", groups.len());
        for batch in groups.chunks(BATCH) {
            let outcomes = kit.read_batch(&root, batch, &mut readers, &stage);
            check_cancelled()?;
            for (twins, (model, faults)) in batch.iter().zip(outcomes) {
                for twin in twins {
                    good_models[twin.asked] += usize::from(model.is_some());
                }
                for (twin, fault) in twins.iter().zip(faults) {
                    errors[twin.asked].push(fault);
                }
                kit.models.extend(model);
            }
        }
        companions::add_stray_textures(&mut kit.models, &images);
        for clips in companions::hand_out_clips(&mut kit.models) {
            good_models[clips.asked] -= 1;
            errors[clips.asked].push(ImportError::OnlyClips { file: clips.file });
        }
        for (errors, good_models) in errors.into_iter().zip(good_models) {
            let messages: Vec<_> = errors.iter().map(|error| kit.in_users_terms(error.to_string())).collect();
            if good_models > 0 { &mut kit.skipped } else { &mut kit.failures }.extend(messages);
        }
        Ok(kit)
    }

    /// A message that names a file of a zip by that zip.
    pub fn in_users_terms(&self, message: String) -> String {
        match &self.staging {
            Some(staging) => staging.in_users_terms(message),
            None => message,
        }
    }

    /// Reads the best file of each model that can be read, and gives the errors of the better ones.
    fn read_batch(
        &self,
        root: &Path,
        batch: &[Vec<Found>],
        readers: &mut HashMap<PathBuf, Arc<Assets>>,
        stage: &Stage,
    ) -> Vec<(Option<KitModel>, Vec<ImportError>)> {
        // The models of one folder share a reader, which lists that folder once.
        let mut prepare = |found: &Found| -> Result<_, ImportError> {
            let file = real_path(&found.file)?;
            let is_in_project =
                file.starts_with(root) && !self.staging.as_ref().is_some_and(|staging| staging.holds(&file));
            let folder = if is_in_project { root } else { file.parent().unwrap_or(&file) };
            let reader =
                readers.entry(folder.to_owned()).or_insert_with(|| Arc::new(Assets::for_inspecting(folder.to_owned())));
            Ok(Located { reader: reader.clone(), file, is_in_project })
        };
        let prepared: Vec<Vec<_>> = batch.iter().map(|twins| twins.iter().map(&mut prepare).collect()).collect();
        let used: Vec<_> = prepared.iter().flatten().flatten().map(|located| located.reader.clone()).collect();
        let read_best = |(twins, prepared): (&Vec<Found>, Vec<Result<Located, ImportError>>)| {
            let mut faults = Vec::new();
            for (found, prepared) in twins.iter().zip(prepared).take_while(|_| stage.advance(0).is_ok()) {
                match prepared.and_then(|located| KitModel::read(found, located)) {
                    Ok(model) => return (Some(model), faults),
                    Err(fault) => faults.push(fault),
                }
            }
            (None, faults)
        };
        // A cancellation is noticed by the caller.
        let outcomes = batch.par_iter().zip(prepared).map(read_best).inspect(|_| _ = stage.advance(1)).collect();
        for reader in used {
            reader.release_unused();
        }
        outcomes
    }
}
