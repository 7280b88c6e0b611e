//! `Material`, and the name of its texture.

use glam::Vec3;

use super::error::XError;
use super::tokens::{Item, Tokens, is};
use crate::formats::spellings;
use crate::model::{Alpha, Material, TextureSlot, TextureSource, to_linear};

/// Where the specular power is among a material's numbers.
const POWER: usize = 4;

/// Reads the rest of a `Material`.
pub fn read<'a>(tokens: &mut impl Tokens<'a>) -> Result<Material, XError> {
    // Face colour, power, specular and emissive. Some exporters stop early.
    let mut numbers = [1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    for (index, number) in numbers.iter_mut().enumerate() {
        tokens.expect_more("the last colours of a material")?;
        if tokens.at_number() {
            *number = tokens.float()?.clamp(0.0, if index == POWER { f32::MAX } else { 1.0 });
        }
    }
    let mut source = None;
    while let Some(item) = tokens.child()? {
        let Item::Object { template, .. } = item else { continue };
        if is(template, "TextureFilename") {
            let name = tokens.string()?.trim_ascii();
            if source.is_none() && !name.is_empty() {
                source = Some(TextureSource::File(spellings::in_any_code_page(name)));
            }
        }
        tokens.skip_object()?;
    }
    let mut colour = Vec3::from_slice(&numbers).map(to_linear);
    // Exporters leave black under a texture that replaces the colour, and 0 for an alpha that they do not use.
    if source.is_some() && colour == Vec3::ZERO {
        colour = Vec3::ONE;
    }
    let opacity = if numbers[3] == 0.0 { 1.0 } else { numbers[3] };
    let texture = TextureSlot::of(source);
    let power = numbers[POWER];
    Ok(Material {
        colour: colour.extend(opacity),
        emissive: Vec3::from_slice(&numbers[8..]).map(to_linear),
        // This GGX lobe is as wide as the Blinn-Phong one of that power. A power of 0 means no highlight.
        roughness: (2.0 / (power + 2.0)).powf(0.25),
        specular: if power > 0.0 { Vec3::from_slice(&numbers[POWER + 1..]).max_element() } else { 0.0 },
        alpha: if opacity < 1.0 { Alpha::Blend } else { Alpha::AsTextureSuggests },
        // Direct3D multiplies the emissive light with the texture too.
        emissive_texture: texture.clone(),
        texture,
        ..Material::default()
    })
}

/// The name of a frame or a material, to show.
pub fn text(name: &[u8]) -> String {
    spellings::in_any_code_page(name).into_iter().next().unwrap_or_default()
}
