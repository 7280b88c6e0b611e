//! Answers one guest's requests for content.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::time::Duration;

use engine_base::content_hash::FileStamp;
use engine_base::sync::lock;
use engine_transport::Link;

use super::hub::Hub;
use super::sender::InFlight;
use super::survey::FoundFile;
use crate::limits::{FREE_FETCHES, MOST_BLOCKS_A_REQUEST};
use crate::signal::IDLE_TICK;
use crate::wire::{BlockId, CONTENT, Content, Digest, decode, pack};

/// How long a guest waits for a block that is not to be had, or that it has had too often. So a flood costs little.
const PENALTY: Duration = Duration::from_millis(20);

pub fn run(hub: &Hub, link: &Link, in_flight: &InFlight) {
    let channel = link.channel(CONTENT);
    let mut blocks_sent = HashMap::<Digest, u64>::new();
    while !hub.is_stopped() {
        let Ok(request) = channel.receive_timeout(IDLE_TICK) else { return };
        let Some(request) = request else { continue };
        let Some(blocks) = decode::<Vec<BlockId>>(&request).filter(|blocks| blocks.len() <= MOST_BLOCKS_A_REQUEST)
        else {
            return link.close("the guest's request for the level's files makes no sense");
        };
        for block in blocks {
            let found = chunk_block(in_flight, block).or_else(|| file_block(hub, block));
            let is_free = found.as_ref().is_some_and(|(content, _)| {
                let sent = blocks_sent.entry(content.digest).or_default();
                *sent += 1;
                *sent <= FREE_FETCHES * content.blocks()
            });
            if !is_free {
                std::thread::sleep(PENALTY);
            }
            if hub.is_stopped() || channel.send(found.map(|(_, bytes)| pack(&bytes)).unwrap_or_default()).is_err() {
                return;
            }
        }
    }
}

/// A block of a revision that is on its way to this guest.
fn chunk_block(in_flight: &InFlight, block: BlockId) -> Option<(Content, Vec<u8>)> {
    let chunk = lock(in_flight).iter().find_map(|revision| revision.chunks.get(&block.digest))?.clone();
    let content = Content { digest: block.digest, size: chunk.len() as u64 };
    let bytes = content.block(block.index)?;
    Some((content, chunk[bytes.start as usize..bytes.end as usize].to_vec()))
}

/// A block of a file that the level uses now.
fn file_block(hub: &Hub, block: BlockId) -> Option<(Content, Vec<u8>)> {
    let manifest = hub.manifest()?;
    let (content, file) = manifest.files.get(&block.digest)?;
    // The surveyor then lists what is there now, or warns that it cannot be read.
    let bytes = read_unchanged(file, content.block(block.index)?).inspect_err(|_| hub.ask_for_recheck()).ok()?;
    Some((*content, bytes))
}

/// Reads part of a file, unless that has changed since it was hashed, as when a link has taken its place.
fn read_unchanged(file: &FoundFile, part: Range<u64>) -> io::Result<Vec<u8>> {
    let check =
        || if FileStamp::of(&file.path) == file.stamp { Ok(()) } else { Err(io::Error::other("it has changed")) };
    check()?;
    let mut opened = File::open(&file.path)?;
    opened.seek(SeekFrom::Start(part.start))?;
    let mut bytes = vec![0; (part.end - part.start) as usize];
    opened.read_exact(&mut bytes)?;
    check().map(|()| bytes)
}
