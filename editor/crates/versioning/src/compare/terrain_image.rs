//! A zone's terrain images in one version, with the properties that give their pixels a meaning.

use std::collections::BTreeSet;
use std::sync::Arc;

use engine_assets::Raster;
use engine_base::path_spelling::{folded_path, same_path};
use engine_level::prelude::*;
use engine_level::terrain::{DEFAULT_SIZE, Ground};
use engine_map::{ImageRole, Map, Zone};
use glam::DVec2;

use super::values::{hash, quantized};
use super::{Unreadable, Version};

/// What a version knows of an image's pixels.
#[derive(Clone, Default)]
pub enum Content {
    Known(Arc<Raster>),
    Unreadable(Unreadable),
    #[default]
    NotLoaded,
}

/// Why the pixels of an image are not known.
#[derive(Debug, thiserror::Error)]
pub enum UnknownPixels<'a> {
    #[error("{path} cannot be read: {cause}")]
    Unreadable { path: &'a str, cause: &'a str },
    #[error("{path} is not at hand in every version")]
    NotLoaded { path: &'a str },
}

/// The role of each image that some version of a zone has. The heights are first, even if no version has them.
pub fn roles_of<'a>(zones: impl IntoIterator<Item = &'a Zone>) -> BTreeSet<ImageRole> {
    let images = zones.into_iter().filter_map(Zone::terrain).flat_map(|terrain| terrain.images_by_role());
    images.map(|(role, _)| role).chain([ImageRole::Heights]).collect()
}

/// Whether a zone's gaining or losing an image is a difference of its own. A LimTex and a GroundTex come with other
/// properties of the terrain, and so are part of its difference.
pub fn stands_alone(role: &ImageRole) -> bool {
    !matches!(role, ImageRole::Heights | ImageRole::Paint)
}

/// One image of one zone. The default stands for a zone that has no such image.
#[derive(Clone, Default)]
pub struct TerrainImage {
    pub path: Option<String>,
    pub stamp: Option<String>,
    /// `HeightRange`, if it is written. Only the heights have one.
    pub range: Option<[f64; 2]>,
    pub content: Content,
}

impl TerrainImage {
    pub fn of(version: &Version, zone: &Zone, role: &ImageRole) -> Self {
        let (Some(terrain), Some(object)) = (zone.terrain(), zone.terrain_object()) else { return Self::default() };
        let range = if *role == ImageRole::Heights { terrain.height_range } else { None };
        let Some(path) = terrain.image(role) else { return Self { range, ..Self::default() } };
        let content = match (version.images.get(path), version.unreadable_image(path)) {
            (Some(image), _) => Content::Known(image.clone()),
            (None, Some(unreadable)) => Content::Unreadable(unreadable.clone()),
            (None, None) => Content::NotLoaded,
        };
        let stamp = object.property(&role.stamp_property()).map(|values| values.concat());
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
    pub fn why_unknown(&self) -> Option<UnknownPixels<'_>> {
        let path = self.path.as_ref()?;
        match &self.content {
            Content::Known(_) => None,
            Content::Unreadable(unreadable) => Some(UnknownPixels::Unreadable { path, cause: &unreadable.cause }),
            Content::NotLoaded => Some(UnknownPixels::NotLoaded { path }),
        }
    }

    pub fn has_same_path(&self, other: &Self) -> bool {
        match (&self.path, &other.path) {
            (Some(own), Some(other)) => same_path(own, other),
            (own, other) => own == other,
        }
    }

    /// Compares the pixels where both are known, and otherwise the path and the stamp.
    pub fn has_same_pixels(&self, other: &Self) -> bool {
        let has_same_label = || self.has_same_path(other) && self.stamp == other.stamp;
        match (&self.content, &other.content) {
            (Content::Known(own), Content::Known(other)) => own == other,
            (Content::Unreadable(own), Content::Unreadable(other)) => own.content == other.content && has_same_label(),
            (Content::Unreadable(_), Content::Known(_)) | (Content::Known(_), Content::Unreadable(_)) => false,
            (Content::NotLoaded, _) | (_, Content::NotLoaded) => has_same_label(),
        }
    }

    /// Whether the two have the same pixels and the same range.
    pub fn gives_same_ground(&self, other: &Self) -> bool {
        self.range == other.range && self.has_same_pixels(other)
    }
}

/// What stretches a zone's images over the world: its `Size`, or its terrain's model.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Extent {
    pub size: Option<DVec2>,
    /// A hash of the terrain's model and of how it is turned and scaled, if it has one.
    pub model: Option<u64>,
}

impl Extent {
    pub fn of(map: &Map, zone: &Zone) -> Self {
        let Some(terrain) = zone.terrain() else { return Self::default() };
        let pose = [terrain.transform.rotate, terrain.transform.scale].map(quantized);
        let model = map.declaration(zone.id(), &terrain.type_name).map(|model| hash(&(folded_path(&model.path), pose)));
        Self { size: terrain.size, model }
    }

    /// The ground that an image of heights gives. `None` if the terrain has a model, or the pixels are not known.
    pub fn ground(self, heights: &TerrainImage) -> Option<Ground> {
        if self.model.is_some() || heights.is_unknown() {
            return None;
        }
        let mut ground = Ground::new(None, None, heights.pixels().cloned(), self.size.unwrap_or(DEFAULT_SIZE));
        if let Some(range) = heights.range {
            ground.height_range = range;
        }
        Some(ground)
    }
}
