//! Reads, edits, draws and plays zone-based outdoor worlds in the tagged map format.
//!
//! | To | Start at |
//! |---|---|
//! | Open and save a map, with its project and assets | [`store`], which gives a [`Level`] |
//! | Read and change its zones and objects | [`map`] |
//! | Look up the types in `project.toml` | [`project`] |
//! | Play it with no window or GPU | [`runtime`] |
//! | Make a game in a window | `host`, behind the feature `host` |
//!
//! This plants a tree on the ground, and changes no other line of the file:
//!
//! ```no_run
//! use std::path::Path;
//!
//! use engine_core::glam::{DVec2, DVec3};
//! use engine_core::map::Change;
//! use engine_core::space::Transform;
//! use engine_core::store;
//!
//! let path = Path::new("valley.map");
//! let mut level = store::open(path, None)?;
//!
//! let at = DVec2::new(12.0, -30.0);
//! let zone = level.zone_at(at).ok_or("no zone is there")?;
//! let height = level.ground_height(at).ok_or("no ground is there")?;
//! let pos = DVec3::new(at.x, height, at.y) - zone.centre();
//!
//! let mut draft = level.draft();
//! draft.add(zone.id(), &[("tree".into(), Change::to(Transform::at(pos)))])?;
//! let (mut patch, _warnings) = draft.finish()?;
//! level.map.apply(&mut patch);
//!
//! store::save(&level.map, path)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! What this documentation shows is stable. The crates behind it, such as `engine-map`, are private and may change.
//! The only other crates in the API are [`glam`], and with `host`, `egui` and `wgpu`. Use the re-exported ones.

#![warn(missing_docs)]

pub mod assets;
#[cfg(feature = "host")]
pub mod host;
pub mod map;
pub mod project;
pub mod runtime;
pub mod space;
pub mod store;

pub use engine_level::Level;
pub use glam;

#[cfg(all(doctest, feature = "host"))]
#[doc = include_str!("../../docs/games.md")]
struct ExamplesOfTheManual;
