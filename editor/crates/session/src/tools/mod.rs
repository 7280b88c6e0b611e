//! What the pointer does in the viewport: state machines that know nothing of egui.
//!
//! A [`Tool`] is given the pointer and a read-only [`ToolContext`] once a frame. It never changes the document. It fills
//! in a [`ToolOutput`] with previews while its gesture lasts, and with one edit when that ends. The [`Toolbox`] keeps
//! one of each tool that has been used, and knows which is active.

pub mod arrows;
pub mod brush;
pub mod eyedropper;
pub mod icons;
mod input;
mod land_options;
mod options;
mod output;
pub mod path;
mod picking;
pub mod pivot;
pub mod place;
mod placeable;
mod placement;
mod pointer;
pub mod ruler;
mod run;
pub mod shape;
mod snapping;
mod stamping;
mod tool;
mod toolbox;
pub mod transform;
pub mod wire;
pub mod wireframe;

pub use crate::camera::{AxisView, CameraPose, CameraRig};
pub use input::{Projection, ToolContext};
pub use land_options::{Assortment, BrushKind, LandOptions, NoTypes, Painting, Sculpting, ShapeImage};
pub use options::ToolOptions;
pub use output::{AxisGuide, GroundLine, HandleKind, Intent, ShapeHandle, ToolOutput};
pub use placeable::{LAMP_HEIGHT, Placeable};
pub use placement::Placement;
pub use pointer::Pointer;
pub use tool::{Gesture, Tool};
pub use toolbox::Toolbox;
