//! Gets the content that the follower wants into the cache, in its order.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::atomic::Ordering;
use std::sync::mpsc::Sender;
use std::time::Duration;

use super::cache::{Cache, CacheWriter, Unfinished};
use super::hub::Hub;
use crate::error::MirrorError;
use crate::limits::{BLOCK, MOST_BLOCKS_A_REQUEST};
use crate::signal::{IDLE_TICK, Signal};
use crate::wire::{BlockId, CONTENT, Content, Digest, encode, unpack};

/// One request asks for about this much, and two are on their way. Whatever is wanted next waits behind them.
const REQUEST_BYTES: u64 = 1 << 20;
/// A file that is written while it is sent can arrive as other content, but a host that does so this often is broken.
const MOST_MISMATCHES: u32 = 8;

/// What the follower asks of the fetcher.
#[derive(Default)]
pub struct WantList {
    /// What is not known to be in the cache, most urgent first.
    pub missing: VecDeque<Content>,
    /// All that must stay in the cache.
    pub needed: HashSet<Digest>,
}

pub enum Outcome {
    Arrived(Content),
    /// The host did not give it, as when its file has just changed.
    Refused,
}

struct Download {
    /// It is begun when the first block arrives, so that few files are open at once.
    file: Option<Unfinished>,
    blocks_asked: u64,
    blocks_answered: u64,
    bytes: u64,
    is_refused: bool,
}

pub struct Fetcher {
    writer: CacheWriter,
    outcomes: Sender<Outcome>,
    wants: WantList,
    downloads: HashMap<Content, Download>,
    /// The content and the length of each block that has been asked for, in the order in which they will come.
    asked: VecDeque<(Content, u64)>,
    mismatches: u32,
}

impl Fetcher {
    pub fn new(cache: Cache, outcomes: Sender<Outcome>) -> Self {
        Self {
            writer: CacheWriter::new(cache),
            outcomes,
            wants: WantList::default(),
            downloads: HashMap::new(),
            asked: VecDeque::new(),
            mismatches: 0,
        }
    }

    pub fn run(mut self, hub: &Hub, new_wants: &Signal<Option<WantList>>) -> Result<(), MirrorError> {
        let channel = hub.link.channel(CONTENT);
        while hub.is_running() {
            let is_idle = self.asked.is_empty() && self.wants.missing.is_empty();
            if let Some(wants) = new_wants.wait(if is_idle { IDLE_TICK } else { Duration::ZERO }, Option::take) {
                self.wants = wants;
            }
            let needed = &self.wants.needed;
            self.downloads.retain(|content, download| {
                needed.contains(&content.digest) || download.blocks_answered < download.blocks_asked
            });
            let request = self.next_request();
            if !request.is_empty() {
                hub.send(CONTENT, encode(&request))?;
            } else if !self.asked.is_empty()
                && let Some(answer) = channel.receive_timeout(IDLE_TICK)?
            {
                self.take_answer(&answer)?;
            }
            hub.partial_bytes.store(self.downloads.values().map(|download| download.bytes).sum(), Ordering::Relaxed);
        }
        Ok(())
    }

    /// The blocks to ask for now. What the cache turns out to have is reported on the way.
    fn next_request(&mut self) -> Vec<BlockId> {
        let mut request = Vec::new();
        let bytes_asked: u64 = self.asked.iter().map(|(_, length)| length).sum();
        if bytes_asked > REQUEST_BYTES || self.asked.len() > MOST_BLOCKS_A_REQUEST {
            return request;
        }
        // Checking the cache counts too, so that a newer want list is seen in time.
        let mut bytes = 0;
        while bytes < REQUEST_BYTES
            && request.len() < MOST_BLOCKS_A_REQUEST
            && let Some(&content) = self.wants.missing.front()
        {
            if !self.downloads.contains_key(&content) && self.writer.cache.has(content) {
                self.wants.missing.pop_front();
                self.report(Outcome::Arrived(content));
                bytes += content.size;
                continue;
            }
            let new = || Download { file: None, blocks_asked: 0, blocks_answered: 0, bytes: 0, is_refused: false };
            let download = self.downloads.entry(content).or_insert_with(new);
            let index = download.blocks_asked;
            match content.block(index).filter(|_| !download.is_refused) {
                Some(block) => {
                    download.blocks_asked += 1;
                    request.push(BlockId { digest: content.digest, index });
                    self.asked.push_back((content, block.end - block.start));
                    bytes += block.end - block.start;
                }
                None => drop(self.wants.missing.pop_front()),
            }
        }
        request
    }

    fn take_answer(&mut self, answer: &[u8]) -> Result<(), MirrorError> {
        let Some((content, length)) = self.asked.pop_front() else { return Ok(()) };
        let Some(mut download) = self.downloads.remove(&content) else { return Ok(()) };
        download.blocks_answered += 1;
        // What is no longer needed is not counted against the limit of the cache, so it must not take any room.
        download.is_refused |= answer.is_empty() || !self.wants.needed.contains(&content.digest);
        if download.is_refused {
            download.file = None;
            if download.blocks_answered == download.blocks_asked {
                self.wants.missing.retain(|wanted| *wanted != content);
                self.report(Outcome::Refused);
                return Ok(());
            }
        } else {
            let bytes = unpack(answer, BLOCK as usize).filter(|bytes| bytes.len() as u64 == length);
            let bytes = bytes.ok_or(MirrorError::Malformed("a damaged part of a file"))?;
            let mut file = match download.file.take() {
                Some(file) => file,
                None => self.writer.begin(content, &self.wants.needed)?,
            };
            self.writer.append(&mut file, &bytes)?;
            if download.blocks_answered == content.blocks() {
                return self.finish(file, content);
            }
            download.file = Some(file);
            download.bytes += length;
        }
        self.downloads.insert(content, download);
        Ok(())
    }

    fn finish(&mut self, file: Unfinished, content: Content) -> Result<(), MirrorError> {
        if self.writer.finish(file, content)? {
            self.report(Outcome::Arrived(content));
            return Ok(());
        }
        self.report(Outcome::Refused);
        self.mismatches += 1;
        if self.mismatches < MOST_MISMATCHES {
            Ok(())
        } else {
            Err(MirrorError::Malformed("other files than it listed"))
        }
    }

    fn report(&self, outcome: Outcome) {
        // Only a follower that has stopped is not listening, and then this thread stops too.
        self.outcomes.send(outcome).ok();
    }
}
