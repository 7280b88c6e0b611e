//! What roads, rivers, lakes, areas and lines do to a level, and the edits that make and change them.
//!
//! All that shapes generate is a function of the shapes, the ground beneath them and the ordinary objects. It is written
//! into the map and its images like anything else, and is brought up to date after every edit:
//!
//! 1. `overrides` lets go of the generated objects that the edit has touched, and has their shapes leave those slots empty.
//! 2. `dirty` compares the level before the edit with that after it, and finds the `Region` in which anything can differ.
//! 3. `ground` works out the heights, limits and paint there, from the underlays and a `Stack` of the shapes in order.
//! 4. `clearing` takes plain objects off roads and out of water, and gives back those that are no longer there.
//! 5. `objects` works out the water, the rows and the woods, and changes only the objects that differ.
//!
//! `regeneration` runs the last four, and `follow` has that done after an edit.
//!
//! No step looks at what was generated before, other than to spare work. So generating afresh, which is the same steps
//! with the whole world as the region, gives the same result. That is how a level is found to be out of date.

mod advice;
mod bake;
mod changes;
mod clearing;
mod declarations;
mod dirty;
mod drafting;
mod earthwork;
mod edits;
mod follow;
mod git_files;
mod ground;
mod inspection;
mod objects;
mod overrides;
mod regeneration;
mod region;
mod site;
mod size_limits;
mod stack;
mod styles;
mod topology;
mod zone_laying;

pub use bake::BakeShapes;
pub use drafting::OptionChange;
pub use earthwork::Spill;
pub use edits::{AddShape, RemakeShapes, ReorderShapes, Reshape, ReshapeTogether, RestoreOmitted, SetOptions};
pub(super) use follow::finish;
pub use follow::{followed, has_shapes, images_under_shapes, zone_has_shapes};
pub use git_files::{FileFate, Files};
pub use inspection::{Inspection, faulty_shapes, inspect};
pub use overrides::{generated_root, is_as_made, omit_property, release};
pub use regeneration::{Regeneration, Report};
pub use styles::{RemoveStyle, SaveStyle, options_of_style};
pub use topology::{JoinShapes, ReverseShape, SplitShape};
