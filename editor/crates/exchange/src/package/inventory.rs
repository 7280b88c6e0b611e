//! The files that a level uses, each under the name by which it will be found in the package.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use engine_assets::paths::Resolver;
use engine_assets::{AssetError, LoadMode, Raster};
use engine_base::file_name::check_file_name;
use engine_base::path_spelling::{folded_path, last_part, path_parts, same_path};
use engine_base::progress;
use engine_base::real_path::RealPath;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::material::Material;
use engine_level::used::{UsedPath, UsedPaths};
use engine_map::look::panoramas;
use engine_map::{Declaration, project};

use super::error::{BadFile, PackageError};
use super::player::System;
use super::stage::Stage;

enum Content {
    /// By its real path.
    File(PathBuf),
    /// A terrain image that has been edited, and maybe never saved.
    Image(Arc<Raster>),
}

pub struct Inventory<'a> {
    level: &'a Level,
    system: System,
    real_root: PathBuf,
    resolver: Resolver,
    /// Each file's name from the root and its content, by that name without its letter case.
    files: BTreeMap<String, (String, Content)>,
    bad_files: Vec<BadFile>,
}

impl<'a> Inventory<'a> {
    /// Fails with every file that is missing, unreadable or outside the root.
    pub fn of(level: &'a Level, system: System) -> Result<Self, PackageError> {
        let mut inventory = Self {
            level,
            system,
            real_root: level.assets.root().real_or_given(),
            resolver: Resolver::default(),
            files: BTreeMap::new(),
            bad_files: Vec::new(),
        };
        for (subject, cause) in unreadable_files(level)? {
            inventory.refuse(BadFile::Unreadable { subject, cause });
        }
        for UsedPath { written, is_model } in UsedPaths::of(level).paths {
            inventory.add(&written, is_model);
        }
        if inventory.bad_files.is_empty() { Ok(inventory) } else { Err(PackageError::BadFiles(inventory.bad_files)) }
    }

    pub fn copy_to(&self, stage: &mut Stage, folder: &str) -> Result<(), PackageError> {
        let progress = progress::Stage::begin("Copying the files", self.files.len());
        for (name, content) in self.files.values() {
            let name = format!("{folder}/{name}");
            match content {
                Content::File(file) => stage.add_copy(&name, file)?,
                Content::Image(image) => {
                    let bytes = image.encode().map_err(io::Error::other);
                    stage.add_bytes(&name, &bytes.map_err(PackageError::cannot_write(Path::new(&name)))?)?;
                }
            }
            progress.advance(1)?;
        }
        Ok(())
    }

    fn add(&mut self, written: &str, is_model: bool) {
        let root = self.level.assets.root();
        let found = self.resolver.find(root, written).ok();
        if let Some(image) = self.level.images.get(written) {
            let place = found.unwrap_or_else(|| root.join(PathBuf::from_iter(path_parts(written))));
            match place.strip_prefix(root).ok().and_then(without_dots) {
                Some(name) => self.insert(&name, Content::Image(image.clone())),
                None => self.refuse(BadFile::OutsideRoot { written: written.to_owned(), file: place }),
            }
        } else if let Some(found) = found
            && let Some(name) = self.add_file(written, &found, found.strip_prefix(root).ok())
            && is_model
        {
            self.add_files_of_model(written, &found.real_or_given(), &name);
        }
    }

    /// A model looks for its files from where it really is. In a package, where there are no links, that is its `name`.
    fn add_files_of_model(&mut self, written: &str, real_file: &Path, name: &Path) {
        let real_folder = real_file.parent().unwrap_or(real_file);
        // A model whose names cannot be read cannot be loaded either, which has been reported.
        for reference in self.level.assets.references_of_model(written).unwrap_or_default() {
            let Some(found) = &reference.found else { continue };
            if self.is_replaced(written, &reference.spellings[0]) {
                continue;
            }
            let beside_model = found.strip_prefix(real_folder).ok().map(|rest| name.with_file_name("").join(rest));
            let place = beside_model.as_deref().or(found.strip_prefix(self.level.assets.root()).ok());
            self.add_file(&format!("{}, in {written},", reference.spellings[reference.found_as]), found, place);
        }
    }

    /// Whether all that show a model give it another image in place of one that it names. Only a type can.
    fn is_replaced(&self, model: &str, image: &str) -> bool {
        let project = &self.level.project;
        let is_its_key = |key: &String| same_path(key, image) || same_path(key, last_part(image));
        let replaces = |own: &Declaration| {
            project.object_type(&own.name).is_some_and(|listed| listed.model_settings.textures.keys().any(is_its_key))
        };
        let mut types = shown_types(self.level).filter(|own| same_path(&own.path, model)).peekable();
        let mut others = project.player_model.iter().chain(project.ground.models());
        types.peek().is_some() && types.all(replaces) && !others.any(|other| same_path(other, model))
    }

    /// Adds a file that was `found` at a `place` under the root, and gives its name.
    fn add_file(&mut self, written: &str, found: &Path, place: Option<&Path>) -> Option<PathBuf> {
        let file = found.real_or_given();
        let name = place.and_then(without_dots).filter(|_| file.starts_with(&self.real_root));
        match &name {
            Some(name) => self.insert(name, Content::File(file)),
            None => self.refuse(BadFile::OutsideRoot { written: written.to_owned(), file }),
        }
        name
    }

    fn insert(&mut self, name: &Path, content: Content) {
        let name = name.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        // The project's own file has comments and a command that must not leave, whatever names it.
        if same_path(last_part(&name), project::FILE_NAME) {
            return self.refuse(BadFile::OwnName(name));
        }
        if self.system == System::Windows
            && let Err(cause) = name.split('/').try_for_each(check_file_name)
        {
            return self.refuse(BadFile::Name { name, cause });
        }
        match (self.files.get(&folded_path(&name)), &content) {
            (Some((other, Content::File(known))), Content::File(file)) if known != file => {
                self.refuse(BadFile::SameName { one: other.clone(), other: name });
            }
            (Some(_), _) => {}
            (None, _) => drop(self.files.insert(folded_path(&name), (name, content))),
        }
    }

    fn refuse(&mut self, file: BadFile) {
        if !self.bad_files.contains(&file) {
            self.bad_files.push(file);
        }
    }
}

/// The declarations of a map, and that of the player's type.
fn shown_types(level: &Level) -> impl Iterator<Item = &Declaration> {
    let player = level.project.types.iter().filter(|listed| listed.is_player).map(|listed| &listed.declaration);
    level.map.locations().all().iter().flat_map(|location| location.declarations()).chain(player)
}

/// A relative path without `.` and `..`, or `None` if it leads above its start.
fn without_dots(relative: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in relative.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            Component::ParentDir | Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(plain)
}

/// Loads all that a level shows, and gives each failure with the words for what it belongs to.
fn unreadable_files(level: &Level) -> Result<Vec<(String, AssetError)>, PackageError> {
    let Level { map, project, assets, .. } = level;
    let mut failures = Vec::new();

    let declared: Vec<_> = shown_types(level).collect();
    let progress = progress::Stage::begin("Reading the models", declared.len());
    let mut note_model = |owner: String, model: Result<Arc<engine_assets::Model>, AssetError>| match model {
        Ok(model) => {
            failures.extend(
                model.warnings.iter().map(|error| (format!("{} of {owner}", error.part_of_model()), error.clone())),
            );
        }
        Err(error) => failures.push((format!("the model of {owner}"), error)),
    };
    for declaration in declared {
        note_model(format!("`{}`", declaration.name), level.model(declaration));
        progress.advance(1)?;
    }
    if let Some(path) = &project.player_model {
        note_model("the player".to_owned(), assets.model(path));
    }
    for cover in &project.ground.covers {
        if let Some(path) = &cover.model {
            note_model(format!("the ground cover `{}`", cover.name), assets.model(path));
        }
    }

    level.outline_images(map.terrain_images(), LoadMode::Wait);
    for zone in map.zones() {
        for (role, path) in zone.terrain().into_iter().flat_map(|terrain| terrain.images_by_role()) {
            if let Some(Err(error)) = level.lazy_image(path).known() {
                failures.push((format!("the {} of {}", role.property(), zone.title()), error));
            }
        }
    }
    for texture in &project.ground.textures {
        if let Some(Err(error)) = Material::own_surface(texture, assets, LoadMode::Wait) {
            failures.push((format!("the ground texture `{}`", texture.name), error));
        }
    }
    for path in panoramas(map) {
        if let Some(Err(error)) = assets.ask_panorama(&path, LoadMode::Wait) {
            failures.push(("the panorama".to_owned(), error));
        }
    }
    Ok(failures)
}
