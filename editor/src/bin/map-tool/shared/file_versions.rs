//! Reads the files that `diff` and `merge` are given. Git gives them names that say nothing, so content decides.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs::Encoding;
use engine_assets::Raster;
use engine_base::encoding::Codec;
use engine_base::{file_signature, lfs, lines};
use engine_level::prelude::*;
use engine_level::store;
use engine_map::project::Project;
use engine_map::{Map, ReadError};
use rayon::prelude::*;

/// A file of this many bytes is never taken for a `project.toml`.
const LARGEST_PROJECT: usize = 1 << 22;

/// `N` versions of one file.
pub enum FileVersions<const N: usize> {
    Maps([Map; N]),
    /// `None` is an empty file, which is how Git says that there was none.
    Images([Option<Raster>; N]),
    Projects([Vec<u8>; N]),
}

impl<const N: usize> FileVersions<N> {
    /// `near` is a file of the project whose code page counts, unless `root` names that project.
    pub fn read(paths: [&PathBuf; N], near: &Path, root: Option<&Path>) -> Result<Self> {
        let near = std::path::absolute(near).with_context(|| cannot_open(near))?;
        let project_folder = root.map(Path::to_owned).or_else(|| store::project_folder(near.parent()?));
        let code_page = project_folder.and_then(|folder| Project::load(&folder).code_page);
        let first = read_file(paths[0])?;
        if first.len() >= LARGEST_PROJECT && !is_image(&first) {
            return Ok(Self::Maps(one_for_each_path(read_large_maps(first, &paths, code_page)?)));
        }
        let mut files = vec![first];
        for path in &paths[1..] {
            files.push(read_file(path)?);
        }
        if let Some(image) = files.iter().position(|bytes| is_image(bytes)) {
            if let Some(other) = files.iter().position(|bytes| !bytes.is_empty() && !is_image(bytes)) {
                bail!("{} is an image, and {} is not", paths[image].display(), paths[other].display());
            }
            let images = files.iter().zip(paths).map(|(bytes, path)| decode_image(bytes, path));
            return Ok(Self::Images(one_for_each_path(images.collect::<Result<_>>()?)));
        }
        if files.iter().any(|bytes| is_project(bytes)) {
            let has_zones = |map: &Result<Map, ReadError>| map.as_ref().is_ok_and(|map| !map.zones().is_empty());
            if let Some(map) = parse_maps(files.clone(), code_page).iter().position(has_zones) {
                bail!("{} is a map, and cannot be compared with a project.toml", paths[map].display());
            }
            return Ok(Self::Projects(one_for_each_path(files)));
        }
        let maps = parse_maps(files, code_page)
            .into_iter()
            .zip(paths)
            .map(|(map, path)| map.with_context(|| cannot_open(path)));
        Ok(Self::Maps(one_for_each_path(maps.collect::<Result<_>>()?)))
    }
}

fn one_for_each_path<T, const N: usize>(versions: Vec<T>) -> [T; N] {
    versions.try_into().unwrap_or_else(|_| unreachable!("each path gives one version"))
}

fn cannot_open(path: &Path) -> String {
    format!("cannot open {}", path.display())
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let bytes = store::read_file(path)??;
        ensure!(!lfs::is_pointer(&bytes), lfs::NOT_FETCHED);
        Ok(bytes)
    };
    read().with_context(|| cannot_open(path))
}

fn is_image(bytes: &[u8]) -> bool {
    // A TGA has no signature, but text never starts with these bytes.
    file_signature::kind_by_signature(bytes).is_some_and(|kind| kind.contains("image"))
        || matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..])
}

/// Whether the bytes are TOML, and not just white space.
fn is_project(bytes: &[u8]) -> bool {
    if bytes.len() >= LARGEST_PROJECT {
        return false;
    }
    let (_, text) = Codec::decode(bytes.to_vec(), None);
    !text.trim().is_empty() && lines::with_breaks(&text, "\n").parse::<toml_edit::DocumentMut>().is_ok()
}

fn decode_image(bytes: &[u8], path: &Path) -> Result<Option<Raster>> {
    if bytes.is_empty() {
        return Ok(None);
    }
    let image = Raster::decode(bytes).map_err(|cause| anyhow!(cause).context(cannot_open(path)))?;
    Ok(Some(image))
}

/// Parses each file as a map. The later ones share the pages that they have in common with the first.
fn parse_maps(mut files: Vec<Vec<u8>>, code_page: Option<&'static Encoding>) -> Vec<Result<Map, ReadError>> {
    let first = Map::read_in(files.remove(0), code_page, None);
    let later: Vec<_> =
        files.into_par_iter().map(|bytes| Map::read_in(bytes, code_page, first.as_ref().ok())).collect();
    std::iter::once(first).chain(later).collect()
}

/// Reads the maps after the `first` in parts, so that the text which they share with it is never held twice.
fn read_large_maps(first: Vec<u8>, paths: &[&PathBuf], code_page: Option<&'static Encoding>) -> Result<Vec<Map>> {
    let first = Map::read_in(first, code_page, None).with_context(|| cannot_open(paths[0]))?;
    let read_later = |path: &Path| {
        // A pipe can only be read once, and reading in parts may have to start again.
        if path.is_file() {
            let variant = File::open(path).and_then(|file| first.read_variant(file, code_page));
            if let Some(map) = variant.with_context(|| cannot_open(path))? {
                return Ok(map);
            }
        }
        Map::read_in(read_file(path)?, code_page, Some(&first)).with_context(|| cannot_open(path))
    };
    let later: Vec<_> = paths[1..].par_iter().map(|path| read_later(path)).collect();
    std::iter::once(Ok(first)).chain(later).collect()
}
