//! Turning a file's bytes into text and back without losing one.
//!
//! A byte that its encoding cannot explain, or would not write again the same way, is held in the text as
//! an escape: a private-use character. So any file decodes, and encoding the result gives the file.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1251};

/// The escape of byte 0. Those of the other bytes follow it.
const FIRST_ESCAPE: u32 = 0x10_ff00;

fn escape(byte: u8) -> char {
    char::from_u32(FIRST_ESCAPE + u32::from(byte)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

fn unescape(letter: char) -> Option<u8> {
    u32::from(letter).checked_sub(FIRST_ESCAPE).map(|byte| byte as u8)
}

/// How one file spells its characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Codec {
    encoding: &'static Encoding,
    bom: &'static [u8],
    /// The text's own bytes are the file's: valid UTF-8, with no escapes.
    verbatim: bool,
    /// The half character that ends a UTF-16 file cut short. Text added after it would be read a byte out of step.
    odd_byte: Option<u8>,
}

impl Codec {
    /// Finds the encoding and decodes. `code_page` is the one that the project names.
    ///
    /// The map format has no way to name its encoding, and the tools of its day saved all of these, so it is detected.
    pub fn decode(mut bytes: Vec<u8>, code_page: Option<&'static Encoding>) -> (Self, String) {
        let (named, bom): (_, &[u8]) = match bytes[..] {
            [0xef, 0xbb, 0xbf, ..] => (Some(UTF_8), b"\xef\xbb\xbf"),
            [0xff, 0xfe, ..] => (Some(UTF_16LE), b"\xff\xfe"),
            [0xfe, 0xff, ..] => (Some(UTF_16BE), b"\xfe\xff"),
            [1..=0x7f, 0, 1..=0x7f, 0, ..] => (Some(UTF_16LE), b""),
            [0, 1..=0x7f, 0, 1..=0x7f, ..] => (Some(UTF_16BE), b""),
            // Plain ASCII fits every code page, so text added later should use the project's.
            _ if code_page.is_some() && bytes.is_ascii() => (code_page, b""),
            _ => (None, b""),
        };
        bytes.drain(..bom.len());
        if named.is_none_or(|encoding| encoding == UTF_8) {
            match String::from_utf8(bytes) {
                Ok(text) => return (Self { encoding: UTF_8, bom, verbatim: true, odd_byte: None }, text),
                Err(invalid) => bytes = invalid.into_bytes(),
            }
        }
        let encoding = named.or(code_page).unwrap_or(WINDOWS_1251);
        let mut codec = Self { encoding, bom, verbatim: false, odd_byte: None };
        if codec.is_utf16() && bytes.len() % 2 == 1 {
            codec.odd_byte = bytes.pop();
        }
        let text = codec.decode_whole(&bytes).unwrap_or_else(|| codec.decode_letter_by_letter(&bytes));
        (codec, text)
    }

    /// The encoding's usual name.
    pub fn name(&self) -> &'static str {
        self.encoding.name()
    }

    /// The bytes that start the file.
    pub fn bom(&self) -> &'static [u8] {
        self.bom
    }

    /// The bytes that end the file, after its text.
    pub fn tail(&self) -> &[u8] {
        self.odd_byte.as_slice()
    }

    /// The first character of some new text that this encoding lacks.
    pub fn first_unwritable(&self, text: &str) -> Option<char> {
        if self.verbatim {
            return None;
        }
        let reads_back = |letter: &char| {
            let mut buffer = [0; 4];
            let text = &*letter.encode_utf8(&mut buffer);
            self.decode_whole(&self.encode(text)).is_some_and(|read| read == text)
        };
        text.chars().find(|letter| !letter.is_ascii() && !reads_back(letter))
    }

    /// The file's bytes for some of its text.
    pub fn encode<'a>(&self, text: &'a str) -> Cow<'a, [u8]> {
        if self.verbatim || (text.is_ascii() && !self.is_utf16()) {
            return Cow::Borrowed(text.as_bytes());
        }
        let mut bytes = Vec::with_capacity(text.len());
        let mut run_start = 0;
        for (at, letter) in text.char_indices() {
            let Some(byte) = unescape(letter) else { continue };
            self.encode_run(&text[run_start..at], &mut bytes);
            bytes.push(byte);
            run_start = at + letter.len_utf8();
        }
        self.encode_run(&text[run_start..], &mut bytes);
        Cow::Owned(bytes)
    }

    /// Whether the file has no byte order mark and is not UTF-16, so that any run of its lines can be decoded alone.
    pub fn is_unmarked(&self) -> bool {
        self.bom.is_empty() && !self.is_utf16()
    }

    fn is_utf16(&self) -> bool {
        self.encoding == UTF_16LE || self.encoding == UTF_16BE
    }

    fn encode_run(&self, text: &str, bytes: &mut Vec<u8>) {
        if self.encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if self.encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            bytes.extend_from_slice(&self.encoding.encode(text).0);
        }
    }

    /// The text, if it is well formed and encodes to the same bytes.
    fn decode_whole(&self, bytes: &[u8]) -> Option<String> {
        let mut decoder = self.encoding.new_decoder_without_bom_handling();
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length_without_replacement(bytes.len())?);
        let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
        text.shrink_to_fit();
        if result == DecoderResult::InputEmpty && *self.encode(&text) == *bytes { Some(text) } else { None }
    }

    /// The text, with an escape for each byte that starts no valid character.
    fn decode_letter_by_letter(&self, mut bytes: &[u8]) -> String {
        let mut text = String::with_capacity(bytes.len());
        while !bytes.is_empty() {
            if let Some((length, letters)) = self.decode_start(bytes) {
                text.push_str(&letters);
                bytes = &bytes[length..];
            } else {
                let (invalid, rest) = bytes.split_at(self.code_unit_bytes().min(bytes.len()));
                text.extend(invalid.iter().copied().map(escape));
                bytes = rest;
            }
        }
        text
    }

    /// The run of ASCII, or else the one character, that starts some bytes, after its length in bytes.
    fn decode_start(&self, bytes: &[u8]) -> Option<(usize, String)> {
        const MAX_LETTER_BYTES: usize = 4;
        let decode = |length: usize| Some((length, self.decode_whole(bytes.get(..length)?)?));
        let ascii_length = if self.is_utf16() { 0 } else { Encoding::ascii_valid_up_to(bytes) };
        if ascii_length > 0
            && let Some(run) = decode(ascii_length)
        {
            return Some(run);
        }
        let unit = self.code_unit_bytes();
        (unit..=MAX_LETTER_BYTES).step_by(unit).find_map(decode)
    }

    fn code_unit_bytes(&self) -> usize {
        if self.is_utf16() { 2 } else { 1 }
    }
}

/// The code page that a label such as `windows-1251`, `cp1251`, `1251` or `gbk` names.
pub fn code_page(label: &str) -> Option<&'static Encoding> {
    let label = label.trim().to_ascii_lowercase();
    let label = match label.trim_start_matches("cp").trim_start_matches('-') {
        "866" => "ibm866".to_owned(),
        "932" => "shift_jis".to_owned(),
        "936" => "gbk".to_owned(),
        "949" => "euc-kr".to_owned(),
        "950" => "big5".to_owned(),
        "65001" => "utf-8".to_owned(),
        number if number.bytes().all(|byte| byte.is_ascii_digit()) => format!("windows-{number}"),
        _ => label,
    };
    Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.is_ascii_compatible())
}
