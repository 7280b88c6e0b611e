//! Draws a far crowd by the cell: of each, only the objects that stand out of it.
//!
//! Seen from above at a low angle, a dense crowd is a canopy. A line of sight that sinks into it meets something within
//! a short way, so whatever is lower than that depth is hidden. Each cell knows how much area its objects show from the
//! side above each height, which gives that depth for any angle. It only counts where the cells in front are as dense.

use std::sync::Arc;

use engine_assets::model::Alpha;
use engine_level::scene::Batch;
use foldhash::HashMap;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::lod::LodCache;
use crate::view::Quality;

/// A cell is a canopy if its objects' circles cover its ground so many times, for each unit of slope.
const LEAST_DENSITY: f32 = 6.0;
/// A flatter line of sight counts as this one, which limits how far in front the crowd must go on.
const LEAST_SLOPE: f32 = 0.02;
const SLICES: usize = 32;
const FEWEST_OBJECTS: usize = 32;
/// The side of a square in the grid that says where the crowd is.
const SQUARE: f32 = 8.0;
const MOST_SQUARES_A_SIDE: i32 = 12;
/// At so many points in front of a cell, the crowd must be as dense.
const POINTS_IN_FRONT: u32 = 4;

/// One cell's objects as a canopy. Heights count from each object's own origin.
pub struct Canopy {
    /// How high each instance reaches.
    pub tops: Vec<f32>,
    highest: f32,
    /// For the foot of each slice from the top down, the area that shows from the side above it, over that of the
    /// ground.
    densities: [f32; SLICES],
    /// The corners of the rectangle around the origins.
    area: [Vec2; 2],
    /// How steep the ground under it may be.
    ground_slope: f32,
}

impl Canopy {
    /// `None` for a batch that is too thin to hide anything from any angle.
    pub fn of(batch: &Arc<Batch>, lods: &mut LodCache) -> Option<Self> {
        let origins = || batch.instances.iter().map(|instance| instance.matrix.translation);
        let [min, max] = [origins().fold(Vec3::INFINITY, Vec3::min), origins().fold(Vec3::NEG_INFINITY, Vec3::max)];
        let size = (max - min).xz().max(Vec2::ONE);
        let ground_slope = (max.y - min.y) / size.min_element();
        let most_area: f32 = batch.spheres.iter().map(|sphere| 2.0 * sphere.w * sphere.w).sum();
        let is_dense = most_area / size.element_product() > LEAST_DENSITY * (2.0 * LEAST_SLOPE + ground_slope);
        if batch.ranks.len() < FEWEST_OBJECTS || !is_dense || size.max_element() > SQUARE * MOST_SQUARES_A_SIDE as f32 {
            return None;
        }
        let mut by_shape = vec![None; batch.shapes.len()];
        let mut profiles = Vec::new();
        for instance in &batch.instances {
            let shape = &batch.shapes[instance.shape as usize];
            let (bounds, area) = *by_shape[instance.shape as usize].get_or_insert_with(|| {
                let sides =
                    lods.of(&shape.model, false).silhouettes(&shape.model).sides.each_ref().map(|side| side[0].area);
                let hides = shape.look.water.is_none()
                    && shape.model.parts.iter().all(|part| part.material.drawn_alpha() != Alpha::Blend);
                (shape.bounds(), if hides { sides[0].min(sides[2]) } else { 0.0 })
            });
            let matrix = instance.matrix.matrix3;
            let top = (matrix.row(1).dot(bounds.centre().as_vec3())
                + matrix.row(1).abs().dot((bounds.max - bounds.centre()).as_vec3()))
            .max(1e-3);
            profiles.push((top, area * matrix.y_axis.y.abs() * matrix.x_axis.length().min(matrix.z_axis.length())));
        }
        let highest = profiles.iter().map(|(top, _)| *top).fold(0.0, f32::max);
        let densities = std::array::from_fn(|slice| {
            let foot = foot_of(slice, highest);
            // Most things taper, so their upper part has less than its share of the area.
            let above = |(top, area): &(f32, f32)| {
                let share = (1.0 - foot / top).max(0.0);
                area * share * share.sqrt()
            };
            profiles.iter().map(above).sum::<f32>() / size.element_product()
        });
        let tops = profiles.into_iter().map(|(top, _)| top).collect();
        Some(Self { tops, highest, densities, area: [min.xz(), max.xz()], ground_slope })
    }

    /// The height below which a line of sight that sinks at this slope has met `optical_depth` objects on average.
    fn hidden_below(&self, slope: f32, optical_depth: f32) -> f32 {
        let slice = self.densities.iter().position(|density| *density >= optical_depth * slope);
        slice.map_or(0.0, |slice| foot_of(slice, self.highest))
    }
}

fn foot_of(slice: usize, highest: f32) -> f32 {
    highest * (1.0 - (slice + 1) as f32 / SLICES as f32)
}

/// How one canopy is seen from the eye.
#[derive(Clone, Copy)]
pub struct CanopyView {
    hidden_below: f32,
    /// The middle of its cell, counted from the eye.
    middle: Vec2,
    /// How far in front of that the crowd must go on.
    depth_in_front: f32,
}

/// Where the dense cells of one frame are.
pub struct Crowd {
    /// The height below which the cell in each square hides things.
    squares: HashMap<IVec2, f32>,
    /// How many objects a line of sight must have met before it gets to one that is left out. It meets more than a
    /// canopy's densities say, since they count each object's narrower side.
    optical_depth: f32,
}

impl Crowd {
    pub fn new(quality: Quality) -> Self {
        let optical_depth = match quality {
            Quality::Low => 0.75,
            Quality::High => 3.0,
        };
        Self { squares: HashMap::default(), optical_depth }
    }

    /// Adds a cell whose batch is moved by `offset` from the eye, and whose top is at `top` from there.
    pub fn add(&mut self, canopy: &Canopy, offset: Vec2, top: f32) -> Option<CanopyView> {
        let [min, max] = canopy.area.map(|corner| corner + offset);
        let nearest = Vec2::ZERO.clamp(min, max).length();
        // The lines of sight that matter are those to the upper part of the crowd.
        let slope = ((canopy.highest / 4.0 - top) / nearest).max(LEAST_SLOPE) + canopy.ground_slope;
        // From below its top, one may see under the crowns of a crowd.
        let hidden_below = if top < 0.0 { canopy.hidden_below(slope, self.optical_depth) } else { 0.0 };
        if hidden_below <= 0.0 {
            return None;
        }
        let first = ((min - 1.0) / SQUARE - 0.5).ceil().as_ivec2();
        let last = ((max + 1.0) / SQUARE - 0.5).floor().as_ivec2();
        for square in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y))) {
            self.squares.insert(square, hidden_below);
        }
        let depth_in_front = (max - min).length() / 2.0 + (canopy.highest - hidden_below) / slope;
        Some(CanopyView { hidden_below, middle: min.midpoint(max), depth_in_front })
    }

    /// The height that an object of a cell must reach in order to be drawn.
    pub fn hidden_below(&self, view: CanopyView) -> f32 {
        let towards_eye = -view.middle.normalize_or_zero() * view.depth_in_front / POINTS_IN_FRONT as f32;
        let in_front = (1..=POINTS_IN_FRONT).map(|step| {
            let square = ((view.middle + towards_eye * step as f32) / SQUARE).floor().as_ivec2();
            self.squares.get(&square).copied().unwrap_or(0.0)
        });
        in_front.fold(view.hidden_below, f32::min)
    }
}
