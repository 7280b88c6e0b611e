//! The kinds of shape.

use engine_map::Name;
use engine_map::prelude::*;
use engine_map::project::{Project, Style};
use engine_map::syntax::name::same_word;
use engine_map::syntax::relation::ROUTE;
use serde::{Deserialize, Serialize};

use super::catalogue;
use super::option::ShapeOption;

/// They are listed in the order in which they apply, unless their `Order` says otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    Area,
    Lake,
    River,
    #[default]
    Road,
    Line,
    /// It makes nothing, and only leads a patrol or a platform.
    Route,
}

impl Kind {
    /// In the order in which they are offered.
    pub const ALL: [Self; 6] = [Self::Road, Self::River, Self::Lake, Self::Area, Self::Line, Self::Route];

    /// The name of its type in a map.
    pub fn word(self) -> &'static str {
        match self {
            Self::Road => "road",
            Self::River => "river",
            Self::Lake => "lake",
            Self::Area => "area",
            Self::Line => "line",
            Self::Route => ROUTE,
        }
    }

    pub fn named(type_name: &Name) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| type_name.as_str().eq_ignore_ascii_case(kind.word()))
    }

    pub fn options(self) -> &'static [ShapeOption] {
        match self {
            Self::Road => catalogue::OF_ROADS,
            Self::River => catalogue::OF_RIVERS,
            Self::Lake => catalogue::OF_LAKES,
            Self::Area => catalogue::OF_AREAS,
            Self::Line => catalogue::OF_LINES,
            Self::Route => catalogue::OF_ROUTES,
        }
    }

    /// The option that scripts and styles know by a key.
    pub fn option(self, key: &str) -> Option<&'static ShapeOption> {
        self.options().iter().find(|option| option.key == key)
    }

    /// The option that a map writes as a property.
    pub fn option_of_property(self, property: &str) -> Option<&'static ShapeOption> {
        self.options().iter().find(|option| same_word(option.property, property))
    }

    /// The styles of a project that are for this kind.
    pub fn styles(self, project: &Project) -> impl Iterator<Item = &Style> {
        project.styles().iter().filter(move |style| Self::named(&style.shape) == Some(self))
    }

    pub fn fewest_points(self) -> usize {
        match self {
            Self::Lake => 1,
            Self::Road | Self::River | Self::Line | Self::Route => 2,
            Self::Area => 3,
        }
    }

    /// Whether each of its points can have a width and a height.
    pub fn has_width(self) -> bool {
        matches!(self, Self::Road | Self::River)
    }

    /// Whether it has two ends, and so can be split, joined and reversed.
    pub fn has_ends(self) -> bool {
        matches!(self, Self::Road | Self::River | Self::Line | Self::Route)
    }
}
