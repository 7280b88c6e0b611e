//! Grey TIFF heightmaps. The `image` crate reads neither their floats nor their signed numbers.

use std::io::Cursor;

use editor_edit::commands::land::Field;
use glam::UVec2;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::encoder::colortype::{ColorType, Gray16, Gray32Float};
use tiff::encoder::{TiffEncoder, TiffValue};
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

use super::error::Fault;
use super::samples::{
    RANGE_KEYWORD, Samples, Unit, checked_size, from_top, parse_range, share_of_word, word_of_share, write_range,
};

/// Whether a file is a TIFF with one number a pixel, of 8 bits or more.
pub fn is_grey(bytes: &[u8]) -> bool {
    let colour = Decoder::new(Cursor::new(bytes)).and_then(|mut decoder| decoder.colortype());
    matches!(colour, Ok(tiff::ColorType::Gray(8 | 16 | 32 | 64)))
}

pub fn decode(bytes: &[u8]) -> Result<Samples, Fault> {
    let mut decoder = Decoder::new(Cursor::new(bytes))?;
    let (width, height) = decoder.dimensions()?;
    let size = checked_size(width.into(), height.into())?;
    let orientation = decoder.find_tag_unsigned(Tag::Orientation)?.unwrap_or(1);
    let description = text_of(&mut decoder, Tag::ImageDescription).unwrap_or_default();
    let range = description.strip_prefix(RANGE_KEYWORD).and_then(|rest| rest.strip_prefix('=')).map(parse_range);
    let no_data = text_of(&mut decoder, Tag::GdalNodata).and_then(|text| text.trim().parse::<f32>().ok());

    let mut limits = Limits::default();
    limits.decoding_buffer_size = size.x as usize * size.y as usize * size_of::<f64>();
    limits.intermediate_buffer_size = limits.intermediate_buffer_size.max(bytes.len());
    let (values, unit) = values_of(decoder.with_limits(limits).read_image()?);
    let missing = values.iter().filter(|value| unit != Unit::Share && Some(**value) == no_data).count();
    if missing > 0 {
        return Err(Fault::NoData { count: missing });
    }
    Ok(Samples { field: upright(&values, size, orientation), unit, range: range.transpose()? })
}

/// Tools put all kinds of things in these tags, and none of them spoils the pixels.
fn text_of(decoder: &mut Decoder<Cursor<&[u8]>>, tag: Tag) -> Option<String> {
    decoder.get_tag_ascii_string(tag).ok()
}

fn values_of(pixels: DecodingResult) -> (Vec<f32>, Unit) {
    fn each<T>(pixels: Vec<T>, value: impl Fn(T) -> f32) -> Vec<f32> {
        pixels.into_iter().map(value).collect()
    }
    match pixels {
        DecodingResult::U8(pixels) => (each(pixels, |pixel| f32::from(pixel) / f32::from(u8::MAX)), Unit::Share),
        DecodingResult::U16(pixels) => (each(pixels, share_of_word), Unit::Share),
        DecodingResult::U32(pixels) => (each(pixels, |pixel| pixel as f32 / u32::MAX as f32), Unit::Share),
        DecodingResult::U64(pixels) => (each(pixels, |pixel| pixel as f32 / u64::MAX as f32), Unit::Share),
        DecodingResult::I8(pixels) => (each(pixels, f32::from), Unit::WholeHeight),
        DecodingResult::I16(pixels) => (each(pixels, f32::from), Unit::WholeHeight),
        DecodingResult::I32(pixels) => (each(pixels, |pixel| pixel as f32), Unit::WholeHeight),
        DecodingResult::I64(pixels) => (each(pixels, |pixel| pixel as f32), Unit::WholeHeight),
        DecodingResult::F16(pixels) => (each(pixels, f32::from), Unit::Float),
        DecodingResult::F32(pixels) => (pixels, Unit::Float),
        DecodingResult::F64(pixels) => (each(pixels, |pixel| pixel as f32), Unit::Float),
    }
}

/// Turns stored rows as the orientation tag says, which names the sides on which the first row and column are shown.
fn upright(values: &[f32], stored: UVec2, orientation: u16) -> Field {
    let rows_are_columns = matches!(orientation, 5..=8);
    let starts_right = matches!(orientation, 2 | 3 | 6 | 7);
    let starts_below = matches!(orientation, 3 | 4 | 7 | 8);
    let size = if rows_are_columns { UVec2::new(stored.y, stored.x) } else { stored };
    Field::from_fn(size, |at| {
        let x = if starts_right { size.x - 1 - at.x } else { at.x };
        let y = if starts_below { at.y } else { size.y - 1 - at.y };
        let (column, row) = if rows_are_columns { (y, x) } else { (x, y) };
        values[row as usize * stored.x as usize + column as usize]
    })
}

pub fn encode_16(shares: &Field, range: [f64; 2]) -> Result<Vec<u8>, TiffError> {
    encode::<Gray16>(shares.size(), &from_top(shares).map(word_of_share).collect::<Vec<_>>(), range)
}

pub fn encode_float(shares: &Field, range: [f64; 2]) -> Result<Vec<u8>, TiffError> {
    encode::<Gray32Float>(shares.size(), &from_top(shares).collect::<Vec<_>>(), range)
}

/// The range goes into the image's description.
fn encode<C: ColorType>(size: UVec2, pixels: &[C::Inner], range: [f64; 2]) -> TiffResult<Vec<u8>>
where
    [C::Inner]: TiffValue,
{
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes)?;
    let mut image = encoder.new_image::<C>(size.x, size.y)?;
    image.encoder().write_tag(Tag::ImageDescription, format!("{RANGE_KEYWORD}={}", write_range(range)).as_str())?;
    image.write_data(pixels)?;
    Ok(bytes.into_inner())
}
