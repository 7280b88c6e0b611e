//! The header of a `.x` file, and its MSZIP compression.

use std::borrow::Cow;

use flate2::{Decompress, FlushDecompress};

use super::error::{Fault, Position, XError};
use crate::limits::MAX_MODEL_BYTES;

pub const HEADER_BYTES: usize = 16;
const DICTIONARY_BYTES: usize = 32 * 1024;

/// How a file's values are written.
pub enum Form {
    Text,
    Binary { float_bytes: usize },
}

/// The file's form, and what follows its header, unpacked.
pub fn open(bytes: &[u8]) -> Result<(Form, Cow<'_, [u8]>), XError> {
    let (header, body) = bytes.split_at_checked(HEADER_BYTES).ok_or(XError::HeaderCutShort)?;
    let binary = || match &header[12..] {
        b"0032" => Ok(Form::Binary { float_bytes: 4 }),
        b"0064" => Ok(Form::Binary { float_bytes: 8 }),
        other => Err(Fault::UnknownFloatSize(other.to_vec()).at(Position::Byte(12))),
    };
    match &header[8..12].to_ascii_lowercase()[..] {
        b"txt " => Ok((Form::Text, Cow::Borrowed(body))),
        b"bin " => Ok((binary()?, Cow::Borrowed(body))),
        b"tzip" => Ok((Form::Text, Cow::Owned(unpack(bytes)?))),
        b"bzip" => Ok((binary()?, Cow::Owned(unpack(bytes)?))),
        other => Err(Fault::UnknownForm(other.to_vec()).at(Position::Byte(8))),
    }
}

/// One compressed block.
struct Block<'a> {
    /// Where it starts in the file.
    at: usize,
    unpacked_size: usize,
    deflate_stream: &'a [u8],
}

fn blocks(file: &[u8]) -> Result<Vec<Block<'_>>, XError> {
    let Some(total) = file.get(HEADER_BYTES..).and_then(<[u8]>::first_chunk) else {
        return Err(Fault::EndsBefore("its size").at(Position::Byte(HEADER_BYTES)));
    };
    let total = (u32::from_le_bytes(*total) as usize).saturating_sub(HEADER_BYTES);
    if total as u64 > MAX_MODEL_BYTES {
        return Err(XError::UnpacksTooLarge);
    }
    let mut blocks = Vec::new();
    let mut at = HEADER_BYTES + 4;
    let mut unpacked = 0;
    while unpacked < total {
        let cut_short = || Fault::CompressedDataCutShort.at(Position::Byte(at));
        let sizes: &[u8; 4] = file[at..].first_chunk().ok_or_else(cut_short)?;
        let unpacked_size = usize::from(u16::from_le_bytes([sizes[0], sizes[1]]));
        let packed_size = usize::from(u16::from_le_bytes([sizes[2], sizes[3]]));
        let packed = file[at + 4..].get(..packed_size).ok_or_else(cut_short)?;
        match packed.strip_prefix(b"CK") {
            Some(deflate_stream) if unpacked_size > 0 => blocks.push(Block { at, unpacked_size, deflate_stream }),
            _ => return Err(Fault::NotAnMszipBlock.at(Position::Byte(at))),
        }
        at += 4 + packed_size;
        unpacked += unpacked_size;
        // Some writers leave the header out of the total.
        if at == file.len() && unpacked + HEADER_BYTES >= total {
            break;
        }
    }
    Ok(blocks)
}

/// Inflates a compressed file. Memory grows only as blocks really inflate, whatever sizes they claim.
fn unpack(file: &[u8]) -> Result<Vec<u8>, XError> {
    let mut unpacked = Vec::new();
    let mut inflater = Decompress::new(false);
    for block in blocks(file)? {
        let position = Position::Byte(block.at);
        let damaged = |error| Fault::DamagedBlock(error).at(position);
        let start = unpacked.len();
        inflater.reset(false);
        if start > 0 {
            inflater.set_dictionary(&unpacked[start.saturating_sub(DICTIONARY_BYTES)..]).map_err(damaged)?;
        }
        unpacked.resize(start + block.unpacked_size, 0);
        let before = inflater.total_out();
        inflater.decompress(block.deflate_stream, &mut unpacked[start..], FlushDecompress::Finish).map_err(damaged)?;
        if inflater.total_out() - before != block.unpacked_size as u64 {
            return Err(Fault::ShortBlock.at(position));
        }
    }
    Ok(unpacked)
}
