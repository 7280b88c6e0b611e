//! Which objects a designer has put out of sight.

use std::collections::BTreeSet;

use engine_map::{Name, Object, ObjectId, Page};

/// Some objects, and every object of some types.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    pub objects: BTreeSet<ObjectId>,
    pub types: BTreeSet<Name>,
}

impl Marks {
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty() && self.types.is_empty()
    }

    pub fn holds(&self, object: &Object<'_>) -> bool {
        self.objects.contains(&object.id()) || (!self.types.is_empty() && self.types.contains(object.type_name()))
    }

    fn may_touch(&self, page: &Page) -> bool {
        page.may_hold_any(&self.objects) || page.content.types.iter().any(|name| self.types.contains(name))
    }
}

/// What is left out of drawing and picking.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mask {
    pub hidden: Marks,
    /// While this is set, only these show, with the ground to judge them by.
    pub isolated: Option<Marks>,
}

impl Mask {
    pub fn is_empty(&self) -> bool {
        self.hidden.is_empty() && self.isolated.is_none()
    }

    pub fn hides(&self, object: &Object<'_>) -> bool {
        self.hidden.holds(object)
            || self.isolated.as_ref().is_some_and(|only| !only.holds(object) && !object.is_terrain())
    }

    /// Whether it may hide any object of a page.
    pub(super) fn may_touch(&self, page: &Page) -> bool {
        self.isolated.is_some() || self.hidden.may_touch(page)
    }
}
