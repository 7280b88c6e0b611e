//! Which options each kind of shape has. The options themselves are in this folder's other files, by their subject.
//!
//! Maps hold only what differs from a default, so no default may change.

mod course;
mod rows;
mod scattering;
mod water;

use super::option::ShapeOption;

pub use course::*;
pub use rows::*;
pub use scattering::*;
pub use water::*;

/// The least and the greatest width of a shape.
pub const WIDTHS: [f64; 2] = [0.5, 200.0];
/// The least and the greatest height in the world that a shape can name.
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
