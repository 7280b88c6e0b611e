//! What a difference or a conflict is about, and where in the world to show it.

use engine_base::space::Transform;
use engine_map::{Declaration, Name, Zone};

/// Names a zone or an object in all the versions of a merge, by its index in the first of them that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    Base(usize),
    Ours(usize),
    Theirs(usize),
}

/// What a difference or a conflict is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    /// The map's encoding and line ends, or else the whole file.
    File,
    Zone(Key),
    /// One model declaration of a zone.
    Model(Key, Name),
    Object(Key),
    /// The comments in and above a zone, or with `None` those around all the zones.
    Comments(Option<Key>),
    /// A terrain image, by its path.
    Image(String),
    /// How two zones fit together. With one zone twice, how its objects fit its ground.
    Fit(Key, Key),
    /// A key of `project.toml`, or with an empty name the whole file.
    Setting(String),
    Prefab(Name),
}

/// Where in the world something is in one version, and what it looks like.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub at: Transform,
    pub model: Option<Declaration>,
    /// Half the width of a zone or a patch of ground. It is 0 for an object.
    pub half_width: f64,
}

impl Figure {
    /// The figure of a whole zone. No model is loaded, so a zone without `Size` is taken to end at its furthest object.
    pub(super) fn of_zone(zone: &Zone) -> Self {
        const LEAST_HALF_WIDTH: f64 = 16.0;
        let half_width = match zone.terrain().and_then(|terrain| terrain.size) {
            Some(size) => size.max_element() / 2.0,
            None => {
                let objects = zone.objects().filter(|object| !object.is_terrain());
                objects.map(|object| object.transform().pos.abs().max_element()).fold(LEAST_HALF_WIDTH, f64::max)
            }
        };
        Self { at: Transform { pos: zone.centre(), ..Transform::IDENTITY }, model: None, half_width }
    }
}
