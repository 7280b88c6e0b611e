//! A guest and a host that speak the protocol by hand.

use std::collections::HashMap;
use std::path::Path;

use engine_mirror::limits::CACHE_SIZE;
use engine_mirror::wire::{
    BlockId, CONTENT, Changes, Content, Digest, IdRun, Listing, PageRun, REVISIONS, Report, Revision, SharedFile,
    TextRun, ZoneRun, decode, encode, pack, unpack,
};
use engine_transport::{Link, Listener};

use crate::support::{DEADLINE, Guest, linked};

/// A revision as a guest has got it.
#[derive(Clone)]
pub struct Received {
    pub changes: Changes,
    pub fresh: Vec<u8>,
    /// The length of its message, which may only list its chunks.
    pub length: usize,
}

pub struct MockGuest(pub Link);

impl MockGuest {
    pub fn ask(&self, digest: Digest, index: u64) -> Option<Vec<u8>> {
        let channel = self.0.channel(CONTENT);
        channel.send(encode(&vec![BlockId { digest, index }])).unwrap();
        unpack(&channel.receive_timeout(DEADLINE).unwrap().unwrap(), 1 << 20)
    }

    pub fn fetch(&self, content: Content) -> Option<Vec<u8>> {
        let blocks: Option<Vec<_>> = (0..content.blocks()).map(|index| self.ask(content.digest, index)).collect();
        Some(blocks?.concat())
    }

    pub fn next_revision(&self) -> Received {
        let channel = self.0.channel(REVISIONS);
        let message = channel.receive_timeout(DEADLINE).unwrap().unwrap();
        let [changes, fresh] = match decode(&unpack(&message, 1 << 24).unwrap()).unwrap() {
            Revision::Inline { changes, fresh } => [changes, fresh],
            Revision::Chunked { changes, fresh } => {
                [changes, fresh].map(|chunks| chunks.into_iter().flat_map(|chunk| self.fetch(chunk).unwrap()).collect())
            }
        };
        channel.send(encode(&Report::Applied)).unwrap();
        Received { changes: decode(&changes).unwrap(), fresh, length: message.len() }
    }

    /// The revisions up to the one with which so many paths have been listed.
    pub fn until_listed(&self, paths: usize) -> Vec<Received> {
        let mut revisions = vec![self.next_revision()];
        while revisions.iter().map(|revision| revision.changes.listings.len()).sum::<usize>() < paths {
            revisions.push(self.next_revision());
        }
        revisions
    }
}

pub struct MockHost {
    pub link: Link,
    /// What it answers when it is asked for a digest.
    pub files: HashMap<Digest, Vec<u8>>,
    /// The digests of all the blocks that it was asked for.
    pub asked: Vec<Digest>,
    _listener: Listener,
}

impl MockHost {
    pub fn with_guest(cache: &Path) -> (Self, Guest) {
        let (listener, link, guest) = linked();
        (Self::on(listener, link), Guest::on(guest, cache, CACHE_SIZE))
    }

    pub fn on(listener: Listener, link: Link) -> Self {
        Self { link, files: HashMap::new(), asked: Vec::new(), _listener: listener }
    }

    pub fn send(&self, changes: &Changes, fresh: &[u8]) {
        self.send_message(inline(encode(changes), fresh.to_vec()));
    }

    pub fn send_message(&self, message: Vec<u8>) {
        self.link.channel(REVISIONS).send(message).unwrap();
    }

    /// A listing of one file, which it then has.
    pub fn offer(&mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Listing {
        let bytes = bytes.into();
        let content = Content::of(&bytes);
        self.files.insert(content.digest, bytes);
        Listing { file: Some(SharedFile { name: name.to_owned(), content }), named: Vec::new() }
    }

    /// Answers the requests that have come, with what `answer` makes of each packed block.
    pub fn answer_with(&mut self, mut answer: impl FnMut(Vec<u8>) -> Vec<u8>) {
        let channel = self.link.channel(CONTENT);
        while let Some(request) = channel.try_receive().unwrap() {
            for BlockId { digest, index } in decode::<Vec<_>>(&request).unwrap() {
                self.asked.push(digest);
                let block = self.files.get(&digest).and_then(|file| {
                    let bytes = Content::of(file).block(index)?;
                    Some(pack(&file[bytes.start as usize..bytes.end as usize]))
                });
                channel.send(answer(block.unwrap_or_default())).unwrap();
            }
        }
    }

    pub fn answer(&mut self) {
        self.answer_with(|block| block);
    }
}

pub fn inline(changes: Vec<u8>, fresh: Vec<u8>) -> Vec<u8> {
    pack(&encode(&Revision::Inline { changes, fresh }))
}

/// A zone of one page, whose objects have the ids from `first` on.
pub fn new_zone(id: u32, text: &str, first: u32, count: u32) -> ZoneRun {
    let page =
        PageRun::New { text: vec![TextRun::Fresh { length: text.len() }], ids: vec![IdRun::Counted { first, count }] };
    ZoneRun::Changed { id, pages: vec![page] }
}

/// The changes that make a map of one zone with so many objects, from the fresh bytes `text`.
pub fn first_changes(text: &str, objects: usize) -> Changes {
    Changes { starts_afresh: true, zones: Some(vec![new_zone(0, text, 0, objects as u32)]), ..Changes::default() }
}
