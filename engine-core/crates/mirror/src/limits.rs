//! What a host and a guest accept from each other. Sizes are in bytes.

/// What a guest's cache may hold. A level that needs more is refused.
pub const CACHE_SIZE: u64 = 4 << 30;
/// A file in the cache counts as a multiple of this, so that the limit on its size also bounds the number of its files.
pub const CACHE_CLUSTER: u64 = 4096;

/// How many paths a level may name, with those that its models name.
pub const MOST_PATHS: usize = 200_000;
/// The longest path that is shared.
pub const LONGEST_PATH: usize = 1024;

/// The text of a map.
pub const LARGEST_MAP: usize = 512 << 20;
/// The text of one page of a map.
pub const LARGEST_PAGE: usize = 16 << 20;
/// The objects, declarations and faults of a map together.
pub const MOST_OBJECTS: usize = 8_000_000;
pub const MOST_PAGES: usize = 1_000_000;
pub const MOST_ZONES: usize = 250_000;
/// Every id of an object or a zone is below this, since a map has an index by id.
pub const MOST_IDS: u32 = 1 << 26;
/// The text of `project.toml`, without its comments.
pub const LARGEST_PROJECT: usize = 4 << 20;

/// The longest side of an edited terrain image.
pub const LONGEST_IMAGE_SIDE: u32 = 16_384;
/// The pixels of all edited terrain images together.
pub const MOST_EDITED_PIXELS: u64 = 1 << 28;

/// A revision up to this size is sent at once. A larger one is fetched as content.
pub const LARGEST_INLINE: usize = 1 << 20;
/// A message with a revision or the list of its chunks, packed or unpacked.
pub const LARGEST_REVISION_MESSAGE: usize = 4 << 20;
/// The description of a revision's changes.
pub const LARGEST_CHANGES: usize = 64 << 20;
/// The new text and tiles of a revision.
pub const LARGEST_FRESH: usize = 1 << 30;
/// How many revisions may be on their way to a guest.
pub const REVISIONS_IN_FLIGHT: usize = 4;

/// Content is asked for in blocks of this size.
pub const BLOCK: u64 = 128 << 10;
/// How many blocks one request may name.
pub const MOST_BLOCKS_A_REQUEST: usize = 64;
/// How many times a guest gets the same content at full speed.
pub const FREE_FETCHES: u64 = 3;
