//! Heightmaps in PNG, and in every other format that a texture can have.

use std::io::Cursor;

use editor_edit::commands::land::Field;
use glam::UVec2;
use image::DynamicImage;

use super::error::Fault;
use super::samples::{RANGE_KEYWORD, Samples, Unit, field_from_top, from_top, parse_range, word_of_share, write_range};

/// Makes one value of a pixel's red and its alpha.
pub type Channel = fn(f32, f32) -> f32;

pub fn red(red: f32, _alpha: f32) -> f32 {
    red
}

pub fn red_over_black(red: f32, alpha: f32) -> f32 {
    red * alpha
}

pub fn decode(bytes: &[u8], channel: Channel) -> Result<Samples, Fault> {
    let image = engine_assets::decode_upright(bytes)?;
    let (field, unit) = if let Some(flat) = image.as_flat_samples_u8() {
        (field_of(&image, flat.samples, u8::MAX.into(), channel), Unit::Share)
    } else if let Some(flat) = image.as_flat_samples_u16() {
        (field_of(&image, flat.samples, u16::MAX.into(), channel), Unit::Share)
    } else {
        let floats = image.as_flat_samples_f32().expect("what has neither 8 nor 16 bits has floats");
        (field_of(&image, floats.samples, 1.0, channel), Unit::Float)
    };
    Ok(Samples { field, unit, range: recorded_range(bytes)? })
}

fn field_of<T: Copy + Sync + Into<f32>>(image: &DynamicImage, samples: &[T], white: f32, channel: Channel) -> Field {
    let channels = usize::from(image.color().channel_count());
    let has_alpha = image.color().has_alpha();
    field_from_top(UVec2::new(image.width(), image.height()), |index| {
        let share = |channel: usize| samples[index * channels + channel].into() / white;
        channel(share(0), if has_alpha { share(channels - 1) } else { 1.0 })
    })
}

fn recorded_range(bytes: &[u8]) -> Result<Option<[f64; 2]>, Fault> {
    // Of these formats, only PNG records a range.
    let Ok(reader) = png::Decoder::new(Cursor::new(bytes)).read_info() else { return Ok(None) };
    let chunks = &reader.info().uncompressed_latin1_text;
    chunks.iter().find(|chunk| chunk.keyword == RANGE_KEYWORD).map(|chunk| parse_range(&chunk.text)).transpose()
}

/// A 16-bit grey PNG, with the range in a text chunk.
pub fn encode_png(shares: &Field, range: [f64; 2]) -> Result<Vec<u8>, png::EncodingError> {
    let pixels: Vec<u8> = from_top(shares).flat_map(|share| word_of_share(share).to_be_bytes()).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, shares.size().x, shares.size().y);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.set_compression(png::Compression::Fast);
    encoder.add_text_chunk(RANGE_KEYWORD.to_owned(), write_range(range))?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(bytes)
}
