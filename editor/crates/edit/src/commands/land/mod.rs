//! Edits to the ground: its heights, its limits and what is painted on it.
//!
//! An edit opens a `Canvas`, a working copy of one image, for each zone that it reaches, and a `CanvasSet` holds
//! them all. Once the pixels are changed, `weld` closes the edges between the canvases, and the objects that stood on
//! the ground follow it. The result is new images, and changes to the text of the terrains and of those objects.
//!
//! Where shapes have changed an image, the canvas holds the ground beneath them. They are laid on again after the edit.

mod block_slopes;
mod blur;
mod canvas;
mod canvas_set;
mod copy_images;
mod deterrace;
mod effect;
mod erosion;
mod field;
mod grid;
mod grounded;
mod height_range;
pub mod heightmap;
mod landform;
mod lattice;
mod modelled;
mod painting;
mod stamp;
mod stitch;
mod stroke;
mod weld;

use engine_base::space::Side;
use engine_map::{EditError, ZoneId};

use super::edit::{Edit, Planner};
use stitch::Stitch;

pub use super::edit::{Precision, Progress};
pub(super) use canvas::{Canvas, Layer, UnderShapes, Uneditable, with_red};
pub(super) use canvas_set::CanvasSet;
pub use deterrace::deterraced;
pub use effect::{Effect, Sowing};
pub use erosion::Erosion;
pub use field::Field;
pub use grid::Grid;
pub use grounded::{ALIGNED, NOTICEABLE};
pub use landform::Landform;
pub(super) use lattice::Lattice;
pub(super) use painting::grey;
pub use stamp::{GroundCopy, Stamp, StampShape};
pub use stroke::{Stroke, Tip};
pub use weld::SEAM;

/// An edit to the images of terrains.
#[derive(Clone, Debug, PartialEq)]
pub enum LandEdit {
    Stroke(Stroke),
    /// Blocks all ground that is steeper than this. With `frees_the_rest`, nothing else stays blocked.
    BlockSlopes {
        zones: Vec<ZoneId>,
        degrees: f64,
        frees_the_rest: bool,
    },
    /// Gives zones another `HeightRange`, and keeps their ground as it is.
    HeightRange(Vec<(ZoneId, [f64; 2])>),
    /// Bends the ground of `zone` until one side meets `to`.
    Stitch {
        zone: ZoneId,
        side: Side,
        to: ZoneId,
    },
    /// Takes the heights of a zone's LimTex from its model.
    Bake(ZoneId),
    /// Makes a zone with a terrain model sculptable.
    Convert(ZoneId),
    /// Takes the heights of zones from a heightmap. `range` is the heights in the world of black and of white.
    Import {
        zones: Vec<ZoneId>,
        image: Field,
        range: [f64; 2],
    },
    /// Paints one of the project's textures as a mask says, which covers the rectangle around the zones.
    ImportPaint {
        zones: Vec<ZoneId>,
        texture: usize,
        mask: Field,
    },
    /// `amount` is from 0 to 1.
    Erode {
        zones: Vec<ZoneId>,
        erosion: Erosion,
        amount: f64,
    },
    Stamp(Box<Stamp>),
    AddGrid(Grid),
    /// Has every terrain that uses an image at the first path use a copy of it at the second.
    CopyImages(Vec<(String, String)>),
}

impl Edit for LandEdit {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        match self {
            Self::Stroke(stroke) => stroke.plan(planner),
            Self::BlockSlopes { zones, degrees, frees_the_rest } => {
                block_slopes::plan(planner, zones, *degrees, *frees_the_rest)
            }
            Self::HeightRange(ranges) => height_range::plan(planner, ranges),
            &Self::Stitch { zone, side, to } => Stitch { zone, side, to }.plan(planner),
            Self::Bake(zone) => modelled::bake(planner, *zone),
            Self::Convert(zone) => modelled::convert(planner, *zone),
            Self::Import { zones, image, range } => heightmap::import(planner, zones, image, *range),
            Self::ImportPaint { zones, texture, mask } => painting::import(planner, zones, *texture, mask),
            Self::Erode { zones, erosion, amount } => erosion.plan(planner, zones, *amount),
            Self::Stamp(stamp) => stamp.plan(planner),
            Self::AddGrid(grid) => grid.plan(planner),
            Self::CopyImages(copies) => copy_images::plan(planner, copies),
        }
    }

    /// A stroke is slight, since its previews have done the work.
    fn is_slight(&self) -> bool {
        matches!(self, Self::Stroke(_))
    }

    fn activity(&self) -> String {
        "Changing the land".to_owned()
    }
}
