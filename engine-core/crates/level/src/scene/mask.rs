//! Which objects a designer has put out of sight.

use std::collections::BTreeSet;

use engine_map::prelude::*;
use engine_map::{Name, Object, ObjectId, Page};

/// Some objects, and every object of some types or on some layers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    pub objects: BTreeSet<ObjectId>,
    pub types: BTreeSet<Name>,
    /// `None` stands for the objects that are on no layer.
    pub layers: BTreeSet<Option<Name>>,
}

impl Marks {
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty() && self.types.is_empty() && self.layers.is_empty()
    }

    pub fn holds(&self, object: &Object<'_>) -> bool {
        self.objects.contains(&object.id())
            || (!self.types.is_empty() && self.types.contains(object.type_name()))
            || self.holds_layer_of(object)
    }

    fn holds_layer_of(&self, object: &Object<'_>) -> bool {
        !self.layers.is_empty() && !object.is_terrain() && self.layers.iter().any(|own| own.as_ref() == object.layer())
    }

    fn may_touch(&self, page: &Page) -> bool {
        !self.layers.is_empty()
            || page.may_hold_any(&self.objects)
            || page.content.types.iter().any(|name| self.types.contains(name))
    }
}

/// What is left out of drawing and picking.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mask {
    pub hidden: Marks,
    /// While this is set, only these show, with the ground to judge them by.
    pub isolated: Option<Marks>,
    /// The cut-away: whatever has its origin at this height in the world, or above it, is hidden.
    pub cut_above: Option<f64>,
    /// Sculptable ground that is higher than this in the world is drawn and picked as if it were dug down to it.
    pub ground_level: Option<f64>,
}

impl Mask {
    pub fn is_empty(&self) -> bool {
        self.hidden.is_empty() && self.isolated.is_none() && self.cut_above.is_none() && self.ground_level.is_none()
    }

    pub fn hides(&self, object: &Object<'_>) -> bool {
        self.has_put_away(object) || self.cuts_away(object)
    }

    fn cuts_away(&self, object: &Object<'_>) -> bool {
        self.cut_above.is_some_and(|height| !object.is_terrain() && object.world_transform().pos.y >= height)
    }

    /// Whether an object is hidden wherever it goes, unlike one that is only cut away.
    pub fn has_put_away(&self, object: &Object<'_>) -> bool {
        self.hidden.holds(object)
            || self.isolated.as_ref().is_some_and(|only| !only.holds(object) && !object.is_terrain())
    }

    /// Whether it may hide any object of a page.
    pub(super) fn may_touch(&self, page: &Page) -> bool {
        self.isolated.is_some() || self.cut_above.is_some() || self.hidden.may_touch(page)
    }
}
