//! A zone's ground in one version: its two images, and what the terrain says about them.

use std::sync::Arc;

use editor_edit::commands::ImageRole;
use engine_assets::Raster;
use engine_base::path_spelling::{plain_path, same_path};
use engine_level::terrain::{DEFAULT_SIZE, Ground};
use engine_map::{Map, Zone};
use glam::DVec2;

use super::listing::bits;
use super::{Unreadable, Version, hash};

/// What a version knows of an image's pixels.
#[derive(Clone, Default)]
pub enum Content {
    Known(Arc<Raster>),
    Unreadable(Unreadable),
    #[default]
    NotLoaded,
}

/// One image of one zone. The default is that of a zone which has no such image.
#[derive(Clone, Default)]
pub struct Layer {
    pub path: Option<String>,
    pub stamp: Option<String>,
    /// `HeightRange`, if it is written. Paint has none.
    pub range: Option<[f64; 2]>,
    pub content: Content,
}

impl Layer {
    pub fn of(version: &Version, zone: &Zone, role: ImageRole) -> Self {
        let Some((terrain, object)) = zone.terrain().zip(zone.terrain_object()) else { return Self::default() };
        let range = terrain.height_range.filter(|_| role == ImageRole::Heights);
        let Some(path) = role.path(terrain) else { return Self { range, ..Self::default() } };
        let content = match (version.images.get(path), version.unreadable_image(path)) {
            (Some(image), _) => Content::Known(image.clone()),
            (None, Some(unreadable)) => Content::Unreadable(unreadable.clone()),
            (None, None) => Content::NotLoaded,
        };
        let stamp = object.property(role.stamp_property()).map(|values| values.concat());
        Self { path: Some(path.to_owned()), stamp, range, content }
    }

    pub fn pixels(&self) -> Option<&Arc<Raster>> {
        match &self.content {
            Content::Known(image) => Some(image),
            Content::Unreadable(_) | Content::NotLoaded => None,
        }
    }

    /// Whether there is an image, and its pixels are not known.
    pub fn is_unknown(&self) -> bool {
        self.path.is_some() && self.pixels().is_none()
    }

    /// Why the pixels are not known, if they are not.
    pub fn why_unknown(&self) -> Option<String> {
        let path = self.path.as_ref()?;
        match &self.content {
            Content::Known(_) => None,
            Content::Unreadable(unreadable) => Some(format!("{path} cannot be read: {}", unreadable.cause)),
            Content::NotLoaded => Some(format!("{path} is not at hand in every version")),
        }
    }

    pub fn has_same_path(&self, other: &Self) -> bool {
        match (&self.path, &other.path) {
            (Some(own), Some(other)) => same_path(own, other),
            (own, other) => own == other,
        }
    }

    /// By the pixels where both are known, and otherwise by the path and the stamp.
    pub fn has_same_pixels(&self, other: &Self) -> bool {
        let has_same_label = || self.has_same_path(other) && self.stamp == other.stamp;
        match (&self.content, &other.content) {
            (Content::Known(own), Content::Known(other)) => own == other,
            (Content::Unreadable(own), Content::Unreadable(other)) => own.content == other.content && has_same_label(),
            (Content::Unreadable(_), Content::Known(_)) | (Content::Known(_), Content::Unreadable(_)) => false,
            (Content::NotLoaded, _) | (_, Content::NotLoaded) => has_same_label(),
        }
    }

    /// Whether the two give the same ground.
    pub fn means_the_same(&self, other: &Self) -> bool {
        self.range == other.range && self.has_same_pixels(other)
    }
}

/// What stretches a zone's images over the world.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Extent {
    pub size: Option<DVec2>,
    /// A hash of the terrain's model and of how it is turned and scaled, if it has one.
    pub model: Option<u64>,
}

impl Extent {
    pub fn of(map: &Map, zone: &Zone) -> Self {
        let Some(terrain) = zone.terrain() else { return Self::default() };
        let pose = [terrain.transform.rotate, terrain.transform.scale].map(bits);
        let model = map.declaration(zone.id(), &terrain.type_name).map(|model| hash(&(plain_path(&model.path), pose)));
        Self { size: terrain.size, model }
    }

    /// The ground that a layer of heights gives. `None` if the terrain has a model, or the pixels are not known.
    pub fn ground(self, heights: &Layer) -> Option<Ground> {
        if self.model.is_some() || heights.is_unknown() {
            return None;
        }
        let mut ground = Ground::new(None, None, heights.pixels().cloned(), self.size.unwrap_or(DEFAULT_SIZE));
        ground.height_range = heights.range.unwrap_or(ground.height_range);
        Some(ground)
    }
}
