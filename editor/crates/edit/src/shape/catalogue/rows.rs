//! The options for what is laid along a road or a line.

use crate::shape::option::OptionKind::{Choice, Mix, Number};
use crate::shape::option::ShapeOption;

pub const BRIDGE: ShapeOption = ShapeOption {
    key: "bridge",
    property: "Bridge",
    label: "Bridge",
    kind: Mix,
    default: &["bridge"],
    help: "What is laid along the stretches that are bridges",
};

pub const LAMPS: ShapeOption = ShapeOption {
    key: "lamps",
    property: "Lamps",
    label: "Lamps",
    kind: Mix,
    default: &[],
    help: "What stands beside it at intervals",
};

pub const LAMP_SPACING: ShapeOption = ShapeOption {
    key: "lamp_spacing",
    property: "LampSpacing",
    label: "Lamps every",
    kind: Number([0.5, 1000.0]),
    default: &["16"],
    help: "The distance between those",
};

pub const FENCES: ShapeOption = ShapeOption {
    key: "fences",
    property: "Fences",
    label: "Fences",
    kind: Mix,
    default: &[],
    help: "What is laid end to end beside it",
};

pub const SIDE: ShapeOption = ShapeOption {
    key: "side",
    property: "Side",
    label: "Side",
    kind: Choice(&["both", "left", "right"]),
    default: &["both"],
    help: "Where its lamps and fences are, seen from its first point",
};

pub const VERGE: ShapeOption = ShapeOption {
    key: "verge",
    property: "Verge",
    label: "Verge",
    kind: Number([0.2, 50.0]),
    default: &["0.8"],
    help: "How far its lamps and fences are from its edge",
};

pub const INTERVAL: ShapeOption = ShapeOption {
    key: "spacing",
    property: "Spacing",
    label: "Spacing",
    kind: Number([0.1, 10000.0]),
    default: &[],
    help: "The distance between objects. With none, they stand end to end",
};

pub const OFFSET: ShapeOption = ShapeOption {
    key: "offset",
    property: "Offset",
    label: "Two rows",
    kind: Number([0.0, 100.0]),
    default: &["0"],
    help: "More than 0 makes two rows, this far to either side",
};

pub const CORNER: ShapeOption = ShapeOption {
    key: "corner",
    property: "Corner",
    label: "Corners",
    kind: Mix,
    default: &[],
    help: "What stands at each sharp corner",
};

pub const END: ShapeOption = ShapeOption {
    key: "end",
    property: "End",
    label: "Ends",
    kind: Mix,
    default: &[],
    help: "What stands at each end",
};

pub const GATE: ShapeOption = ShapeOption {
    key: "gate",
    property: "Gate",
    label: "Gates",
    kind: Mix,
    default: &[],
    help: "What stands at each point that is a gate. With none, a gate is a gap",
};
