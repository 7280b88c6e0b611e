//! What a caller asks of a frame: the things to draw, and how to look at them.

use engine_base::space::Footprint;
use engine_level::lighting::Lighting;
use engine_level::scene::{Camera, Placed};

/// How much to spend on a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Quality {
    /// No shadows, anti-aliasing, ambient occlusion or bloom.
    Low,
    High,
}

impl Quality {
    /// How many samples each pixel of the scene has.
    pub(crate) fn samples(self) -> u32 {
        match self {
            Self::Low => 1,
            Self::High => 4,
        }
    }
}

/// What a picture shows of the scene. The order is that of the constants in common.wgsl.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ViewMode {
    #[default]
    Lit,
    /// The light on surfaces that are all one grey.
    LightingOnly,
    /// The colours of surfaces, with no light.
    Unlit,
    Wireframe,
    /// Only what stops the player.
    Colliders,
    /// A colour for each level of detail.
    LevelOfDetail,
}

impl ViewMode {
    /// Each mode, with its name on the command line.
    pub const ALL: [(Self, &str); 6] = [
        (Self::Lit, "lit"),
        (Self::Unlit, "unlit"),
        (Self::Wireframe, "wireframe"),
        (Self::LightingOnly, "lighting"),
        (Self::Colliders, "colliders"),
        (Self::LevelOfDetail, "lod"),
    ];

    /// Whether it shows the environment, lamps and shadows.
    pub fn is_lit(self) -> bool {
        matches!(self, Self::Lit | Self::LightingOnly)
    }
}

/// What is drawn on the ground to help a designer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Guides {
    pub grid: bool,
    pub borders: bool,
    /// The zone whose border stands out, in the world.
    pub current: Option<Footprint>,
    /// Tints the ground that is blocked.
    pub limits: bool,
    /// Tints the ground by whether a player can get there.
    pub walkability: bool,
    /// Draws a contour line at each multiple of this height.
    pub contours: Option<f32>,
    /// Tints the ground by how steep it is.
    pub slopes: bool,
}

impl Guides {
    /// Whether any lines are drawn on the ground.
    pub(crate) fn has_lines(&self) -> bool {
        self.grid || self.borders
    }

    /// Whether the ground is tinted.
    pub(crate) fn has_tint(&self) -> bool {
        self.limits || self.walkability || self.contours.is_some() || self.slopes
    }
}

/// How to look at the things drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub camera: Camera,
    /// How far away the things of interest are, which decides where shadows are sharpest.
    pub focus: f64,
    /// The seconds that clips, wind, water and flames have moved for.
    pub time: f64,
    pub guides: Guides,
    pub mode: ViewMode,
    /// Whether the sky is drawn. With no sky there is no fog either, and the background is transparent.
    pub sky: bool,
    /// Whether what is far away may be drawn with fewer triangles.
    pub lod: bool,
    /// Whether grass and other ground cover is drawn.
    pub cover: bool,
}

impl View {
    /// The view of somebody who stands on the ground.
    pub fn new(camera: Camera) -> Self {
        Self {
            camera,
            focus: 20.0,
            time: 0.0,
            guides: Guides::default(),
            mode: ViewMode::Lit,
            sky: true,
            lod: true,
            cover: true,
        }
    }

    /// One over the distance at which fog hides everything, or 0 for no fog.
    pub(crate) fn inverse_far(&self) -> f32 {
        if self.sky && self.camera.orthographic.is_none() { self.camera.far.recip() as f32 } else { 0.0 }
    }

    /// How high a pixel is in the world, at some distance ahead, in a picture that is so many pixels high.
    pub(crate) fn pixel_height(&self, depth: f64, pixels_high: u32) -> f64 {
        2.0 * self.camera.half_picture(depth, 1.0).y / f64::from(pixels_high)
    }
}

/// The things to draw.
#[derive(Clone, Copy, Default)]
pub struct Content<'a> {
    pub placed: &'a [Placed],
    /// With `None`, it is a clear day.
    pub lighting: Option<&'a Lighting>,
    /// These are outlined strongly, through whatever hides them.
    pub selected: &'a [Placed],
    /// These are outlined faintly.
    pub hovered: &'a [Placed],
}
