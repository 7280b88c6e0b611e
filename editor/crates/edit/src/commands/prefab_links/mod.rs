//! How an instance is linked to its prefab, and kept in step with it.
//!
//! A linked prefab's file is a small map: one group with the id `@prefab`, and **pieces** in it that each have an id,
//! their **key**. Read, it is a [`Template`]. An **instance** is a group that names the prefab, and holds a finished
//! copy of each piece, marked with its key.
//!
//! A piece follows its prefab in every **field** but those that it lists as **overrides**: its type, its parent, each
//! vector of its transform within that parent, and each property. The editor keeps those lists as it edits
//! (`overrides`). Whatever else differs is out of date, and `update` puts it right. `capture` goes the other way, from
//! an instance to the file.
//!
//! A prefab's file may hold instances of other prefabs, and is brought up to date in memory in just the same way. In a
//! map, a piece always links to its outermost prefab. `release` relinks the pieces that leave that.

pub mod capture;
pub mod instance;
pub mod listing;
pub mod overrides;
pub mod release;
mod template;
mod templates;
pub mod update;
pub mod values;

pub use template::{Piece, Template, is_own_instance, owner_of, root_key};
pub use templates::{TemplateError, Templates};
