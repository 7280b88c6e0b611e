//! Opens the canvases of a zone, and makes the images that it lacks.

use std::cell::OnceCell;

use engine_assets::Raster;
use engine_assets::lim_tex::with_limit;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::{Ground, UnknownGround, paint};
use engine_map::{ImageRole, Zone};
use glam::UVec2;
use image::{ColorType, ImageFormat};

use super::{Canvas, Layer, Overflow, UnderShapes, Uneditable};
use crate::commands::land::lattice::Lattice;
use crate::commands::new_ground::{HEADROOM, usual_cells};
use crate::commands::underlay::Underlay;
use crate::commands::zone_layout::PlacedZone;

const MOST_PAINT_CELLS: u32 = 1024;

impl Layer {
    /// The images of a zone that the edit works on, of which some may have to be made.
    fn roles(&self, level: &Level, zone: &Zone) -> Vec<ImageRole> {
        let wanted = match self {
            Self::Heights | Self::Limits => return vec![ImageRole::Heights],
            Self::Image(role) => return vec![role.clone()],
            Self::Paint(wanted) => wanted,
        };
        let present = level.paint_source(zone).images.into_iter().map(|image| image.role);
        let mut roles: Vec<_> = present.filter(ImageRole::is_paint).collect();
        let paints = |role: &ImageRole, texture: usize| textures_of(level, zone, role).contains(&Some(texture));
        for &texture in wanted {
            if !roles.iter().any(|role| paints(role, texture)) {
                let own_image = ImageRole::Texture(level.project.ground.textures[texture].name_in_property());
                roles.push(if paints(&ImageRole::Paint, texture) { ImageRole::Paint } else { own_image });
            }
        }
        if roles.is_empty() { vec![ImageRole::Paint] } else { roles }
    }
}

fn textures_of(level: &Level, zone: &Zone, role: &ImageRole) -> [Option<usize>; 4] {
    let settings = &level.project.ground;
    match (role, zone.terrain()) {
        (ImageRole::Paint, Some(terrain)) => settings.textures_of_channels(terrain),
        (ImageRole::Texture(name), _) => [settings.find_texture(name.as_str()), None, None, None],
        _ => [None; 4],
    }
}

impl Canvas {
    /// Opens the images of one layer of a zone as they are beneath the shapes, and makes those that the zone lacks.
    pub fn open_layer(level: &Level, placed: &PlacedZone, layer: &Layer) -> Result<Vec<Self>, Uneditable> {
        let mut canvases = Self::open_finished(level, placed, layer)?;
        for canvas in &mut canvases {
            if let Some(underlay) = canvas.read_underlay(level)? {
                canvas.base = underlay.lifted(&canvas.base);
                canvas.wanted = canvas.base.deepened();
                canvas.image = canvas.base.clone();
                canvas.under_shapes = UnderShapes::Lifted;
            }
        }
        Ok(canvases)
    }

    pub fn read_underlay(&self, level: &Level) -> Result<Option<Underlay>, Uneditable> {
        Underlay::of(level, &self.zone, &self.role, self.image.size())
            .map_err(|cause| Uneditable::Unknown { zone: self.zone.title(), cause })
    }

    /// Opens them as they are drawn, with all that shapes have done to them.
    pub fn open_finished(level: &Level, placed: &PlacedZone, layer: &Layer) -> Result<Vec<Self>, Uneditable> {
        let zone = &placed.zone;
        let unknown = |cause| Uneditable::Unknown { zone: zone.title(), cause };
        let ground = level.known_ground(zone).map_err(unknown)?;
        if ground.surface.is_some() && *layer != Layer::Limits {
            return Err(Uneditable::Modelled { zone: zone.title() });
        }
        let open = |role| Self::open(level, placed, ground.clone(), role).map_err(unknown);
        layer.roles(level, zone).into_iter().map(open).collect()
    }

    fn open(level: &Level, placed: &PlacedZone, ground: Ground, role: ImageRole) -> Result<Self, UnknownGround> {
        let PlacedZone { zone, footprint } = placed;
        let own = level.known_image(zone, &role)?;
        let mut source = None;
        if own.as_ref().is_some_and(|own| can_take_result(own, &role)) {
            source = zone.terrain().and_then(|terrain| terrain.image(&role)).map(str::to_owned);
        }
        let cells = ground.cells().filter(|cells| cells.min_element() > 1).unwrap_or(usual_cells(footprint));
        let mut range = ground.height_range;
        let image = match own {
            Some(own) if own.is_writable() && (own.has_alpha() || role != ImageRole::Paint) => Raster::clone(&own),
            Some(own) => own.converted(ImageFormat::Png, colour_of(&role)),
            None if role != ImageRole::Heights => {
                // Tint and cover have no sharp edges, and need no finer pixels than the heights.
                let fineness = if role.is_paint() || role == ImageRole::Holes { 2 } else { 1 };
                let cells = (cells.max(usual_cells(footprint)) * fineness).min(UVec2::splat(MOST_PAINT_CELLS));
                Raster::filled(cells + 1, colour_of(&role), paint::blank(&role))
            }
            None => {
                let has_room_to_sculpt = range[0] < 0.0 && 0.0 < range[1];
                if ground.surface.is_none() && !has_room_to_sculpt {
                    range = [-HEADROOM[0], HEADROOM[1]];
                }
                new_lim_tex(&ground, cells, range)
            }
        };
        let range = range.map(|height| height + zone.centre().y);
        let mut canvas = Self {
            zone: zone.clone(),
            ground,
            former_ground: None,
            lattice: Lattice { footprint: *footprint, cells: image.cells(), range },
            base: image.clone(),
            wanted: image.deepened(),
            image,
            overflow: Overflow::default(),
            is_remade: false,
            touched: None,
            textures: textures_of(level, zone, &role),
            role,
            under_shapes: UnderShapes::No,
            source,
            path: OnceCell::new(),
        };
        // An image that is one pixel wide has no cells to edit.
        if canvas.role == ImageRole::Heights && canvas.image.size().min_element() < 2 {
            canvas.remake(cells, range);
            canvas.is_remade = false;
        }
        Ok(canvas)
    }
}

/// Whether the file of an image can hold an edit. A GroundTex needs alpha, which only a PNG can be given.
fn can_take_result(image: &Raster, role: &ImageRole) -> bool {
    image.is_writable() && (*role != ImageRole::Paint || image.has_alpha() || image.extension() == "png")
}

/// The colour type of a new file.
fn colour_of(role: &ImageRole) -> ColorType {
    match role {
        ImageRole::Heights => ColorType::Rgb16,
        ImageRole::Underlay(_) => ColorType::Rgba16,
        ImageRole::Paint => ColorType::Rgba8,
        ImageRole::Holes | ImageRole::Texture(_) => ColorType::L8,
        ImageRole::Tint | ImageRole::Cover(_) => ColorType::Rgb8,
    }
}

/// A LimTex for ground that has none. It is blocked wherever the ground has no height.
fn new_lim_tex(ground: &Ground, cells: UVec2, range: [f64; 2]) -> Raster {
    let local = Lattice { footprint: ground.footprint, cells, range };
    Raster::from_fn(cells + 1, ColorType::Rgb16, |at| match ground.height(local.point(at)) {
        Some(height) => with_limit([local.red(height), 0, 0, u16::MAX], false),
        None => with_limit([0, 0, 0, u16::MAX], true),
    })
}
