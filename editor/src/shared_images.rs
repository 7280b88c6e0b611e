//! Keeps a save from changing the ground of other maps, such as the one that this map was saved from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use engine_core::assets::Raster;
use engine_core::assets::paths::Resolver;
use engine_core::images::Images;
use engine_core::map::Map;
use engine_core::real_path::RealPath;
use engine_core::syntax::name::same_path;
use engine_core::{Level, store};

use crate::edit::{Command, LandEdit, free_image_path};

/// How many folders below the root other maps are looked for.
const DEEPEST: usize = 4;

/// A save that is about to happen.
pub struct Saving<'a> {
    pub path: &'a Path,
    pub root: &'a Path,
    /// The file that the map came from, which may have any extension.
    pub origin: Option<&'a Path>,
    /// The images that need no writing.
    pub saved: &'a Images,
}

impl Saving<'_> {
    /// The edit that gives the map its own copy of each edited image that another map uses, and what to say of it.
    pub fn own_copies(&self, level: &Level) -> Option<(Command, String)> {
        let used = |written: &str| level.map.terrain_images().any(|it| same_path(it, written));
        let overwritten = |(written, image): (&str, &std::sync::Arc<Raster>)| {
            let file = store::place_for(self.root, written).ok().filter(|_| used(written))?;
            let is_same = Raster::decode(&std::fs::read(&file).ok()?).is_ok_and(|old| old == **image);
            (!is_same).then_some((written.to_owned(), file.real_path().ok()?, image.extension()))
        };
        let mut at_risk: Vec<_> = level.images.changed_from(self.saved).filter_map(overwritten).collect();
        let others: Vec<_> = self
            .other_maps()
            .into_iter()
            .take_while(|_| !at_risk.is_empty())
            .map(|map| (self.images_of(level, &map), map))
            .collect();
        let user = |file: &PathBuf| others.iter().find(|(images, _)| images.contains(file)).map(|(_, map)| map);
        at_risk.retain(|(_, file, _)| user(file).is_some());
        let other = user(&at_risk.first()?.1)?.file_name()?.display().to_string();
        let copy = |(written, file, extension): (String, PathBuf, &str)| {
            let stem = format!("{}-{}", self.path.file_stem()?.display(), file.file_stem()?.display());
            let mut paths = (1..100).map(|number| {
                free_image_path(level, &if number == 1 { stem.clone() } else { format!("{stem}-{number}") }, extension)
            });
            Some((written, paths.find(|path| store::place_for(self.root, path).is_ok_and(|file| !file.exists()))?))
        };
        let copies: Vec<_> = at_risk.into_iter().filter_map(copy).collect();
        let remark =
            format!("{other} uses the same ground, so the edits went to new images, such as {}", copies.first()?.1);
        Some((Command::Land(LandEdit::CopyImages(copies)), remark))
    }

    fn other_maps(&self) -> BTreeSet<PathBuf> {
        let maps = maps_under(self.root).into_iter().chain(self.origin.map(Path::to_owned));
        let own = self.path.real_path().ok();
        maps.filter_map(|map| map.real_path().ok()).filter(|map| Some(map) != own.as_ref()).collect()
    }

    /// A file that is no map has none.
    fn images_of(&self, level: &Level, map: &Path) -> BTreeSet<PathBuf> {
        let (map, resolver) = (
            std::fs::read(map).ok().and_then(|bytes| Map::read_in(bytes, level.project.code_page, None).ok()),
            Resolver::default(),
        );
        let written = map
            .iter()
            .flat_map(|map| map.zones())
            .filter_map(|zone| zone.terrain())
            .flat_map(|terrain| terrain.images());
        written.filter_map(|path| resolver.find(self.root, path).ok()?.real_path().ok()).collect()
    }
}

/// The maps of a project, without those of projects inside it.
pub fn maps_under(root: &Path) -> Vec<PathBuf> {
    let (mut maps, mut folders) = (Vec::new(), vec![(root.to_owned(), 0)]);
    while let Some((folder, depth)) = folders.pop() {
        // What cannot be listed cannot be opened either.
        for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
            let is_hidden = path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".");
            if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("map")) {
                maps.push(path);
            } else if depth < DEEPEST
                && !is_hidden
                && path.is_dir()
                && !path.join(engine_core::project::FILE_NAME).exists()
            {
                folders.push((path, depth + 1));
            }
        }
    }
    maps
}
