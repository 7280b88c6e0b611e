//! Conversions between sRGB and linear light.

use glam::Vec4;

/// An sRGB channel from 0 to 1 as linear light.
pub fn to_linear(channel: f32) -> f32 {
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}

/// Linear light as an sRGB channel from 0 to 1.
pub fn to_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// Four channels from 0 to 1 as bytes.
pub fn colour_bytes(colour: Vec4) -> [u8; 4] {
    colour.to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
}
