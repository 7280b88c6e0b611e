//! Reads, edits, draws and plays zone-based outdoor worlds in the tagged map format.
//!
//! ```
//! use engine_core::map::{Change, Map};
//!
//! let text = "[zone 0\\]\n[nanoterra\\] Pos = 0; 0; 0; [\\nanoterra]\n\
//!             [well\\] Pos = 1.50; 0; 2.00; [\\well] // deep\n[\\zone 0]\n";
//! let mut map = Map::read(text)?;
//! let well = map.zones()[0].objects().find(|object| !object.is_terrain()).ok_or("no well")?.id();
//!
//! let mut draft = map.draft();
//! draft.change([(well, Change { pos: [Some(7.0), None, None], ..Change::default() })])?;
//! let (mut patch, _warnings) = draft.finish()?;
//! map.apply(&mut patch);
//!
//! assert_eq!(map.to_bytes(), text.replace("1.50", "7").as_bytes());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`store::open`] opens a map file with its project and assets, and [`runtime::Play`] walks through it.
//! Whatever this documentation does not show is for the editor alone, and may change.

#![warn(missing_docs)]

// Each module uses only those above it.
#[doc(hidden)]
pub mod fingerprint;

#[doc(hidden)]
pub mod meter;

pub mod space;

#[doc(hidden)]
pub mod syntax;

pub mod map;

pub mod project;

pub mod assets;

#[doc(hidden)]
pub mod terrain;

#[doc(hidden)]
pub mod images;

mod level;

pub mod store;

#[doc(hidden)]
pub mod scene;

pub mod runtime;

#[cfg(feature = "render")]
#[doc(hidden)]
pub mod render;

#[cfg(feature = "host")]
pub mod host;

pub use glam;
pub use level::Level;
