//! The entries of the palette: each is a type or a prefab.

use std::cell::OnceCell;
use std::sync::Arc;

use editor_edit::commands::Landing;
use editor_edit::palette;
use editor_edit::prefabs::{Prefab, PrefabError};
use editor_session::document::Document;
use editor_session::tools::{Placeable, Placement, ToolOptions};
use engine_assets::LoadMode;
use engine_level::scene::{Batch, Shape};
use engine_map::Declaration;
use glam::{DAffine3, DVec3};

pub enum Kind {
    Type(Declaration),
    Prefab(Prefab),
}

pub struct Item {
    pub kind: Kind,
    /// What its thumbnail shows, once it has been in view.
    batch: OnceCell<Arc<Batch>>,
}

/// A heading, and what stands under it.
pub type Category = (String, Vec<Item>);

/// The types by category, and then the prefabs.
pub fn list(document: &Document) -> Vec<Category> {
    let item = |kind| Item { kind, batch: OnceCell::new() };
    let mut categories = Vec::new();
    for (heading, types) in palette::categories(document.level(), document.current_zone().map(|zone| zone.id())) {
        categories.push((heading, types.into_iter().map(Kind::Type).map(item).collect()));
    }
    let prefabs: Vec<_> = document.prefabs().iter().cloned().map(Kind::Prefab).map(item).collect();
    if !prefabs.is_empty() {
        categories.push(("Prefabs".to_owned(), prefabs));
    }
    categories
}

impl Item {
    pub fn name(&self) -> &str {
        match &self.kind {
            Kind::Type(model) => model.name.as_str(),
            Kind::Prefab(prefab) => prefab.name.as_str(),
        }
    }

    pub fn placeable(&self) -> Result<Placeable, PrefabError> {
        match &self.kind {
            Kind::Type(model) => Ok(Placeable::Type(model.clone())),
            Kind::Prefab(prefab) => {
                prefab.content.clone().map(|content| Placeable::Prefab(prefab.name.clone(), content))
            }
        }
    }

    /// What the item's thumbnail shows.
    pub fn batch(&self, document: &Document) -> &Arc<Batch> {
        let alone = |shape| Arc::new(Batch::single(shape, DAffine3::IDENTITY));
        self.batch.get_or_init(|| match &self.kind {
            Kind::Type(model) => alone(Shape::of(document.level(), model, LoadMode::Background)),
            Kind::Prefab(_) => self.ghost_batch(document).unwrap_or_else(|| alone(Shape::missing())),
        })
    }

    /// The item as it would look if it were placed at the current zone's centre.
    fn ghost_batch(&self, document: &Document) -> Option<Arc<Batch>> {
        let placeable = self.placeable().ok()?;
        let landing = Landing { pos: DVec3::ZERO, follows_ground: false, yaw: 0.0, scale: 1.0 };
        let placement = Placement { zone: document.current_zone()?.id(), landing, support: None };
        Some(placeable.ghost(document.level(), &ToolOptions::default(), &[placement])?.batch)
    }
}
