//! The options of rivers and lakes.

use crate::shape::option::OptionKind::{Colour, Flag, Number};
use crate::shape::option::ShapeOption;

pub const DEPTH: ShapeOption = ShapeOption {
    key: "depth",
    property: "Depth",
    label: "Depth",
    kind: Number([0.1, 100.0]),
    default: &["1.5"],
    help: "How far its bed is below its banks",
};

pub const FLOW: ShapeOption = ShapeOption {
    key: "flow",
    property: "Flow",
    label: "Flow",
    kind: Number([0.0, 10.0]),
    default: &["1"],
    help: "How fast its water flows, in units a second",
};

pub const CLARITY: ShapeOption = ShapeOption {
    key: "clarity",
    property: "Clarity",
    label: "Clarity",
    kind: Number([0.1, 30.0]),
    default: &["4"],
    help: "How far one can see through its water",
};

pub const RIPPLES: ShapeOption = ShapeOption {
    key: "ripples",
    property: "Ripples",
    label: "Ripples",
    kind: Number([0.0, 1.0]),
    default: &["0.4"],
    help: "From 0 for a mirror to 1 for a choppy surface",
};

pub const TINT: ShapeOption = ShapeOption {
    key: "tint",
    property: "Tint",
    label: "Tint",
    kind: Colour,
    default: &["#ffffff"],
    help: "What the colour of its water is multiplied with",
};

pub const SEA: ShapeOption = ShapeOption {
    key: "sea",
    property: "Sea",
    label: "Sea",
    kind: Flag,
    default: &["false"],
    help: "Whether it covers all ground below its level, joined to its point or not",
};
