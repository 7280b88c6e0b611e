//! What roads, rivers, lakes, areas and lines do to a level, and the edits that make and change them.
//!
//! All that shapes generate is a function of the shapes, the ground beneath them and the ordinary objects. It is written
//! into the map and its images like anything else, and is brought up to date after every edit:
//!
//! 1. `overrides` lets go of the generated objects that the edit has touched, and has their shapes leave those slots empty.
//! 2. `dirt` compares the level before the edit with that after it, and finds the `Region` in which anything can differ.
//! 3. `ground` works out the heights, limits and paint there, from the underlays and a `Stack` of the shapes in order.
//! 4. `clearing` takes plain objects off roads and out of water, and gives back those that are no longer there.
//! 5. `objects` works out the water, the rows and the woods, and changes only the objects that differ.
//!
//! No step looks at what was generated before, other than to spare work. So generating `afresh`, which is the same steps
//! with the whole world as the region, gives the same result. That is how a level is found to be out of date.

mod advice;
mod bake;
mod clearing;
mod dirt;
mod earthwork;
mod edits;
mod follow;
mod ground;
mod objects;
mod overrides;
mod region;
mod site;
mod stack;
mod styles;
mod topology;

pub use bake::BakeShapes;
pub use earthwork::Spill;
pub use edits::{
    AddShape, OptionChange, RemakeShapes, ReorderShapes, Reshape, ReshapeTogether, RestoreOmitted, SetOptions,
};
pub(super) use follow::finish;
pub use follow::{Regeneration, Report, followed, has_shapes, images_under_shapes, zone_has_shapes};
pub use ground::{FileFate, Files};
pub use overrides::{generated_root, is_as_made, omit_property, release};
pub use stack::{Inspection, faulty_shapes, inspect};
pub use styles::{RemoveStyle, SaveStyle, options_of_style};
pub use topology::{JoinShapes, ReverseShape, SplitShape};
