//! Turns what a format's reader finds into one [`Model`](crate::Model).
//!
//! A reader gives a [`ModelBuilder`] the file's nodes, clips and materials, and then each [`SourceMesh`] as often as it
//! is placed. The builder applies the nodes' transforms, splits points that have several normals, and sorts the
//! triangles by material. In a model with clips, every vertex is bound to a joint, so that there is one way to animate.

mod instance;
mod model_builder;
mod normals;
mod source;

pub use model_builder::{BuildError, MAX_TRIANGLES, ModelBuilder, NEAR_ZERO_SCALE, RestPose};
pub use source::{MorphTarget, Placing, SkinJoint, SourceMesh, finite_or_zero};
