//! Chooses the level of detail of objects and of the ground, by how large a pixel is where they are.

use crate::target::Target;
use crate::view::{Quality, View};

/// How many pixels a simplified model's surface may be off by.
const MESH_TOLERANCE: f32 = 0.8;
/// How many pixels a drawn height of the ground may be off by.
const GROUND_TOLERANCE: f64 = 1.0;
/// The largest radius of a bounding sphere, in pixels, that an impostor stands for.
const MAX_IMPOSTOR_RADIUS: f32 = 5.0;
/// How many corners an impostor has, each with the largest radius in pixels that so many serve for.
const IMPOSTOR_CORNERS: [(usize, f32); 3] = [(3, 2.0), (4, 3.5), (6, MAX_IMPOSTOR_RADIUS)];
/// The largest radius of a bounding sphere, in pixels, at which a mesh can be lit at its vertices.
const MAX_SMALL_RADIUS: f32 = 24.0;
/// The largest radius of a bounding sphere, in pixels, that is left out for being deep in a crowd.
const MAX_HIDDEN_RADIUS: f32 = 48.0;
/// Fog hides errors. Where it is thickest, a pixel counts as larger by this many times its size.
const FOG_ALLOWANCE: f32 = 3.0;

/// How large a pixel is in the world, by its distance from the eye.
#[derive(Clone, Copy, Default)]
pub struct PixelSize {
    at_eye: f32,
    per_unit_of_distance: f32,
    /// How many pixels high the picture is.
    picture_height: f32,
    /// The radius in pixels below which objects are thinned out, and those that are left grow to make up for it.
    thinning_radius: f32,
    /// One over the distance at which fog hides everything, or 0 for no fog.
    inverse_far: f32,
}

/// What to draw for one object.
pub enum Lod {
    /// Nothing, since others of its crowd stand for it.
    ThinnedOut,
    /// A polygon that covers `area_scale` times what the object would.
    Impostor { corners: usize, area_scale: f32 },
    /// A mesh that may be off by `max_error` in the world. A small one can be lit at its vertices.
    Mesh { max_error: f32, is_small: bool },
}

impl PixelSize {
    /// In a view without levels of detail a pixel has no size, so nothing is small.
    pub fn new(view: &View, target: &Target) -> Self {
        if !view.lod {
            return Self::default();
        }
        let at = |depth| view.pixel_height(depth, target.size[1]) as f32;
        Self {
            at_eye: at(0.0),
            per_unit_of_distance: at(1.0) - at(0.0),
            picture_height: target.size[1] as f32,
            thinning_radius: match target.quality {
                Quality::Low => 1.0,
                Quality::High => 0.6,
            },
            inverse_far: view.inverse_far(),
        }
    }

    #[inline]
    pub fn at(self, distance: f32) -> f32 {
        self.at_eye + self.per_unit_of_distance * distance.max(0.0)
    }

    /// The largest radius of an object that a crowd may hide at this distance.
    pub fn largest_hidden_radius(self, distance: f32) -> f32 {
        MAX_HIDDEN_RADIUS * self.at(distance)
    }

    /// How much of the picture's height a sphere fills.
    pub fn share_of_picture(self, distance: f32, radius: f32) -> f32 {
        2.0 * radius / (self.at(distance) * self.picture_height)
    }

    /// The lowest [rank](engine_level::scene::Batch::ranks) that is still drawn at this distance.
    #[inline]
    pub fn min_rank(self, distance: f32) -> f32 {
        (self.at(distance) * self.thinning_radius).powi(2)
    }

    /// Chooses for an object by its bounding sphere. It has a `rank` if it is one of a crowd. `plainness` says how well
    /// an impostor stands for its model, which is costly to find out the first time.
    #[inline]
    pub fn choose_lod(self, distance: f32, radius: f32, rank: Option<f32>, plainness: impl FnOnce() -> f32) -> Lod {
        let nearest = distance - radius;
        let min_rank = self.min_rank(nearest);
        if rank.is_some_and(|rank| rank < min_rank) {
            return Lod::ThinnedOut;
        }
        let fog = (nearest * self.inverse_far).clamp(0.0, 1.0);
        let pixel = self.at(nearest) * (1.0 + FOG_ALLOWANCE * fog.powi(2));
        if let Some(&(corners, _)) = IMPOSTOR_CORNERS.iter().find(|(_, max_radius)| radius < max_radius * pixel)
            && radius < MAX_IMPOSTOR_RADIUS * pixel * plainness()
        {
            let area_scale = if rank.is_some() { (min_rank / (radius * radius)).max(1.0) } else { 1.0 };
            return Lod::Impostor { corners, area_scale };
        }
        Lod::Mesh { max_error: pixel * MESH_TOLERANCE, is_small: radius < MAX_SMALL_RADIUS * pixel }
    }
}

/// How far off, in the world, the heights of the ground may be drawn, by their distance from the eye.
#[derive(Clone, Copy, Default)]
pub struct LodTolerance {
    at_eye: f64,
    per_unit_of_distance: f64,
}

impl LodTolerance {
    pub fn new(view: &View, target: &Target) -> Self {
        if !view.lod {
            return Self::default();
        }
        let at = |depth| view.pixel_height(depth, target.size[1]) * GROUND_TOLERANCE;
        Self { at_eye: at(0.0), per_unit_of_distance: at(1.0) - at(0.0) }
    }

    pub fn at(self, distance: f64) -> f64 {
        self.at_eye + self.per_unit_of_distance * distance
    }

    /// How deep a skirt must be to hide the crack between two chunks: at the eye, and more for each unit of distance.
    pub fn skirt_depth(self) -> [f32; 2] {
        [self.at_eye, self.per_unit_of_distance].map(|tolerance| (tolerance * 2.5) as f32)
    }
}
