//! Reading the files that `diff` and `merge` are given. Git gives them names that say nothing, so content decides.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use engine_assets::Raster;
use engine_base::encoding::Codec;
use engine_base::{file_signature, lfs, lines};
use engine_level::prelude::*;
use engine_level::store;
use engine_map::Map;
use engine_map::project::Project;
use rayon::prelude::*;

const LARGEST_PROJECT: usize = 1 << 22;

pub enum Files {
    Maps(Vec<Map>),
    /// `None` for an empty file, which is how Git says that there was none.
    Images(Vec<Option<Raster>>),
    Projects(Vec<Vec<u8>>),
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = store::read_file(path)??;
    ensure!(!lfs::is_pointer(&bytes), lfs::NOT_FETCHED);
    Ok(bytes)
}

fn is_image(bytes: &[u8]) -> bool {
    // A TGA has no signature, but text never starts with these bytes.
    file_signature::kind_by_signature(bytes).is_some_and(|kind| kind.contains("image"))
        || matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..])
}

/// A `project.toml` has keys, or at least no zones.
fn is_project(bytes: &[u8]) -> bool {
    bytes.len() < LARGEST_PROJECT && {
        let text = lines::with_breaks(&Codec::decode(bytes.to_vec(), None).1, "\n");
        text.parse::<toml_edit::DocumentMut>().is_ok_and(|_| !text.trim().is_empty())
    }
}

/// `near` is a file of the project whose code page counts, unless `root` names that.
pub fn read_all(paths: &[&PathBuf], near: &Path, root: Option<&Path>) -> Result<Files> {
    let failed = |path: &Path| format!("cannot open {}", path.display());
    let near = std::path::absolute(near).with_context(|| failed(near))?;
    let folder = root.map(Path::to_owned).or_else(|| store::project_folder(near.parent()?));
    let code_page = folder.and_then(|folder| Project::load(&folder).code_page);
    let read = |path: &&PathBuf| read(path).with_context(|| failed(path));
    let first = read(&paths[0])?;
    if first.len() >= LARGEST_PROJECT && !is_image(&first) {
        let first = Map::read_in(first, code_page, None).with_context(|| failed(paths[0]))?;
        let later = |path: &&PathBuf| {
            // A pipe can only be read once.
            let variant = path.is_file().then(|| first.read_variant(File::open(path)?, code_page)).transpose();
            let whole = || Map::read_in(read(path)?, code_page, Some(&first)).with_context(|| failed(path));
            variant.with_context(|| failed(path))?.flatten().map_or_else(whole, Ok)
        };
        let later: Vec<_> = paths[1..].par_iter().map(later).collect();
        return [Ok(first.clone())].into_iter().chain(later).collect::<Result<_>>().map(Files::Maps);
    }
    let mut files = [Ok(first)].into_iter().chain(paths[1..].iter().map(read)).collect::<Result<Vec<_>>>()?;
    if let Some(image) = files.iter().position(|bytes| is_image(bytes)) {
        if let Some(other) = files.iter().position(|bytes| !bytes.is_empty() && !is_image(bytes)) {
            bail!("{} is an image, and {} is not", paths[image].display(), paths[other].display());
        }
        let decode = |(bytes, path): (&Vec<u8>, &&PathBuf)| {
            (!bytes.is_empty())
                .then(|| Raster::decode(bytes))
                .transpose()
                .map_err(|cause| anyhow!(cause).context(failed(path)))
        };
        return files.iter().zip(paths).map(decode).collect::<Result<_>>().map(Files::Images);
    }
    let are_projects = files.iter().any(|bytes| is_project(bytes));
    let texts = are_projects.then(|| files.clone());
    let mut maps = Vec::from_iter(files.drain(..1).map(|bytes| Map::read_in(bytes, code_page, None)));
    let first = maps.first().and_then(|first| first.as_ref().ok()).cloned();
    maps.par_extend(files.into_par_iter().map(|bytes| Map::read_in(bytes, code_page, first.as_ref())));
    match (texts, maps.iter().position(|map| map.as_ref().is_ok_and(|map| !map.zones().is_empty()))) {
        (Some(_), Some(map)) => bail!("{} is a map, and cannot be compared with a project.toml", paths[map].display()),
        (Some(texts), None) => Ok(Files::Projects(texts)),
        _ => maps
            .into_iter()
            .zip(paths)
            .map(|(map, path)| map.with_context(|| failed(path)))
            .collect::<Result<_>>()
            .map(Files::Maps),
    }
}
