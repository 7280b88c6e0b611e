//! The options that say how a shape runs and what it does to the ground, which most kinds have.

use super::{HEIGHTS, WIDTHS};
use crate::shape::option::OptionKind::{Categories, Flag, Number, Texture};
use crate::shape::option::ShapeOption;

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

pub const LEVEL: ShapeOption = ShapeOption {
    key: "level",
    property: "Level",
    label: "Level",
    kind: Number(HEIGHTS),
    default: &[],
    help: "Its height in the world. With none, the ground decides",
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
