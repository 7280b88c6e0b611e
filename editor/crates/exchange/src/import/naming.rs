//! What a model's place in a kit says: its name, its category, and which other files are the same model.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use engine_assets::conventions::{Marked, Role};
use engine_assets::formats;
use engine_base::content_hash::ContentHash;

use super::paths::{file_name, has_extension, is_model};
use super::search::Found;

/// The words of a folder's name that only say which format its files have.
const FORMAT_WORDS: &[&str] = &[
    "ascii",
    "binary",
    "draco",
    "embedded",
    "export",
    "exports",
    "fbx",
    "files",
    "format",
    "glb",
    "gltf",
    "godot",
    "obj",
    "unity",
    "unreal",
    "wavefront",
];
/// Folders that every kit has.
const COMMON_FOLDERS: &[&str] =
    &["addons", "asset", "assets", "mesh", "meshes", "model", "models", "source", "sourcefiles"];
/// What stores call a model, whatever it is of.
const COMMON_STEM: &str = "scene";

fn words(name: &str) -> impl Iterator<Item = String> {
    name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

fn names_a_format(folder: &str) -> bool {
    words(folder).all(|word| FORMAT_WORDS.contains(&&*word))
}

fn says_nothing(folder: &str) -> bool {
    words(folder).all(|word| FORMAT_WORDS.contains(&&*word) || COMMON_FOLDERS.contains(&&*word))
}

/// A folder's name without any words that say its format. `Files` alone says none, as it does in `OBJ files`.
fn without_format(folder: &str) -> String {
    let is_format = |word: &String| FORMAT_WORDS.contains(&word.as_str());
    let has_format = words(folder).any(|word| is_format(&word) && !["export", "exports", "files"].contains(&&*word));
    words(folder).filter(|word| !(has_format && is_format(word))).collect::<Vec<_>>().join("-")
}

/// A folder's name without what differs between two downloads of one kit: formats, a version, a browser's ` (1)`.
fn essence(folder: &str) -> String {
    let is_number =
        |text: &str| !text.is_empty() && text.chars().all(|letter| letter.is_ascii_digit() || letter == '.');
    let is_version = |part: &str| {
        (is_number(part) && part.contains('.'))
            || part.strip_prefix(['v', 'V']).is_some_and(is_number)
            || part.strip_prefix('(').and_then(|part| part.strip_suffix(')')).is_some_and(is_number)
    };
    let parts = folder.split([' ', '_', '-']).filter(|part| !is_version(part)).flat_map(words);
    parts.filter(|word| !FORMAT_WORDS.contains(&&**word)).collect::<Vec<_>>().join("-")
}

impl Found {
    /// The file's name without its extensions, of which `barrel.gltf.glb` has two.
    fn stem(&self) -> String {
        let mut name = file_name(&self.file);
        while is_model(Path::new(&name)) {
            name.truncate(name.rfind('.').unwrap_or(0));
        }
        name
    }

    /// The folders that it is in, from the outermost, without those that lead to the user's own.
    fn all_folders(&self) -> Vec<String> {
        let home = std::env::home_dir().unwrap_or_default();
        let above = self.above.strip_prefix(&home).unwrap_or(&self.above);
        let named = above.components().filter(|part| matches!(part, std::path::Component::Normal(_)));
        named.map(|part| part.as_os_str().to_string_lossy().into_owned()).chain(self.folders.iter().cloned()).collect()
    }

    /// Whether it is named after its folder, since its own name says nothing.
    pub fn takes_folders_name(&self) -> bool {
        self.stem().eq_ignore_ascii_case(COMMON_STEM)
    }

    /// The name that its type should have.
    pub fn name(&self) -> String {
        let own = file_name(&self.file);
        let folder = if self.takes_folders_name() {
            self.all_folders().into_iter().rfind(|folder| !says_nothing(folder))
        } else {
            None
        };
        let name = folder.as_deref().unwrap_or(&own);
        name.split('.').find(|part| !part.is_empty()).unwrap_or(name).to_owned()
    }

    /// The name of the kit that it came in, if it came in one.
    pub fn kit_name(&self) -> Option<String> {
        self.folders.first()?;
        self.category().split('/').next().map(str::to_owned)
    }

    /// Its folder in the palette: those of its own that say something, from the one that was dropped.
    pub fn category(&self) -> String {
        let mut folders: Vec<_> = self.folders.iter().filter(|folder| !says_nothing(folder)).cloned().collect();
        // A zip mostly holds one folder of its own name.
        folders.dedup_by_key(|folder| essence(folder));
        // A folder that is named after one model is no category.
        let is_models_own = |folder: &mut String| {
            self.takes_folders_name()
                || (folder.eq_ignore_ascii_case(&self.name())
                    && self.folders.iter().rev().take(2).any(|near| near.eq_ignore_ascii_case(folder)))
        };
        if folders.pop_if(is_models_own).is_some() && folders.is_empty() {
            return "Added".to_owned();
        }
        match self.folders.first() {
            _ if !folders.is_empty() => folders.join("/"),
            Some(dropped) if names_a_format(dropped) => {
                self.all_folders().into_iter().rfind(|folder| !says_nothing(folder)).unwrap_or_else(|| dropped.clone())
            }
            Some(dropped) => dropped.clone(),
            None => "Added".to_owned(),
        }
    }

    /// What it is known by when it is imported again: a hash of its folders, which may be private, and its name.
    /// Versions count only inside the kit, where `Walls 1.5` and `Walls 2.5` are two things.
    pub fn source(&self) -> String {
        let all = self.all_folders();
        let outer = all.len() - self.folders.len().saturating_sub(1);
        let mut folders = Vec::<String>::new();
        for (depth, folder) in all.iter().enumerate().filter(|(_, folder)| !says_nothing(folder)) {
            // A zip mostly holds one folder of its own name.
            if folders.last() != Some(&essence(folder)) {
                folders.push(if depth < outer { essence(folder) } else { without_format(folder) });
            }
        }
        folders.retain(|folder| !folder.is_empty());
        let place = ContentHash::of(folders.join("/").as_bytes()).0 as u32;
        let extension = self.file.extension().unwrap_or_default().to_string_lossy();
        format!("{place:08x}/{}.{extension}", self.stem()).to_lowercase()
    }

    /// What the files of one model in several formats share.
    fn twin_key(&self, stem: &str) -> String {
        let folders = self.all_folders().into_iter().map(|folder| without_format(&folder));
        folders.filter(|folder| !folder.is_empty()).chain([stem.to_lowercase()]).collect::<Vec<_>>().join("/")
    }
}

/// What a model's sources in several formats share.
pub fn without_extension(source: &str) -> &str {
    source.rsplit_once('.').map_or(source, |(rest, _)| rest)
}

/// What sorts `wall_2` before `wall_10`.
fn natural_key(name: &str) -> String {
    let letters: Vec<_> = name.to_lowercase().chars().collect();
    let runs = letters.chunk_by(|left, right| left.is_ascii_digit() && right.is_ascii_digit());
    let padded = |run: &[char]| {
        if run[0].is_ascii_digit() { format!("{:0>12}", String::from_iter(run)) } else { run[0].to_string() }
    };
    runs.map(padded).collect()
}

/// Sorts files into models, each with its files from the best format to the worst. A file that was asked for by name is
/// always a model of its own. One that is only a coarser level of another file's model is passed over.
pub fn twins(found: Vec<Found>) -> Vec<Vec<Found>> {
    let level_and_key = |file: &Found| {
        let Marked { role, base } = Marked::of(&file.stem());
        (if let Some(Role::Lod(level)) = role { level } else { 0 }, file.twin_key(&base))
    };
    let finest: HashSet<_> =
        found.iter().map(level_and_key).filter(|(level, _)| *level == 0).map(|(_, key)| key).collect();
    let mut models = Vec::<Vec<Found>>::new();
    let mut index_of_key = HashMap::new();
    for file in found {
        let (level, base_key) = level_and_key(&file);
        if file.folders.is_empty() {
            models.push(vec![file]);
        } else if level == 0 || !finest.contains(&base_key) {
            let index = *index_of_key.entry(file.twin_key(&file.stem())).or_insert(models.len());
            match models.get_mut(index) {
                Some(twins) => twins.push(file),
                None => models.push(vec![file]),
            }
        }
    }
    for twins in &mut models {
        twins.sort_by_key(|twin| formats::extensions().position(|known| has_extension(&twin.file, &[known])));
    }
    // The files were found format by format, and a kit may have only some of its models in each.
    models.sort_by_cached_key(|twins| (twins[0].asked, twins[0].category(), natural_key(&twins[0].name())));
    models
}
