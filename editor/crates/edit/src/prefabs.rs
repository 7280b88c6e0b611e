//! The prefabs that a level offers: linked ones, and those that are only some loose objects as map text.

use std::sync::Arc;

use engine_base::encoding::Codec;
use engine_level::Level;
use engine_level::prefabs::{PrefabFile, written_path};
use engine_map::Name;

use crate::commands::prefab_links::{Template, TemplateError, Templates};
use crate::commands::{Fragment, FragmentError};

/// A prefab as read from its file.
#[derive(Clone, Debug)]
pub struct Prefab {
    pub name: Name,
    pub content: Result<Content, PrefabError>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Linked(Arc<Template>),
    /// Placing it pastes its objects, which keep no link to it.
    Loose(Arc<Fragment>),
}

/// Why a prefab cannot be placed.
#[derive(Clone, Debug, thiserror::Error)]
pub enum PrefabError {
    #[error(transparent)]
    Template(TemplateError),
    #[error("{}: {cause}", written_path(name.as_str()))]
    BadText { name: Name, cause: FragmentError },
}

impl Content {
    pub fn object_count(&self) -> usize {
        match self {
            Self::Linked(template) => template.pieces.len(),
            Self::Loose(fragment) => fragment.objects().len(),
        }
    }
}

/// Every prefab of a level, sorted by name.
pub fn all(level: &Level) -> Vec<Prefab> {
    let templates = Templates::of(level);
    level.prefabs.all().map(|(name, _)| Prefab { name: name.clone(), content: read(level, &templates, name) }).collect()
}

/// Reads the prefab that has a name, in any letter case.
pub fn named(level: &Level, name: &Name) -> Result<Content, PrefabError> {
    read(level, &Templates::of(level), name)
}

fn read(level: &Level, templates: &Templates, name: &Name) -> Result<Content, PrefabError> {
    match (templates.get(name), level.prefabs.file(name).and_then(PrefabFile::bytes)) {
        (Ok(template), _) => Ok(Content::Linked(template)),
        (Err(TemplateError::NotLinked(name)), Some(bytes)) => {
            // A prefab may be cut by hand out of a stored map, so it can have any of a map's encodings.
            let (_, text) = Codec::decode(bytes.to_vec(), None);
            let fragment = Fragment::parse(&text).map_err(|cause| PrefabError::BadText { name, cause })?;
            Ok(Content::Loose(Arc::new(fragment)))
        }
        (Err(error), _) => Err(PrefabError::Template(error)),
    }
}
