//! A working copy of one image of one zone, while it is being edited. Points and heights are the world's.

mod destination;
mod opening;

use std::cell::OnceCell;
use std::sync::Arc;

use engine_assets::Raster;
use engine_assets::lim_tex::blocks;
use engine_assets::raster::Pixel;
use engine_base::space::Footprint;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::{Ground, UnknownGround, slope_normal};
use engine_map::{ImageRole, Zone};
use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use image::ColorType;

use super::lattice::{FULL, Lattice};
use crate::commands::geometry::around;
use crate::commands::underlay::Underlay;

/// What an edit changes.
#[derive(Clone, PartialEq)]
pub enum Layer {
    /// The heights in the LimTex of sculptable ground.
    Heights,
    /// The blocked areas in a LimTex, also that of a terrain with a model.
    Limits,
    /// All the images of a zone's paint, with room for these of the project's textures.
    Paint(Vec<usize>),
    /// The holes, the tint or one cover.
    Image(ImageRole),
}

/// Why a zone cannot be edited.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Uneditable {
    #[error("the ground of {zone} is a model, which cannot be sculpted or painted")]
    Modelled { zone: String },
    #[error("{zone} cannot be edited, because {cause}")]
    Unknown { zone: String, cause: UnknownGround },
}

/// Whether an edit has asked for ground below the range of a canvas, and above it.
#[derive(Clone, Copy, Default)]
pub struct Overflow {
    pub below: bool,
    pub above: bool,
}

/// What a canvas has to do with shapes.
pub enum UnderShapes {
    /// None has changed its image.
    No,
    /// It holds the ground beneath them. Objects follow only once the shapes have been laid on it again.
    Lifted,
    /// It holds the finished ground.
    Laid {
        underlay: Underlay,
        has_changed: bool,
        /// Whether the terrain goes on naming the underlay though it is blank, so that its lines keep their order.
        is_needed: bool,
        /// The level on whose ground the objects stand, if they have yet to follow an edit of the lifted ground.
        before_lifting: Option<Box<Level>>,
    },
}

pub struct Canvas {
    pub zone: Arc<Zone>,
    /// The ground before the edit.
    pub ground: Ground,
    /// The ground that objects stand on, if it is another.
    pub former_ground: Option<Ground>,
    pub lattice: Lattice,
    /// The image before the edit, on the present lattice.
    pub base: Raster,
    /// What the edit asks for, at 16 bits, so that small changes to an 8-bit image add up.
    pub wanted: Raster,
    /// The result: at the file's depth, and with edges that meet the neighbours'.
    pub image: Raster,
    pub overflow: Overflow,
    /// Whether the image is written even if the edit changes no pixel.
    pub is_remade: bool,
    /// The first and last pixel of all that has been changed since the last plan.
    pub touched: Option<[UVec2; 2]>,
    pub role: ImageRole,
    pub under_shapes: UnderShapes,
    /// The project's texture that each channel paints, if this is paint.
    pub textures: [Option<usize>; 4],
    /// The path that the image came from, as long as that file's format can hold the result.
    source: Option<String>,
    /// The path that the result goes to, once it has been chosen.
    path: OnceCell<String>,
}

impl Uneditable {
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown { .. })
    }
}

impl Canvas {
    /// An area that is sure to hold every pixel, however their points are rounded.
    pub fn whole_area(&self) -> Footprint {
        self.lattice.footprint.grown(1.0)
    }

    /// The difference between one height that the image can hold and the next.
    pub fn step(&self) -> f64 {
        (self.lattice.range[1] - self.lattice.range[0]).abs() / if self.image.is_16_bit() { FULL } else { 255.0 }
    }

    /// The nearest height that the image can hold.
    pub fn rounded(&self, height: f64) -> f64 {
        let red = self.lattice.red(height);
        self.lattice.height(if self.image.is_16_bit() { red } else { ((u32::from(red) + 128) / 257 * 257) as u16 })
    }

    /// Changes the pixels in an area. `change` is given each pixel's coordinates, its point in the world and its value.
    pub fn update(&mut self, area: Footprint, mut change: impl FnMut(UVec2, DVec2, Pixel) -> Pixel) {
        let pixels = self.lattice.pixels_in(area);
        let origin = self.lattice.footprint.min;
        let cell = self.lattice.cell();
        if pixels[0].cmple(pixels[1]).all() {
            let [first, last] = self.touched.unwrap_or(pixels);
            self.touched = Some([first.min(pixels[0]), last.max(pixels[1])]);
        }
        self.wanted.update(pixels, |at, pixel| change(at, origin + cell * at.as_dvec2(), pixel));
        self.image.update(pixels, |at, _| self.wanted.get(at));
    }

    /// Changes the heights in an area. `change` is given each point, its height now, and its height before the edit.
    pub fn shape(&mut self, area: Footprint, change: impl Fn(DVec2, f64, &dyn Fn() -> f64) -> f64) {
        let lattice = self.lattice;
        let base = self.base.clone();
        let is_grey = self.image.is_grey();
        let [lowest, highest] = lattice.limits();
        let mut overflow = self.overflow;
        self.update(area, |at, point, pixel| {
            let now = lattice.height(pixel[0]);
            let new = change(point, now, &|| lattice.pixel_height(&base, at));
            overflow.below |= new < lowest - 1e-3;
            overflow.above |= new > highest + 1e-3;
            if new == now { pixel } else { with_red(pixel, lattice.red(new), is_grey) }
        });
        self.overflow = overflow;
    }

    /// Changes every height, for an edit that passes only once. `change` is given each point and its height.
    pub fn shape_whole(&mut self, change: impl Fn(DVec2, f64) -> f64) {
        self.shape(self.whole_area(), |point, now, _| change(point, now));
        if self.image.is_16_bit() {
            // The two are equal, and a large land would hold each tile twice.
            self.wanted = self.image.deepened();
        }
    }

    /// Sets a height in the result, and leaves what is wanted alone.
    pub fn set_result(&mut self, at: UVec2, height: f64) {
        let pixel = self.image.get(at);
        let red = self.lattice.red(height);
        if red != pixel[0] {
            self.image.set(at, with_red(pixel, red, self.image.is_grey()));
        }
    }

    /// Starts again from the same ground in a 16-bit PNG, with so many cells and this range.
    pub fn remake(&mut self, cells: UVec2, range: [f64; 2]) {
        let old = self.lattice;
        let new = Lattice { cells, range, ..old };
        if !self.base.is_16_bit() {
            self.source = None;
        }
        let colour = if self.base.has_alpha() { ColorType::Rgba16 } else { ColorType::Rgb16 };
        self.base = Raster::from_fn(cells + 1, colour, |at| {
            let [_, green, blue, alpha] = self.base.nearest(old.uv(new.point(at)));
            let pixel = [new.red(old.height_at(&self.base, new.point(at))), green, blue, alpha];
            // A grey image's other channels only repeat its heights.
            if self.base.is_grey() && !blocks(pixel) { [pixel[0], 0, 0, alpha] } else { pixel }
        });
        self.lattice = new;
        self.wanted = self.base.deepened();
        self.image = self.base.clone();
        self.is_remade = true;
    }

    /// Widens the range if it cannot hold these heights.
    pub fn make_room(&mut self, [low, high]: [f64; 2]) {
        let [lowest, highest] = self.lattice.limits();
        let centre = self.zone.centre().y;
        if low < lowest - 1e-3 || high > highest + 1e-3 {
            let range = [(low.min(lowest) - centre).floor(), (high.max(highest) - centre).ceil()];
            self.remake(self.lattice.cells, range.map(|height| height + centre));
        }
    }

    pub fn has_changed(&self) -> bool {
        let has_other_underlay = matches!(self.under_shapes, UnderShapes::Laid { has_changed: true, .. });
        self.is_remade || has_other_underlay || self.image != self.base
    }

    /// The area whose heights may have changed since this was last called.
    pub fn take_touched_area(&mut self) -> Option<Footprint> {
        let corners = self.touched.take()?.map(|pixel| self.lattice.point(pixel));
        Some(around(corners, self.lattice.cell().length()))
    }

    /// The normal of the edited ground, measured as [`Ground::up`] measures it.
    pub fn normal_at(&self, point: DVec2) -> Option<DVec3> {
        slope_normal(&self.lattice.footprint, point, |at| Some(self.lattice.height_at(&self.image, at)))
    }

    /// The height of the ground as it was, with or without a LimTex.
    pub fn former_height(&self, point: DVec2) -> Option<f64> {
        Some(self.stood_on().height(point - self.zone.centre().xz())? + self.zone.centre().y)
    }

    /// The ground that objects stood on before the edit.
    pub fn stood_on(&self) -> &Ground {
        self.former_ground.as_ref().unwrap_or(&self.ground)
    }
}

/// A pixel with another height. One of a grey image stays grey.
pub fn with_red([old, green, blue, alpha]: Pixel, red: u16, is_grey: bool) -> Pixel {
    if is_grey && old == green && green == blue { [red, red, red, alpha] } else { [red, green, blue, alpha] }
}
