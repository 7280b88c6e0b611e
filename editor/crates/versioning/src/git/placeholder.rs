//! What the driver gives Git in place of a merge of merge bases.
//!
//! Where two branches have several merge bases, Git first merges those, and uses the result as the base even if it had
//! conflicts. A result that kept one side would equal that side, and Git would then take the other without calling the
//! driver. So the driver answers with a placeholder that equals no real version. Git must then call it for the real
//! merge, in which it works the base out from the commits.

const MARKER: &str = "\n// map-tool: this stands for a merge of ";

/// How many bytes at the end of a file are enough to tell a placeholder by.
pub const TAIL_BYTES: usize = 256;

/// The ids of the two blobs that a placeholder stands for a merge of.
pub type MergedBlobs = [String; 2];

/// The placeholder for merging two blobs. It starts with ours, so that nothing is lost should it ever be kept.
pub fn content(ours: Vec<u8>, our_id: &str, their_id: &str) -> Vec<u8> {
    [ours, format!("{MARKER}{our_id} {their_id}\n").into_bytes()].concat()
}

/// The blobs that a file stands for, if it is a placeholder. Its last [`TAIL_BYTES`] are enough.
pub fn merged_blobs(bytes: &[u8]) -> Option<MergedBlobs> {
    let tail = String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(TAIL_BYTES)..]);
    let (_, ids) = tail.rsplit_once(MARKER)?;
    let (ours, theirs) = ids.strip_suffix('\n')?.split_once(' ')?;
    let is_id = |word: &str| word.bytes().all(|letter| letter.is_ascii_hexdigit());
    (is_id(ours) && is_id(theirs)).then(|| [ours, theirs].map(str::to_owned))
}
