//! A map: zones, their objects and locations, over the very text that they were read from.
//!
//! The text is the truth. Typed values are only ever read from it, so saving is concatenation, and a
//! clone of a [`Map`] is a snapshot that shares every page. To change a map, fill in a [`Draft`] and
//! [apply](Map::apply) the [`Patch`] that it gives.
//!
//! ```
//! use engine_core::map::{Change, Map};
//!
//! let text = "[zone 0\\]\n[nanoterra\\] Pos = 0; 0; 0; [\\nanoterra]\n\
//!             [well\\] Pos = 1.50; 0; 2.00; [\\well] // deep\n[\\zone 0]\n";
//! let mut map = Map::read(text)?;
//! let well = map.zones()[0].objects().find(|object| !object.is_terrain()).ok_or("no well")?.id();
//!
//! let mut change = Change::default();
//! change.pos[0] = Some(7.0);
//! let mut draft = map.draft();
//! draft.change([(well, change)])?;
//! let (mut patch, _warnings) = draft.finish()?;
//!
//! map.apply(&mut patch);
//! assert_eq!(map.to_bytes(), text.replace("1.50", "7").as_bytes());
//! map.apply(&mut patch);
//! assert_eq!(map.to_bytes(), text.as_bytes());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use engine_map::{
    Change, Declaration, Draft, EditError, Location, Map, MeshKind, Name, Object, ObjectId, Patch, Property, ReadError,
    Terrain, Zone, ZoneId,
};
