//! The binary form. Numbers come in runs that span fields, so they are read as one stream.

use super::container::HEADER_BYTES;
use super::error::{Fault, Position, XError};
use super::tokens::{Item, Tokens};
use crate::builder::finite_or_zero;

const NAME: u16 = 1;
const STRING: u16 = 2;
const INTEGER: u16 = 3;
const GUID: u16 = 5;
const INTEGER_LIST: u16 = 6;
const FLOAT_LIST: u16 = 7;
const OPEN_BRACE: u16 = 10;
const CLOSE_BRACE: u16 = 11;
const COMMA: u16 = 19;
const SEMICOLON: u16 = 20;
const TEMPLATE: u16 = 31;
const LAST_KEYWORD: u16 = 52;

enum Token<'a> {
    Name(&'a [u8]),
    String(&'a [u8]),
    Numbers(Run<'a>),
    Open,
    Close,
    /// A separator or a GUID.
    Filler,
    /// A keyword or bracket of a template's declaration.
    Keyword,
    End,
}

/// The numbers left in a list.
#[derive(Clone, Copy, Default)]
struct Run<'a> {
    bytes: &'a [u8],
    are_floats: bool,
}

/// A cursor over the binary form.
#[derive(Clone)]
pub struct BinaryTokens<'a> {
    bytes: &'a [u8],
    at: usize,
    float_bytes: usize,
    run: Run<'a>,
}

impl<'a> BinaryTokens<'a> {
    pub fn new(bytes: &'a [u8], float_bytes: usize) -> Self {
        Self { bytes, at: 0, float_bytes, run: Run::default() }
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8], XError> {
        let taken = self.bytes[self.at..].get(..length).ok_or_else(|| self.error(Fault::CutShort))?;
        self.at += length;
        Ok(taken)
    }

    /// A count, then that many things of `size` bytes.
    fn counted(&mut self, size: usize) -> Result<&'a [u8], XError> {
        let count = self.take(4)?.first_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes));
        self.take((count as usize).saturating_mul(size))
    }

    fn token(&mut self) -> Result<Token<'a>, XError> {
        let Some(code) = self.bytes[self.at..].first_chunk().map(|bytes| u16::from_le_bytes(*bytes)) else {
            return Ok(Token::End);
        };
        self.at += 2;
        Ok(match code {
            NAME => Token::Name(self.counted(1)?),
            TEMPLATE => Token::Name(b"template"),
            STRING => Token::String(self.counted(1)?),
            INTEGER => Token::Numbers(Run { bytes: self.take(4)?, are_floats: false }),
            INTEGER_LIST => Token::Numbers(Run { bytes: self.counted(4)?, are_floats: false }),
            FLOAT_LIST => Token::Numbers(Run { bytes: self.counted(self.float_bytes)?, are_floats: true }),
            OPEN_BRACE => Token::Open,
            CLOSE_BRACE => Token::Close,
            GUID => self.take(16).map(|_| Token::Filler)?,
            // A string's terminator may be written as 32 bits, which leaves a zero.
            0 | COMMA | SEMICOLON => Token::Filler,
            12..=LAST_KEYWORD => Token::Keyword,
            other => return Err(self.error(Fault::UnknownToken(other))),
        })
    }

    /// The next token that is not filler, and the reader after it.
    fn ahead(&self) -> Result<(Token<'a>, Self), XError> {
        let mut after = self.clone();
        loop {
            match after.token()? {
                Token::Filler | Token::Numbers(Run { bytes: [], .. }) => {}
                token => return Ok((token, after)),
            }
        }
    }

    #[inline]
    fn number(&mut self) -> Result<f64, XError> {
        if self.run.bytes.is_empty() {
            let (Token::Numbers(run), after) = self.ahead()? else {
                return Err(self.error(Fault::ObjectEndsAtNumber));
            };
            *self = Self { run, ..after };
        }
        let size = if self.run.are_floats { self.float_bytes } else { 4 };
        let (bytes, rest) = self.run.bytes.split_at(size);
        self.run.bytes = rest;
        Ok(match (bytes, self.run.are_floats) {
            (&[a, b, c, d], false) => f64::from(u32::from_le_bytes([a, b, c, d])),
            (&[a, b, c, d], true) => f64::from(f32::from_le_bytes([a, b, c, d])),
            _ => bytes.first_chunk().map_or(0.0, |bytes| f64::from_le_bytes(*bytes)),
        })
    }
}

impl<'a> Tokens<'a> for BinaryTokens<'a> {
    fn item(&mut self) -> Result<Item<'a>, XError> {
        self.run = Run::default();
        let mut template: Option<&[u8]> = None;
        let mut name: &[u8] = b"";
        loop {
            match (self.token()?, template) {
                (Token::End, _) => return Ok(Item::EndOfFile),
                (Token::Close, _) => return Ok(Item::Close),
                (Token::Name(word), None) => template = Some(word),
                (Token::Name(word), Some(_)) => name = word,
                (Token::Open, _) if self.at_end() => return Err(self.error(Fault::CutShort)),
                (Token::Open, Some(template)) => return Ok(Item::Object { template, name }),
                (Token::Open, None) => {
                    let name: &[u8] = if let (Token::Name(name), _) = self.ahead()? { name } else { b"" };
                    // Read flat, so that no file can nest references and exhaust the stack.
                    while !matches!(self.token()?, Token::Close | Token::End) {}
                    return Ok(Item::Reference(name));
                }
                (Token::Filler, _) => {}
                (Token::String(_) | Token::Numbers(_) | Token::Keyword, _) => {
                    template = None;
                    name = b"";
                }
            }
        }
    }

    #[inline]
    fn integer(&mut self) -> Result<u32, XError> {
        self.number().map(|number| number as u32)
    }

    #[inline]
    fn float(&mut self) -> Result<f32, XError> {
        self.number().map(|number| finite_or_zero(number as f32))
    }

    fn string(&mut self) -> Result<&'a [u8], XError> {
        let (Token::String(text), after) = self.ahead()? else { return Ok(b"") };
        *self = Self { run: Run::default(), ..after };
        Ok(text.strip_suffix(b"\0").unwrap_or(text))
    }

    fn at_number(&mut self) -> bool {
        !self.run.bytes.is_empty() || matches!(self.ahead(), Ok((Token::Numbers(_), _)))
    }

    fn at_end(&mut self) -> bool {
        self.run.bytes.is_empty() && matches!(self.ahead(), Ok((Token::End, after)) if after.at == self.bytes.len())
    }

    fn most_values_left(&self) -> usize {
        (self.run.bytes.len() + self.bytes.len() - self.at) / 4
    }

    fn position(&self) -> Position {
        Position::UnpackedByte(HEADER_BYTES + self.at - self.run.bytes.len())
    }
}
