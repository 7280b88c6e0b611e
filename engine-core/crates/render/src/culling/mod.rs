//! Finds what can be seen, and sorts it into as few draw calls as can be.
//!
//! One [`Culler`] serves a whole frame. For each [`Viewpoint`] it walks the batches once, drops what lies outside the
//! frustum, and has `lod` choose between a mesh, an impostor and nothing for each instance that is left. The result is
//! a [`DrawList`], whose ranges point into the [`FrameGeometry`] that all the frame's lists share.
//!
//! Instances are not kept on the GPU: only those that are drawn are uploaded, each frame. The camera also leaves out
//! what is behind the `horizon`, and what the `canopy` of a far crowd hides.

mod buckets;
mod cache;
mod canopy;
mod colliders;
mod culler;
mod draw_list;
mod horizon;
mod poses;
mod viewpoint;

pub use cache::CullCache;
pub use culler::Culler;
pub use draw_list::{DrawList, FrameGeometry, GpuInstance, MeshRun, VisibleGround, WaterSurface};
pub use horizon::{Horizon, Occluder};
pub use viewpoint::{Frustum, Purpose, Viewpoint, distance_from_eye};
