//! The tag by which an object says that a shape made it: `GeneratedBy = wood; 120:-75; 9f3a1c;`.
//!
//! The values are the shape's id without its `@`, the object's **slot** in that shape, and a stamp of what it was made
//! as. The tag is no reference, so to everything but the shape a generated object is an ordinary one.

use super::uid::Uid;

pub const GENERATED_BY: &str = "GeneratedBy";
/// How many hexadecimal digits a stamp has.
pub const STAMP_LENGTH: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub struct GeneratedTag {
    pub shape: Uid,
    pub slot: String,
    pub stamp: String,
}

impl GeneratedTag {
    /// `None` for values that are a game's own data.
    pub fn read(values: Vec<String>) -> Option<Self> {
        let [shape, slot, stamp] = <[String; 3]>::try_from(values).ok()?;
        let is_stamp = stamp.len() == STAMP_LENGTH && stamp.bytes().all(|digit| digit.is_ascii_hexdigit());
        is_stamp.then_some(Self { shape: Uid::parse(&format!("@{shape}"))?, slot, stamp })
    }

    pub fn values(self) -> Vec<String> {
        vec![self.shape.as_str()[1..].to_owned(), self.slot, self.stamp]
    }
}

/// The text of an object's tag as far as the shape's id, if it is spelt as the editor spells it.
pub(super) fn start_of_tag(object: &str) -> Option<&str> {
    let start = object.rfind('G').filter(|start| object[*start..].starts_with(GENERATED_BY))?;
    let length = object[start..].find(';')?;
    Some(&object[start..start + length])
}
