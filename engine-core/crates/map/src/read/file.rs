//! Reading the bytes of a map's file: whole, or a part at a time beside another version.

use std::io::{self, Read};
use std::sync::Arc;

use easy_ext::ext;
use encoding_rs::Encoding;
use engine_base::encoding::Codec;
use engine_base::{file_signature, lines};

use super::error::ReadError;
use super::parallel;
use super::sequential::assemble;
use super::version::{PART_BYTES, VersionReader};
use crate::map::Map;
use crate::page::Page;
use crate::syntax::{MAX_FILE_BYTES, MAX_LINE_BYTES};

/// How much text one core reads at a time.
const CHUNK_BYTES: usize = 1 << 20;

impl Map {
    /// Reads a map file's bytes. Text that is not UTF-8 or UTF-16 is taken as Windows-1251:
    /// `store::open` heeds the project's code page instead. What cannot be understood is kept as
    /// it is.
    pub fn read(bytes: impl Into<Vec<u8>>) -> Result<Self, ReadError> {
        Self::read_in(bytes.into(), None, None)
    }
}

/// Reading a map in a project's code page, or beside another version of it.
#[ext(MapReadExt)]
pub impl Map {
    /// Reads a map file's bytes. The map shares the pages that it has in common with `like`, which saves reading them,
    /// and comparing them later.
    fn read_in(bytes: Vec<u8>, code_page: Option<&'static Encoding>, like: Option<&Self>) -> Result<Map, ReadError> {
        if let Some(kind) = file_signature::kind_by_signature(&bytes) {
            return Err(ReadError::NotAMap(kind));
        }
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(ReadError::TooLarge);
        }
        let (codec, text) = Codec::decode(bytes, code_page);
        if let Some(mut version) = like.map(VersionReader::of) {
            version.text = text;
            return version.finish(codec);
        }
        if let Some(at) = lines::first_longer_than(&text, MAX_LINE_BYTES) {
            return Err(ReadError::LineTooLong(lines::count_breaks(&text[..at]) + 1));
        }
        let source = Arc::new(text);
        let head = Page::head_of(source.clone());
        let mut next_object_id = 0;
        let pages = parallel::read_zones(&source, head.content.length, CHUNK_BYTES, &mut next_object_id)
            .map_err(ReadError::Cancelled)?;
        assemble(codec, head, pages, next_object_id)
    }

    /// Reads another version of this map without ever holding its file. `None` if the file's encoding can only be told
    /// from all of it, or if it is refused, and then it must be read whole.
    fn read_variant(&self, mut file: impl Read, code_page: Option<&'static Encoding>) -> io::Result<Option<Map>> {
        let mut version = VersionReader::of(self);
        let mut first_codec = None;
        let mut unfinished_line = Vec::new();
        let mut file_length = 0;
        loop {
            let mut bytes = std::mem::take(&mut unfinished_line);
            bytes.reserve(PART_BYTES);
            let count = file.by_ref().take(PART_BYTES as u64).read_to_end(&mut bytes)?;
            file_length += count as u64;
            if bytes.is_empty() {
                return Ok(first_codec.and_then(|codec| version.finish(codec).ok()));
            }
            if file_length > MAX_FILE_BYTES {
                return Ok(None);
            }
            if count == PART_BYTES {
                let Some(last_break) = memchr::memrchr2(b'\r', b'\n', &bytes) else { return Ok(None) };
                unfinished_line = bytes.split_off(last_break + 1);
            }
            if first_codec.is_none() && file_signature::kind_by_signature(&bytes).is_some() {
                return Ok(None);
            }
            let (codec, text) = Codec::decode(bytes, code_page);
            if !codec.is_unmarked() || *first_codec.get_or_insert(codec) != codec {
                return Ok(None);
            }
            version.text += &text;
            if version.digest().is_err() {
                return Ok(None);
            }
        }
    }
}
