//! The methods that the engine and the editor have on documented types, and that games do not.
//!
//! `engine-core` cannot hide a method of a type that it re-exports, so these are extension traits, which it leaves out.

pub use crate::space::BoundsExt as _;
pub use crate::space::FootprintExt as _;
pub use crate::space::RotationOrderExt as _;
pub use crate::space::SideExt as _;
