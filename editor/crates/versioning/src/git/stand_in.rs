//! What the driver gives Git in place of a merge of merge bases.
//!
//! Where two branches have several merge bases, Git first merges those, and uses the result as the base even if it had
//! conflicts. A result that kept one side would equal that side, and Git would then take the other without calling the
//! driver. So the driver answers with a stand-in that equals no real version. Git must then call it for the real merge,
//! in which it works the base out from the commits.

const MARK: &str = "\n// map-tool: this stands for a merge of ";

/// The stand-in for merging two blobs. It starts with the first, so that nothing is lost should it ever be kept.
pub fn of(ours: Vec<u8>, [own_id, other_id]: [&str; 2]) -> Vec<u8> {
    [ours, format!("{MARK}{own_id} {other_id}\n").into_bytes()].concat()
}

/// The ids of the two blobs that a file stands for, if it is a stand-in. Its last few hundred bytes are enough.
pub fn merged_blobs(bytes: &[u8]) -> Option<[String; 2]> {
    let end = String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(256)..]);
    let (own, other) = end.rsplit_once(MARK)?.1.strip_suffix('\n')?.split_once(' ')?;
    let is_id = |word: &str| word.bytes().all(|letter| letter.is_ascii_hexdigit());
    (is_id(own) && is_id(other)).then(|| [own, other].map(str::to_owned))
}
