//! Compressing what compresses. The first byte of the result says whether it was.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

const PLAIN: u8 = 0;
const DEFLATED: u8 = 1;
/// The quickest level that still looks for long matches.
const LEVEL: u8 = 2;
/// So many bytes, from all over, tell whether the whole is worth the time. Most art is compressed already.
const SAMPLE: usize = 4096;
const SAMPLE_PIECES: usize = 8;

/// The result is at most one byte longer.
pub fn pack(bytes: &[u8]) -> Vec<u8> {
    let is_promising = bytes.len() < 4 * SAMPLE || {
        let pieces = bytes.chunks_exact(bytes.len() / SAMPLE_PIECES).map(|part| &part[..SAMPLE / SAMPLE_PIECES]);
        compress_to_vec(&pieces.collect::<Vec<_>>().concat(), 1).len() < SAMPLE * 15 / 16
    };
    if is_promising
        && let deflated = compress_to_vec(bytes, LEVEL)
        && deflated.len() < bytes.len()
    {
        return [&[DEFLATED], &deflated[..]].concat();
    }
    [&[PLAIN], bytes].concat()
}

/// `None` if the bytes are damaged, or would come to more than `limit`.
pub fn unpack(packed: &[u8], limit: usize) -> Option<Vec<u8>> {
    let bytes = match packed.split_first()? {
        (&PLAIN, bytes) => bytes.to_vec(),
        (&DEFLATED, deflated) => decompress_to_vec_with_limit(deflated, limit + 1).ok()?,
        _ => return None,
    };
    (bytes.len() <= limit).then_some(bytes)
}
