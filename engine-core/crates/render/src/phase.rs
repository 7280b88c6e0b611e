//! The draw phases, which put the work of all features in order, and the attachments that each draws into.

use crate::view::Quality;

/// A step of the frame. They run in the order listed, and within one, features draw in the order of their registration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Depth as the sun sees it. It runs once for each cascade, at high quality only.
    Shadow,
    /// Objects that hide what is behind them.
    Opaque,
    /// The ground. It comes after the objects, so that what they hide of it is never shaded.
    Ground,
    /// What fills the pixels that are still empty.
    Background,
    /// What is blended over the scene, tested against its depth.
    Transparent,
    /// The shapes of the selected things, into the outline mask.
    SelectedMask,
    /// The shapes of the hovered things, into the outline mask.
    HoveredMask,
    /// What is blended over the finished picture, with no depth.
    Overlay,
}

/// The attachments of a phase. Phases with the same output can share a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Output {
    ShadowMap,
    /// Colour and depth, with as many samples as the quality has.
    Scene(Quality),
    /// The red channel of the outline mask.
    SelectedMask,
    /// The green channel of the outline mask.
    HoveredMask,
    /// The colour of the finished picture.
    Picture,
}

impl Phase {
    /// The phases that share the scene's render pass.
    pub const SCENE: [Self; 4] = [Self::Opaque, Self::Ground, Self::Background, Self::Transparent];

    pub fn output(self, quality: Quality) -> Output {
        match self {
            Self::Shadow => Output::ShadowMap,
            Self::Opaque | Self::Ground | Self::Background | Self::Transparent => Output::Scene(quality),
            Self::SelectedMask => Output::SelectedMask,
            Self::HoveredMask => Output::HoveredMask,
            Self::Overlay => Output::Picture,
        }
    }

    /// Whether it wants only the shapes of things, unlit. Whatever is solid draws in these phases too.
    pub fn is_unlit(self) -> bool {
        matches!(self, Self::Shadow | Self::SelectedMask | Self::HoveredMask)
    }
}

impl Output {
    pub fn is_scene(self) -> bool {
        matches!(self, Self::Scene(_))
    }
}
