//! The entries of the palette: each is a type or a prefab.

use std::cell::OnceCell;
use std::sync::Arc;

use editor_edit::commands::Landing;
use editor_edit::palette;
use editor_edit::prefabs::{Prefab, PrefabError};
use editor_session::document::Document;
use editor_session::tools::{Placeable, Placement, ToolOptions};
use engine_level::scene::{Batch, Shape};
use engine_map::Declaration;
use glam::{DAffine3, DVec3};

use crate::features::wiring::Symbol;
use crate::portraits::Subject;

pub const GAMEPLAY_FOLDER: &str = "Gameplay";

pub enum Kind {
    Type(Declaration),
    /// A type that needs no model, such as `light` or `trigger`.
    BuiltIn(Declaration),
    Prefab(Prefab),
}

pub struct Item {
    pub kind: Kind,
    /// Its folder, with a slash before each folder inside another.
    pub folder: String,
    pub tags: Vec<String>,
    /// What a prefab's thumbnail shows, once it has been in view.
    batch: OnceCell<Arc<Batch>>,
}

/// The types by category, and then the prefabs.
pub fn list(document: &Document) -> Vec<Item> {
    let level = document.level();
    let item = |kind, folder: &str, tags| Item { kind, folder: folder.to_owned(), tags, batch: OnceCell::new() };
    let mut items = Vec::new();
    for (heading, types) in palette::categories(level, document.current_zone().map(|zone| zone.id())) {
        for model in types {
            let tags = level.project.object_type(&model.name).map(|listed| listed.tags.clone());
            items.push(item(Kind::Type(model), &heading, tags.unwrap_or_default()));
        }
    }
    let built_in = |model: Declaration, folder| {
        let tags = Symbol::of(&model.name).tags.split(' ').map(str::to_owned).collect();
        item(Kind::BuiltIn(model), folder, tags)
    };
    items.extend(palette::lamp(level).map(|lamp| built_in(lamp, "Built in")));
    items.extend(palette::gameplay(level).map(|model| built_in(model, GAMEPLAY_FOLDER)));
    items.extend(document.prefabs().iter().map(|prefab| item(Kind::Prefab(prefab.clone()), "Prefabs", Vec::new())));
    items
}

/// What the thumbnail of a type shows.
pub fn subject(document: &Document, model: &Declaration) -> Subject {
    let level = document.level();
    Subject::of_type(level.assets.root(), model, level.project.object_type(&model.name))
}

impl Item {
    pub fn name(&self) -> &str {
        match &self.kind {
            Kind::Type(model) | Kind::BuiltIn(model) => model.name.as_str(),
            Kind::Prefab(prefab) => prefab.name.as_str(),
        }
    }

    /// The tags that the project gave it. Those of a built-in type only help a search.
    pub fn own_tags(&self) -> &[String] {
        match self.kind {
            Kind::Type(_) | Kind::Prefab(_) => &self.tags,
            Kind::BuiltIn(_) => &[],
        }
    }

    pub fn placeable(&self) -> Result<Placeable, PrefabError> {
        match &self.kind {
            Kind::Type(model) | Kind::BuiltIn(model) => Ok(Placeable::Type(model.clone())),
            Kind::Prefab(prefab) => {
                prefab.content.clone().map(|content| Placeable::Prefab(prefab.name.clone(), content))
            }
        }
    }

    /// What the thumbnail of a prefab shows.
    pub fn batch(&self, document: &Document) -> &Arc<Batch> {
        let missing = || Arc::new(Batch::single(Shape::missing(), DAffine3::IDENTITY));
        self.batch.get_or_init(|| self.ghost_batch(document).unwrap_or_else(missing))
    }

    /// The item as it would look if it were placed at the current zone's centre.
    fn ghost_batch(&self, document: &Document) -> Option<Arc<Batch>> {
        let placeable = self.placeable().ok()?;
        let landing = Landing { pos: DVec3::ZERO, follows_ground: false, yaw: 0.0, scale: 1.0 };
        let placement = Placement { zone: document.current_zone()?.id(), landing, support: None };
        Some(placeable.ghost(document.level(), &ToolOptions::default(), &[placement])?.batch)
    }
}
