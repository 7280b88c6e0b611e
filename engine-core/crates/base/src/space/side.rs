//! The four sides of a zone.

use easy_ext::ext;
use glam::DVec2;

/// A side of a zone, as seen from above with +Z up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Towards -X.
    Left,
    /// Towards +Z.
    Top,
    /// Towards +X.
    Right,
    /// Towards -Z.
    Bottom,
}

impl Side {
    /// The sides in the order that `Neighbors` lists them.
    pub const ALL: [Self; 4] = [Self::Left, Self::Top, Self::Right, Self::Bottom];

    /// The side across the zone.
    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// The way out over this side, as X and Z.
    pub fn outward(self) -> DVec2 {
        [DVec2::NEG_X, DVec2::Y, DVec2::X, DVec2::NEG_Y][self as usize]
    }
}

/// A side's direction and name.
#[ext(SideExt)]
pub impl Side {
    /// The way along this side in which X or Z grows.
    fn along(self) -> DVec2 {
        self.outward().perp().abs()
    }

    /// The side's name in lower case.
    fn name(self) -> &'static str {
        ["left", "top", "right", "bottom"][self as usize]
    }
}
