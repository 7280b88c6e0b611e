//! The header of a `.x` file, and its MSZIP compression.

use std::borrow::Cow;

use flate2::{Decompress, FlushDecompress};

use crate::MAX_MODEL_BYTES;

pub const HEADER_BYTES: usize = 16;
const DICTIONARY_BYTES: usize = 32 * 1024;

pub enum Form {
    Text,
    Binary { float_bytes: usize },
}

/// The file's form, and what follows its header, unpacked.
pub fn open(bytes: &[u8]) -> Result<(Form, Cow<'_, [u8]>), String> {
    let (header, body) = bytes.split_at_checked(HEADER_BYTES).ok_or("the file ends inside its 16-byte header")?;
    let binary = || match &header[12..] {
        b"0032" => Ok(Form::Binary { float_bytes: 4 }),
        b"0064" => Ok(Form::Binary { float_bytes: 8 }),
        other => Err(format!("byte 12: `{}` is not a float size", other.escape_ascii())),
    };
    match &header[8..12].to_ascii_lowercase()[..] {
        b"txt " => Ok((Form::Text, Cow::Borrowed(body))),
        b"bin " => Ok((binary()?, Cow::Borrowed(body))),
        b"tzip" => Ok((Form::Text, Cow::Owned(unpack(bytes)?))),
        b"bzip" => Ok((binary()?, Cow::Owned(unpack(bytes)?))),
        other => Err(format!("byte 8: `{}` is not a form of .x file", other.escape_ascii())),
    }
}

/// One compressed block: where it starts in the file, its plain size and its deflate stream.
type Block<'a> = (usize, usize, &'a [u8]);

fn blocks(file: &[u8]) -> Result<Vec<Block<'_>>, String> {
    let total =
        file.get(HEADER_BYTES..).and_then(<[u8]>::first_chunk).ok_or("byte 16: the file ends before its size")?;
    let total = (u32::from_le_bytes(*total) as usize).saturating_sub(HEADER_BYTES);
    let (mut blocks, mut at, mut unpacked) = (Vec::new(), HEADER_BYTES + 4, 0);
    while unpacked < total {
        if total.max(unpacked) as u64 > MAX_MODEL_BYTES {
            return Err("it unpacks to more than the limit of 256 MiB for a model".to_owned());
        }
        let cut_short = || format!("byte {at}: the compressed data is cut short");
        let &[plain_low, plain_high, packed_low, packed_high] = file[at..].first_chunk().ok_or_else(cut_short)?;
        let plain = usize::from(u16::from_le_bytes([plain_low, plain_high]));
        let packed = usize::from(u16::from_le_bytes([packed_low, packed_high]));
        let stream = file[at + 4..].get(..packed).ok_or_else(cut_short)?.strip_prefix(b"CK").filter(|_| plain > 0);
        blocks.push((at, plain, stream.ok_or_else(|| format!("byte {at}: this is not an MSZIP block"))?));
        (at, unpacked) = (at + 4 + packed, unpacked + plain);
        // Some writers leave the header out of the total.
        if at == file.len() && unpacked + HEADER_BYTES >= total {
            break;
        }
    }
    Ok(blocks)
}

/// Memory grows only as blocks really inflate, whatever sizes they claim.
fn unpack(file: &[u8]) -> Result<Vec<u8>, String> {
    let mut plain = Vec::new();
    let mut inflater = Decompress::new(false);
    for (at, size, stream) in blocks(file)? {
        let damaged = |cause: &dyn std::fmt::Display| format!("byte {at}: a compressed block is damaged: {cause}");
        let start = plain.len();
        inflater.reset(false);
        if start > 0 {
            inflater.set_dictionary(&plain[start.saturating_sub(DICTIONARY_BYTES)..]).map_err(|it| damaged(&it))?;
        }
        plain.resize(start + size, 0);
        let before = inflater.total_out();
        inflater.decompress(stream, &mut plain[start..], FlushDecompress::Finish).map_err(|it| damaged(&it))?;
        if inflater.total_out() - before != size as u64 {
            return Err(damaged(&"it is shorter than it says"));
        }
    }
    Ok(plain)
}
