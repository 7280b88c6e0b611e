//! One image of one zone while it is being edited. Points and heights are the world's.

use std::cell::OnceCell;
use std::sync::Arc;

use engine_assets::Raster;
use engine_assets::lim_tex::{blocks, with_limit};
use engine_assets::raster::Pixel;
use engine_base::path_spelling::same_path;
use engine_base::space::Footprint;
use engine_level::prelude::*;
use engine_level::terrain::{Ground, UnknownGround, paint, slope_normal};
use engine_level::{Level, store};
use engine_map::syntax::properties::HEIGHT_RANGE;
use engine_map::{Change, Zone};
use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use image::{ColorType, ImageFormat};

use super::lattice::{FULL, Lattice};
use crate::commands::new_ground::{HEADROOM, numbers, usual_cells};
use crate::commands::plots::Plot;
use crate::commands::{ImageRole, Site};

const MOST_PAINT_CELLS: u32 = 1024;

/// What an edit is after.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    Heights,
    /// The LimTex too, but also that of a terrain with a model.
    Limits,
    Paint,
}

/// Why a zone cannot be edited.
pub enum Hindrance {
    Modelled,
    Unknown(UnknownGround),
}

pub struct Sheet {
    pub zone: Arc<Zone>,
    /// As it was.
    pub ground: Ground,
    pub lattice: Lattice,
    /// As it was, on the present lattice.
    pub base: Raster,
    /// What the edit asks for, at 16 bits, so that small changes to an 8-bit image add up.
    pub wanted: Raster,
    /// What it gets: at the file's depth, and with edges that meet the neighbours'.
    pub image: Raster,
    /// Whether the edit asked for ground below its range, and above it.
    pub overflows: [bool; 2],
    /// It is written even if the edit changes no pixel.
    pub is_remade: bool,
    /// The first and last pixel of all that has been changed since this was last taken.
    pub touched: Option<[UVec2; 2]>,
    layer: Layer,
    /// The file that it came from, while that can take it back.
    source: Option<String>,
    path: OnceCell<String>,
}

impl Sheet {
    /// Makes the image if the zone has none.
    pub fn open(level: &Level, Plot { zone, footprint }: &Plot, layer: Layer) -> Result<Self, Hindrance> {
        let ground = level.known_ground(zone).map_err(Hindrance::Unknown)?;
        if ground.surface.is_some() && layer != Layer::Limits {
            return Err(Hindrance::Modelled);
        }
        let (source, own) = match layer {
            Layer::Paint => (
                zone.terrain().and_then(|it| it.ground_tex.clone()),
                level.known_paint(zone).map_err(Hindrance::Unknown)?,
            ),
            Layer::Heights | Layer::Limits => {
                (zone.terrain().and_then(|it| it.lim_tex.clone()), ground.lim_tex.clone())
            }
        };
        let mut range = ground.height_range;
        let cells = ground.cells().filter(|cells| cells.min_element() > 1).unwrap_or(usual_cells(footprint));
        let mut source = source.filter(|_| own.as_ref().is_some_and(|it| it.is_writable()));
        let image = match (own, layer) {
            (Some(own), Layer::Paint) if own.has_alpha() && own.is_writable() => Raster::clone(&own),
            (Some(own), Layer::Paint) => {
                source.take_if(|_| own.extension() != "png");
                own.converted(ImageFormat::Png, ColorType::Rgba8)
            }
            (Some(own), _) if own.is_writable() => Raster::clone(&own),
            (Some(own), _) => own.converted(ImageFormat::Png, ColorType::Rgb16),
            (None, Layer::Paint) => {
                let cells = (cells.max(usual_cells(footprint)) * 2).min(UVec2::splat(MOST_PAINT_CELLS));
                Raster::filled(cells + 1, ColorType::Rgba8, paint::UNPAINTED)
            }
            (None, _) => {
                if ground.surface.is_none() && !(range[0] < 0.0 && 0.0 < range[1]) {
                    range = [-HEADROOM[0], HEADROOM[1]];
                }
                let local = Lattice { footprint: ground.footprint, cells, range };
                let pixel = |height: Option<f64>| {
                    with_limit([height.map_or(0, |it| local.red(it)), 0, 0, u16::MAX], height.is_none())
                };
                Raster::from_fn(cells + 1, ColorType::Rgb16, |at| pixel(ground.height(local.point(at))))
            }
        };
        let lattice =
            Lattice { footprint: *footprint, cells: image.cells(), range: range.map(|it| it + zone.centre().y) };
        let (base, wanted, path) = (image.clone(), image.deepened(), OnceCell::new());
        let mut sheet = Self {
            zone: zone.clone(),
            ground,
            lattice,
            base,
            wanted,
            image,
            overflows: [false; 2],
            is_remade: false,
            touched: None,
            layer,
            source,
            path,
        };
        if layer != Layer::Paint && sheet.image.size().min_element() < 2 {
            sheet.remake(cells, sheet.lattice.range);
            sheet.is_remade = false;
        }
        Ok(sheet)
    }

    /// The difference between one height that it can hold and the next.
    pub fn step(&self) -> f64 {
        (self.lattice.range[1] - self.lattice.range[0]).abs() / if self.image.is_deep() { FULL } else { 255.0 }
    }

    /// The nearest height that it can hold.
    pub fn rounded(&self, height: f64) -> f64 {
        let red = self.lattice.red(height);
        self.lattice.height(if self.image.is_deep() { red } else { ((u32::from(red) + 128) / 257 * 257) as u16 })
    }

    /// Changes the pixels in an area, each given with its place in the world.
    pub fn update(&mut self, area: Footprint, mut change: impl FnMut(UVec2, DVec2, Pixel) -> Pixel) {
        let (pixels, origin, cell) = (self.lattice.pixels_in(area), self.lattice.footprint.min, self.lattice.cell());
        if pixels[0].cmple(pixels[1]).all() {
            self.touched =
                Some(self.touched.map_or(pixels, |[first, last]| [first.min(pixels[0]), last.max(pixels[1])]));
        }
        self.wanted.update(pixels, |at, pixel| change(at, origin + cell * at.as_dvec2(), pixel));
        self.image.update(pixels, |at, _| self.wanted.get(at));
    }

    /// Changes the heights in an area. `change` is given each point, its height now, and its height before the edit.
    pub fn shape(&mut self, area: Footprint, change: impl Fn(DVec2, f64, &dyn Fn() -> f64) -> f64) {
        let (lattice, base, is_grey, mut overflows) =
            (self.lattice, self.base.clone(), self.image.is_grey(), self.overflows);
        let [lowest, highest] = lattice.limits();
        self.update(area, |at, point, pixel| {
            let now = lattice.height(pixel[0]);
            let new = change(point, now, &|| lattice.height(base.get(at)[0]));
            overflows = [overflows[0] || new < lowest - 1e-3, overflows[1] || new > highest + 1e-3];
            if new == now { pixel } else { with_red(pixel, lattice.red(new), is_grey) }
        });
        self.overflows = overflows;
    }

    /// Sets a height in the result alone.
    pub fn settle(&mut self, at: UVec2, height: f64) {
        let (pixel, red) = (self.image.get(at), self.lattice.red(height));
        if red != pixel[0] {
            self.image.set(at, with_red(pixel, red, self.image.is_grey()));
        }
    }

    /// Starts again from the same ground in a 16-bit PNG, with so many cells and this range.
    pub fn remake(&mut self, cells: UVec2, range: [f64; 2]) {
        let (old, new) = (self.lattice, Lattice { cells, range, ..self.lattice });
        self.source.take_if(|_| !self.base.is_deep());
        let colour = if self.base.has_alpha() { ColorType::Rgba16 } else { ColorType::Rgb16 };
        self.base = Raster::from_fn(cells + 1, colour, |at| {
            let [_, green, blue, alpha] = self.base.nearest(old.place(new.point(at)));
            let pixel = [new.red(old.height_at(&self.base, new.point(at))), green, blue, alpha];
            // A grey image's other channels only repeat its heights.
            if self.base.is_grey() && !blocks(pixel) { [pixel[0], 0, 0, alpha] } else { pixel }
        });
        (self.lattice, self.wanted, self.image, self.is_remade) = (new, self.base.deepened(), self.base.clone(), true);
    }

    /// Widens its range if it cannot hold these heights.
    pub fn make_room(&mut self, [low, high]: [f64; 2]) {
        let ([lowest, highest], centre) = (self.lattice.limits(), self.zone.centre().y);
        if low < lowest - 1e-3 || high > highest + 1e-3 {
            let range = [(low.min(lowest) - centre).floor(), (high.max(highest) - centre).ceil()];
            self.remake(self.lattice.cells, range.map(|it| it + centre));
        }
    }

    pub fn has_changed(&self) -> bool {
        self.is_remade || self.image != self.base
    }

    /// The file to put the result in, and what the terrain must say for that.
    pub fn destination(&self, level: &Level) -> (String, Change) {
        let role = if self.layer == Layer::Paint { ImageRole::Paint } else { ImageRole::Heights };
        let path = self.path.get_or_init(|| {
            // Two zones with one number may lie in one place, and their images must still differ.
            let is_first = |number: &u32| level.map.zone_numbered(*number).is_some_and(|it| it.id() == self.zone.id());
            let zone = match self.zone.number().filter(is_first) {
                Some(number) => number.to_string(),
                None => format!("-at-{}", level.map.zone_index(self.zone.id()).unwrap_or(0)),
            };
            let location = level.map.location_of(self.zone.id()).and_then(|location| location.name());
            let site = Site { zone, location, footprint: self.lattice.footprint };
            let own = self.source.clone().filter(|path| is_own_file(level, path));
            own.unwrap_or_else(|| site.image_path(level, role, self.image.extension()))
        });
        let mut change = Change::default();
        if self.source.as_ref() != Some(path) {
            change.properties.push((role.property().to_owned(), Some(vec![path.clone()])));
        }
        let range = self.lattice.range.map(|it| it - self.zone.centre().y);
        if self.layer != Layer::Paint && !DVec2::from(range).abs_diff_eq(self.ground.height_range.into(), 1e-6) {
            change.properties.push((HEIGHT_RANGE.to_owned(), numbers(&level.map, range)));
        }
        (path.clone(), change)
    }

    /// The way that is straight out of the edited ground, measured as [`Ground::up`] measures it.
    pub fn normal_at(&self, point: DVec2) -> Option<DVec3> {
        slope_normal(&self.lattice.footprint, point, |at| Some(self.lattice.height_at(&self.image, at)))
    }

    /// The height of the ground as it was, with or without a LimTex.
    pub fn former_height(&self, point: DVec2) -> Option<f64> {
        Some(self.ground.height(point - self.zone.centre().xz())? + self.zone.centre().y)
    }
}

/// A grey image stays grey.
fn with_red([old, green, blue, alpha]: Pixel, red: u16, is_grey: bool) -> Pixel {
    if is_grey && old == green && green == blue { [red, red, red, alpha] } else { [red, green, blue, alpha] }
}

/// Whether it may be written, and only one terrain uses it, however others spell it.
fn is_own_file(level: &Level, path: &str) -> bool {
    let file = level.assets.locate(path).ok();
    let is_same = |other: &&str| same_path(other, path) || (file.is_some() && level.assets.locate(other).ok() == file);
    let users = level.map.terrain_images().filter(is_same);
    users.count() == 1 && store::place_for(level.assets.root(), path).is_ok()
}
