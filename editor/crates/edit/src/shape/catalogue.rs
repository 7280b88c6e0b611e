//! Every option of a shape, and which kinds have it. Maps hold only what differs from a default, so none may change.

use super::option::OptionKind::{Categories, Choice, Colour, Flag, Mix, Number, Span, Texture, Textures, Whole};
use super::option::ShapeOption;

pub const WIDTHS: [f64; 2] = [0.5, 200.0];
pub const HEIGHTS: [f64; 2] = [-1e6, 1e6];

pub(super) const OF_ROADS: &[ShapeOption] = &[
    WIDTH,
    GRADE,
    BANK_SLOPE,
    with_default(TEXTURE, &["road"]),
    CURVED,
    CLOSED,
    BRIDGE,
    LAMPS,
    LAMP_SPACING,
    FENCES,
    SIDE,
    VERGE,
    CLEARS,
    ORDER,
];

pub(super) const OF_RIVERS: &[ShapeOption] = &[
    with_default(WIDTH, &["8"]),
    DEPTH,
    BANK_SLOPE,
    with_default(TEXTURE, &["sand"]),
    CURVED,
    FLOW,
    CLARITY,
    RIPPLES,
    TINT,
    CLEARS,
    ORDER,
];

pub(super) const OF_LAKES: &[ShapeOption] =
    &[LEVEL, SEA, with_default(TEXTURE, &["sand"]), CLARITY, RIPPLES, TINT, CLEARS, ORDER];

pub(super) const OF_AREAS: &[ShapeOption] = &[
    TYPES,
    DENSITY,
    COUNT,
    SPACING,
    EDGE,
    CLUMPING,
    CLUMP_SIZE,
    SLOPE,
    HEIGHT,
    KEEP_OFF,
    KEEP_OFF_BLOCKED,
    KEEP_OFF_ROADS,
    KEEP_OFF_WATER,
    MARGIN,
    SCALE,
    TILT,
    RANDOM_YAW,
    SEED,
    with_default(CURVED, &["false"]),
    CLEARING,
    TEXTURE,
    FLATTEN,
    LEVEL,
    BANK_SLOPE,
    CLEARS,
    ORDER,
];

pub(super) const OF_ROUTES: &[ShapeOption] = &[CLOSED];

pub(super) const OF_LINES: &[ShapeOption] = &[
    TYPES,
    INTERVAL,
    OFFSET,
    CORNER,
    END,
    GATE,
    with_default(CURVED, &["false"]),
    CLOSED,
    KEEP_OFF_ROADS,
    KEEP_OFF_WATER,
    with_default(SCALE, &["1", "1"]),
    TILT,
    with_default(RANDOM_YAW, &["false"]),
    SEED,
    ORDER,
];

const fn with_default(option: ShapeOption, default: &'static [&'static str]) -> ShapeOption {
    ShapeOption { default, ..option }
}

pub const WIDTH: ShapeOption = ShapeOption {
    key: "width",
    property: "Width",
    label: "Width",
    kind: Number(WIDTHS),
    default: &["6"],
    help: "Its width, at the points that have none of their own",
};

pub const CURVED: ShapeOption = ShapeOption {
    key: "curved",
    property: "Curved",
    label: "Curved",
    kind: Flag,
    default: &["true"],
    help: "Whether it bends smoothly through the points that do not say",
};

pub const CLOSED: ShapeOption = ShapeOption {
    key: "closed",
    property: "Closed",
    label: "Closed",
    kind: Flag,
    default: &["false"],
    help: "Whether its last point leads back to its first",
};

pub const ORDER: ShapeOption = ShapeOption {
    key: "order",
    property: "Order",
    label: "Order",
    kind: Number([-1e6, 1e6]),
    default: &["0"],
    help: "Shapes with a lower number apply first",
};

pub const TEXTURE: ShapeOption = ShapeOption {
    key: "texture",
    property: "Texture",
    label: "Paint",
    kind: Texture,
    default: &[],
    help: "The ground texture that it paints",
};

pub const BANK_SLOPE: ShapeOption = ShapeOption {
    key: "bank_slope",
    property: "BankSlope",
    label: "Banks",
    kind: Number([5.0, 80.0]),
    default: &["28"],
    help: "The slope of its banks, in degrees",
};

pub const CLEARS: ShapeOption = ShapeOption {
    key: "clears",
    property: "Clears",
    label: "Clears",
    kind: Categories,
    default: &["Nature"],
    help: "The types and categories of plain objects that it takes away while it is in their place",
};

pub const GRADE: ShapeOption = ShapeOption {
    key: "grade",
    property: "Grade",
    label: "Grade",
    kind: Number([0.0, 100.0]),
    default: &["12"],
    help: "Its greatest rise over 100 units",
};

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

pub const LEVEL: ShapeOption = ShapeOption {
    key: "level",
    property: "Level",
    label: "Level",
    kind: Number(HEIGHTS),
    default: &[],
    help: "Its height in the world. With none, the ground decides",
};

pub const SEA: ShapeOption = ShapeOption {
    key: "sea",
    property: "Sea",
    label: "Sea",
    kind: Flag,
    default: &["false"],
    help: "Whether it covers all ground below its level, joined to its point or not",
};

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

pub const CLEARING: ShapeOption = ShapeOption {
    key: "clearing",
    property: "Clearing",
    label: "Clearing",
    kind: Flag,
    default: &["false"],
    help: "Whether other areas keep out of it",
};

pub const FLATTEN: ShapeOption = ShapeOption {
    key: "flatten",
    property: "Flatten",
    label: "Flatten",
    kind: Flag,
    default: &["false"],
    help: "Whether it levels the ground, as a plot to build on",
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
