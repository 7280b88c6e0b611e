//! The workspaces, each of which sets the window up for one job, and what the viewport shows in each.

use serde::{Deserialize, Serialize};

/// The names of the variants are stored in the settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Workspace {
    Land,
    #[default]
    Build,
    Light,
    Gameplay,
    Review,
}

impl Workspace {
    /// In the order in which a level is made.
    pub const ALL: [Self; 5] = [Self::Land, Self::Build, Self::Light, Self::Gameplay, Self::Review];

    pub fn title(self) -> &'static str {
        match self {
            Self::Land => "Land",
            Self::Build => "Build",
            Self::Light => "Light",
            Self::Gameplay => "Gameplay",
            Self::Review => "Review",
        }
    }

    /// What it shows until the user changes that.
    pub fn usual_view(self) -> ViewSwitches {
        let nothing = ViewSwitches::default();
        match self {
            Self::Land => ViewSwitches { zone_borders: true, ..nothing },
            Self::Build => ViewSwitches { lamp_icons: true, gameplay_icons: true, ..nothing },
            Self::Light => ViewSwitches { lamp_icons: true, ..nothing },
            Self::Gameplay => ViewSwitches { lamp_icons: true, gameplay_icons: true, wires: true, ..nothing },
            Self::Review => ViewSwitches { gameplay_icons: true, ..nothing },
        }
    }
}

/// The switches of the viewport that each workspace has its own of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewSwitches {
    pub grid: bool,
    pub zone_borders: bool,
    pub contours: bool,
    pub slopes: bool,
    pub limits: bool,
    pub reach: bool,
    pub neutral_light: bool,
    pub lamp_icons: bool,
    pub gameplay_icons: bool,
    pub wires: bool,
}
