//! Revisions that are ready to send. Guests who need the same one share it, and all revisions share equal chunks.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use engine_base::sync::lock;
use fastcdc::v2020::FastCDC;

use super::state::State;
use super::warning::Warning;
use crate::limits::{LARGEST_CHANGES, LARGEST_FRESH, LARGEST_INLINE};
use crate::wire::{Changes, Content, Digest, Revision, encode, pack};

/// A level that starts afresh is worth caching from this size on.
const LEAST_CACHED: usize = 2048;
/// Bytes up to this size are cut into small chunks, so that a change costs little. More would make too long a list.
const MOST_IN_SMALL_CHUNKS: usize = 4 << 20;
const SMALL_CHUNK: u32 = 8 << 10;
const LARGE_CHUNK: u32 = 64 << 10;

pub struct Prepared {
    /// `None` if the two states are alike.
    pub message: Option<Vec<u8>>,
    pub chunks: HashMap<Digest, Arc<Vec<u8>>>,
}

/// It is locked while its revision is made, so that a second guest waits for that.
type Slot = Arc<Mutex<Weak<Prepared>>>;

#[derive(Default)]
pub struct Revisions {
    /// By the numbers of the states that they lead from and to.
    slots: Mutex<HashMap<(Option<u64>, u64), Slot>>,
    chunks: Mutex<HashMap<Digest, Weak<Vec<u8>>>>,
    /// A first revision holds the whole map while it is made, so only one is made at a time.
    joining: Mutex<()>,
}

impl Revisions {
    pub fn between(&self, old: Option<&State>, new: &State) -> Result<Arc<Prepared>, Warning> {
        let slot = {
            let mut slots = lock(&self.slots);
            slots.retain(|_, slot| Arc::strong_count(slot) > 1 || lock(slot).strong_count() > 0);
            slots.entry((old.map(|old| old.number), new.number)).or_default().clone()
        };
        let mut slot = lock(&slot);
        if let Some(prepared) = slot.upgrade() {
            return Ok(prepared);
        }
        let _turn = old.is_none().then(|| lock(&self.joining));
        let prepared = Arc::new(self.prepare(old, new)?);
        *slot = Arc::downgrade(&prepared);
        Ok(prepared)
    }

    fn prepare(&self, old: Option<&State>, new: &State) -> Result<Prepared, Warning> {
        let mut prepared = Prepared { message: None, chunks: HashMap::new() };
        let (changes, fresh) = new.changes_from(old);
        if changes == Changes::default() {
            return Ok(prepared);
        }
        let largest_inline = if changes.starts_afresh { LEAST_CACHED } else { LARGEST_INLINE };
        let changes = encode(&changes);
        if changes.len() > LARGEST_CHANGES || fresh.len() > LARGEST_FRESH {
            return Err(Warning::TooLarge);
        }
        let revision = if changes.len() + fresh.len() <= largest_inline {
            Revision::Inline { changes, fresh }
        } else {
            lock(&self.chunks).retain(|_, chunk| chunk.strong_count() > 0);
            Revision::Chunked { changes: self.cut(&changes, &mut prepared), fresh: self.cut(&fresh, &mut prepared) }
        };
        prepared.message = Some(pack(&encode(&revision)));
        Ok(prepared)
    }

    /// Cuts bytes where their own content says, so that an insertion moves no edge but those beside it.
    fn cut(&self, bytes: &[u8], prepared: &mut Prepared) -> Vec<Content> {
        let usual = if bytes.len() <= MOST_IN_SMALL_CHUNKS { SMALL_CHUNK } else { LARGE_CHUNK };
        let mut list = Vec::new();
        for chunk in FastCDC::new(bytes, usual / 4, usual, usual * 4) {
            let bytes = &bytes[chunk.offset..][..chunk.length];
            let content = Content::of(bytes);
            let mut chunks = lock(&self.chunks);
            let known = chunks.entry(content.digest).or_default();
            let shared = known.upgrade().unwrap_or_else(|| Arc::new(bytes.to_vec()));
            *known = Arc::downgrade(&shared);
            prepared.chunks.insert(content.digest, shared);
            list.push(content);
        }
        list
    }
}
