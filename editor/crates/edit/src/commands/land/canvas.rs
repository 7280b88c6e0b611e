//! A working copy of one image of one zone, while it is being edited. Points and heights are the world's.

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
use engine_map::syntax::properties::{GROUND_TEX_NAMES, HEIGHT_RANGE};
use engine_map::{Change, ImageRole, Zone};
use engine_map::{Uid, marked_as_text};
use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use image::{ColorType, ImageFormat};

use super::lattice::{FULL, Lattice};
use crate::commands::geometry::{around, with_margin};
use crate::commands::image_names::ImageOwner;
use crate::commands::new_ground::{HEADROOM, numbers, usual_cells};
use crate::commands::underlay::{Underlay, underlay_path};
use crate::commands::zone_layout::PlacedZone;
use crate::commands::zone_queries::own_number;

const MOST_PAINT_CELLS: u32 = 1024;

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

impl Uneditable {
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown { .. })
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

    /// An area that is sure to hold every pixel, however their points are rounded.
    pub fn whole_area(&self) -> Footprint {
        with_margin(self.lattice.footprint, 1.0)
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

    /// The path to put the result at, and what the terrain must say for that.
    pub fn destination(&self, level: &Level) -> (String, Change) {
        let path = self.path.get_or_init(|| self.choose_path(level));
        let mut change = Change::default();
        if self.source.as_ref() != Some(path) {
            change.properties.push((self.role.property().into_owned(), Some(vec![path.clone()])));
        }
        let range = self.lattice.range.map(|height| height - self.zone.centre().y);
        if self.role == ImageRole::Heights && !DVec2::from(range).abs_diff_eq(self.ground.height_range.into(), 1e-6) {
            change.properties.push((HEIGHT_RANGE.to_owned(), Some(numbers(&level.map, range))));
        }
        // With the names beside it, the paint keeps its meaning whatever becomes of the project's list.
        let settings = &level.project.ground;
        let lacks_names = self.zone.terrain().is_some_and(|terrain| terrain.ground_tex_names().is_empty());
        if self.role == ImageRole::Paint && lacks_names && settings.lists_textures() {
            let names = self.textures.map(|own| own.map(|own| settings.textures[own].name.clone()).unwrap_or_default());
            let as_text = |name: String| if Uid::is_one(&name) { marked_as_text(&name) } else { name };
            change.properties.push((GROUND_TEX_NAMES.to_owned(), Some(names.map(as_text).into())));
        }
        (path.clone(), change)
    }

    /// Its underlay with the path to put that at, unless it needs none. What the terrain must say is added to `change`.
    pub fn underlay_destination(&self, image_path: &str, change: &mut Change) -> Option<(String, Raster)> {
        let role = self.role.underlay()?;
        let written = self.zone.terrain()?.image(&role);
        let image = match &self.under_shapes {
            UnderShapes::No => return None,
            UnderShapes::Lifted => Underlay::blank(self.image.size(), &self.role).image,
            UnderShapes::Laid { underlay, is_needed: false, .. } if underlay.is_blank() => {
                if written.is_some() {
                    change.properties.extend([(role.property().into_owned(), None), (role.stamp_property(), None)]);
                }
                return None;
            }
            UnderShapes::Laid { underlay, .. } => underlay.image.clone(),
        };
        let path = underlay_path(image_path);
        if written != Some(&path) {
            change.properties.push((role.property().into_owned(), Some(vec![path.clone()])));
        }
        Some((path, image))
    }

    /// Has the result go to the path that it came from, without the search for other zones that share that file. That
    /// is good enough for a preview.
    pub fn keep_path(&self) {
        if let Some(source) = &self.source {
            self.path.get_or_init(|| source.clone());
        }
    }

    fn choose_path(&self, level: &Level) -> String {
        if let Some(source) = &self.source
            && is_own_file(level, source)
        {
            return source.clone();
        }
        // Two zones with one number may lie in one place, and their images must still differ.
        let zone = match own_number(&level.map, &self.zone) {
            Some(number) => number.to_string(),
            None => format!("-at-{}", level.map.zone_index(self.zone.id()).unwrap_or(0)),
        };
        let location = level.map.location_of(self.zone.id()).and_then(|location| location.name());
        let owner = ImageOwner { zone, location, footprint: self.lattice.footprint };
        owner.image_path(level, &self.role, self.image.extension())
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

/// A pixel with another height. One of a grey image stays grey.
pub fn with_red([old, green, blue, alpha]: Pixel, red: u16, is_grey: bool) -> Pixel {
    if is_grey && old == green && green == blue { [red, red, red, alpha] } else { [red, green, blue, alpha] }
}

/// Whether a file may be written, and only one terrain uses it, however others spell it.
fn is_own_file(level: &Level, path: &str) -> bool {
    // Whether other paths lead to the same file is found out at an image's first edit, since a large land has thousands.
    let file = if level.images.get(path).is_some() { None } else { level.assets.locate(path).ok() };
    let is_same = |other: &&str| same_path(other, path) || (file.is_some() && level.assets.locate(other).ok() == file);
    let users = level.map.terrain_images().filter(is_same);
    users.count() == 1 && store::place_for(level.assets.root(), path).is_ok()
}
