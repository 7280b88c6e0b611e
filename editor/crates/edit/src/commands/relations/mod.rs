//! What edits need in order to keep groups rigid and references true.
//!
//! The map is flat: every object has its own transform, and a member only names its group. So a group's [`Frame`] is
//! never applied on loading. An edit that changes it works out each member's place in the old frame, and gives it that
//! place in the new one (`placing`). `ids` hands out ids, and `references` rewrites the values that hold them.

mod frame;
pub mod ids;
pub mod placing;
pub mod references;

pub use frame::{Frame, differing_vectors, origin_of, origin_property, with_differing_vectors};
