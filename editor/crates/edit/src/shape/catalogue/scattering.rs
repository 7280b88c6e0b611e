//! The options for what an area scatters, of which a line has some too.

use super::HEIGHTS;
use crate::shape::option::OptionKind::{Flag, Mix, Number, Span, Textures, Whole};
use crate::shape::option::ShapeOption;

pub const TYPES: ShapeOption = ShapeOption {
    key: "types",
    property: "Types",
    label: "Types",
    kind: Mix,
    default: &[],
    help: "The types and prefabs that it places, each with its weight",
};

pub const SEED: ShapeOption = ShapeOption {
    key: "seed",
    property: "Seed",
    label: "Seed",
    kind: Whole([0.0, 1e15]),
    default: &["1"],
    help: "The same seed gives the same result",
};

pub const DENSITY: ShapeOption = ShapeOption {
    key: "density",
    property: "Density",
    label: "Density",
    kind: Number([0.001, 1000.0]),
    default: &["3"],
    help: "Objects in 10 by 10, before the other limits thin them",
};

pub const COUNT: ShapeOption = ShapeOption {
    key: "count",
    property: "Count",
    label: "Or a count",
    kind: Whole([0.0, 1e6]),
    default: &[],
    help: "How many objects it has in all, whatever the density",
};

pub const SPACING: ShapeOption = ShapeOption {
    key: "spacing",
    property: "Spacing",
    label: "Spacing",
    kind: Number([0.0, 100.0]),
    default: &["2.5"],
    help: "The least distance to any other object",
};

pub const EDGE: ShapeOption = ShapeOption {
    key: "edge",
    property: "Edge",
    label: "Soft edge",
    kind: Number([0.0, 100.0]),
    default: &["6"],
    help: "Over what distance it thins out towards its outline",
};

pub const CLUMPING: ShapeOption = ShapeOption {
    key: "clumping",
    property: "Clumping",
    label: "Clumping",
    kind: Number([0.0, 1.0]),
    default: &["0"],
    help: "From 0 for an even spread to 1 for clumps with glades between them",
};

pub const CLUMP_SIZE: ShapeOption = ShapeOption {
    key: "clump_size",
    property: "ClumpSize",
    label: "Clump size",
    kind: Number([1.0, 1000.0]),
    default: &["24"],
    help: "About how wide a clump is",
};

pub const SLOPE: ShapeOption = ShapeOption {
    key: "slope",
    property: "Slopes",
    label: "Slope",
    kind: Span([0.0, 90.0]),
    default: &["0", "35"],
    help: "The gentlest and the steepest ground, in degrees",
};

pub const HEIGHT: ShapeOption = ShapeOption {
    key: "height",
    property: "Heights",
    label: "Height",
    kind: Span(HEIGHTS),
    default: &[],
    help: "The lowest and the highest ground, in the world",
};

pub const KEEP_OFF: ShapeOption = ShapeOption {
    key: "keep_off",
    property: "KeepOff",
    label: "Keep off",
    kind: Textures,
    default: &[],
    help: "The ground textures to stay off",
};

pub const KEEP_OFF_BLOCKED: ShapeOption = ShapeOption {
    key: "keep_off_blocked",
    property: "KeepOffBlocked",
    label: "Off blocked",
    kind: Flag,
    default: &["true"],
    help: "Whether it stays off blocked ground",
};

pub const KEEP_OFF_ROADS: ShapeOption = ShapeOption {
    key: "keep_off_roads",
    property: "KeepOffRoads",
    label: "Off roads",
    kind: Flag,
    default: &["true"],
    help: "Whether it stays off roads",
};

pub const KEEP_OFF_WATER: ShapeOption = ShapeOption {
    key: "keep_off_water",
    property: "KeepOffWater",
    label: "Off water",
    kind: Flag,
    default: &["true"],
    help: "Whether it stays out of rivers and lakes",
};

pub const MARGIN: ShapeOption = ShapeOption {
    key: "margin",
    property: "Margin",
    label: "Margin",
    kind: Number([0.0, 20.0]),
    default: &["0.8"],
    help: "How far it stays from what it keeps off",
};

pub const SCALE: ShapeOption = ShapeOption {
    key: "scale",
    property: "Sizes",
    label: "Scale",
    kind: Span([0.001, 1000.0]),
    default: &["0.8", "1.25"],
    help: "The least and the greatest scale of an object",
};

pub const TILT: ShapeOption = ShapeOption {
    key: "tilt",
    property: "Tilt",
    label: "Tilt",
    kind: Number([0.0, 90.0]),
    default: &["0"],
    help: "The most that an object leans, in degrees",
};

pub const RANDOM_YAW: ShapeOption = ShapeOption {
    key: "random_yaw",
    property: "RandomYaw",
    label: "Random yaw",
    kind: Flag,
    default: &["true"],
    help: "Whether each object is turned at random",
};
