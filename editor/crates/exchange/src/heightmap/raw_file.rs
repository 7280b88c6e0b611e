//! RAW heightmaps: little-endian pixels from the top left, with no header.

use editor_edit::commands::land::Field;
use glam::UVec2;

use super::error::Fault;
use super::samples::{Samples, Unit, checked_size, field_from_top, from_top, share_of_word, word_of_share};

pub fn decode_16(bytes: &[u8], size: Option<UVec2>) -> Result<Samples, Fault> {
    let field = decode(bytes, size, |pixel| share_of_word(u16::from_le_bytes(pixel)))?;
    Ok(Samples { field, unit: Unit::Share, range: None })
}

pub fn decode_32(bytes: &[u8], size: Option<UVec2>) -> Result<Samples, Fault> {
    Ok(Samples { field: decode(bytes, size, f32::from_le_bytes)?, unit: Unit::Float, range: None })
}

fn decode<const BYTES: usize>(
    bytes: &[u8],
    size: Option<UVec2>,
    value: impl Fn([u8; BYTES]) -> f32 + Sync,
) -> Result<Field, Fault> {
    let (whole, []) = bytes.as_chunks::<BYTES>() else {
        return Err(Fault::PartOfPixel { bytes: bytes.len(), bits: BYTES * 8 });
    };
    let pixels = whole.len() as u64;
    let side = pixels.isqrt();
    let size = match size {
        Some(size) if size.as_u64vec2().element_product() != pixels => return Err(Fault::OtherSize { pixels, size }),
        Some(size) => checked_size(size.x.into(), size.y.into())?,
        None if side * side != pixels => return Err(Fault::NotSquare { pixels }),
        None => checked_size(side, side)?,
    };
    Ok(field_from_top(size, |index| value(whole[index])))
}

pub fn encode_16(shares: &Field) -> Vec<u8> {
    from_top(shares).flat_map(|share| word_of_share(share).to_le_bytes()).collect()
}

pub fn encode_32(shares: &Field) -> Vec<u8> {
    from_top(shares).flat_map(f32::to_le_bytes).collect()
}
