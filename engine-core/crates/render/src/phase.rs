//! The draw phases, which put the work of all features in order, and the attachments that each draws into.

use crate::view::{Quality, ViewMode};

/// A step of the frame. They run in the order listed, and within one, features draw in the order of their registration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Depth as the sun sees it. It runs once for each cascade, at high quality only.
    SunShadow,
    /// Depth as a lamp sees it, once for each face of a cube, at high quality only.
    LampShadow,
    /// Depth as the camera sees it, with one sample a pixel, at high quality only.
    Prepass,
    /// The depth of the nearest water, in a frame that has a river. Where two waters meet, only that one is drawn.
    WaterDepth,
    /// Objects that hide what is behind them.
    Opaque,
    /// The ground. It comes after the objects, so that what they hide of it is never shaded.
    Ground,
    /// What fills the pixels that are still empty.
    Background,
    /// What is blended over the scene, and reads its depth.
    Water,
    /// What is blended over the scene, tested against its depth.
    Transparent,
    /// The shapes of the selected things, into the outline mask.
    SelectedMask,
    /// The shapes of the hovered things, into the outline mask.
    HoveredMask,
    /// What is blended over the finished picture, with no depth.
    Overlay,
}

/// What is compiled into every shader of a frame's scene, or left out of them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shading {
    pub quality: Quality,
    pub mode: ViewMode,
    /// Whether any lamp reaches into the picture.
    pub has_lamps: bool,
    pub has_panorama: bool,
    /// Whether the environment has fog of its own.
    pub has_fog: bool,
    /// Whether ambient occlusion is measured in the picture.
    pub has_occlusion: bool,
}

/// The attachments of a phase. Phases with the same output can share a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Output {
    SunShadowMap,
    LampShadowMap,
    Prepass,
    /// Colour and depth, with as many samples as the quality has.
    Scene(Shading),
    /// The scene's colour alone, so that its depth can be read meanwhile.
    SceneColour(Shading),
    /// The red channel of the outline mask.
    SelectedMask,
    /// The green channel of the outline mask.
    HoveredMask,
    /// One texture of colour, such as the finished picture.
    Texture(wgpu::TextureFormat),
}

impl Phase {
    pub fn output(self, shading: Shading) -> Output {
        match self {
            Self::SunShadow => Output::SunShadowMap,
            Self::LampShadow => Output::LampShadowMap,
            Self::Prepass | Self::WaterDepth => Output::Prepass,
            // With no prepass, the depth that water reads is the scene's own.
            Self::Water if shading.quality == Quality::Low => Output::SceneColour(shading),
            Self::Opaque | Self::Ground | Self::Background | Self::Water | Self::Transparent => Output::Scene(shading),
            Self::SelectedMask => Output::SelectedMask,
            Self::HoveredMask => Output::HoveredMask,
            Self::Overlay => Output::Texture(crate::target::COLOUR_FORMAT),
        }
    }

    /// Whether it wants only the shapes of things, unlit. Whatever is solid draws in these phases too.
    pub fn is_unlit(self) -> bool {
        matches!(self, Self::SunShadow | Self::LampShadow | Self::Prepass | Self::SelectedMask | Self::HoveredMask)
    }
}

impl Output {
    /// How it is shaded, if it is the scene.
    pub fn shading(self) -> Option<Shading> {
        if let Self::Scene(shading) | Self::SceneColour(shading) = self { Some(shading) } else { None }
    }

    pub fn is_scene(self) -> bool {
        self.shading().is_some()
    }

    pub fn is_shadow_map(self) -> bool {
        matches!(self, Self::SunShadowMap | Self::LampShadowMap)
    }
}
