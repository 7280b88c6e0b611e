//! The text form.

use super::error::{Fault, Position, XError};
use super::tokens::{Item, Tokens};
use crate::builder::finite_or_zero;

/// A cursor over the text form.
pub struct TextTokens<'a> {
    bytes: &'a [u8],
    at: usize,
    /// Whether the file ends in `;` or `}`. Otherwise its last number may have lost some digits.
    ends_whole: bool,
}

fn is_separator(byte: u8) -> bool {
    byte <= b' ' || byte == b',' || byte == b';'
}

/// The last byte that is neither white space nor in a comment.
fn last_outside_comments(bytes: &[u8]) -> Option<u8> {
    bytes.rsplit(|byte| matches!(byte, b'\n' | b'\r')).find_map(|line| {
        let comment = (0..line.len()).find(|&at| starts_comment(&line[at..])).unwrap_or(line.len());
        line[..comment].iter().copied().rfind(|byte| *byte > b' ')
    })
}

fn starts_comment(bytes: &[u8]) -> bool {
    matches!(bytes, [b'#', ..] | [b'/', b'/', ..])
}

impl<'a> TextTokens<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0, ends_whole: matches!(last_outside_comments(bytes), Some(b';' | b'}')) }
    }

    fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    /// The next byte that is neither a separator nor in a comment.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        loop {
            let byte = *self.bytes.get(self.at)?;
            if is_separator(byte) {
                self.at += 1;
            } else if byte <= b'/' && starts_comment(self.rest()) {
                self.at += memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
            } else {
                return Some(byte);
            }
        }
    }

    /// At least one byte, up to the next separator or bracket.
    fn word(&mut self) -> &'a [u8] {
        let rest = self.rest();
        let ends =
            |at: &usize| is_separator(rest[*at]) || b"{}<\"".contains(&rest[*at]) || rest[*at..].starts_with(b"//");
        let length = (1..rest.len()).find(ends).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Reads from an opening quote or angle bracket to its partner.
    fn enclosed(&mut self, closing: u8) -> Result<&'a [u8], XError> {
        let inside = &self.rest()[1..];
        let length = memchr::memchr(closing, inside).ok_or_else(|| self.error(Fault::Unclosed(char::from(closing))))?;
        self.at += length + 2;
        Ok(&inside[..length])
    }

    /// Reads words as one name, which may hold spaces, up to a brace or the end of a statement.
    fn name(&mut self) -> Result<&'a [u8], XError> {
        let mut span: Option<(usize, usize)> = None;
        loop {
            let ends_statement = self.rest().trim_ascii_start().starts_with(b";");
            // 3ds Max names things like `Material #25`, which is no comment.
            let spaces = self.rest().iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
            let is_numbered = span.is_some() && matches!(self.rest()[spaces..], [b'#', b'0'..=b'9', ..]);
            if is_numbered {
                self.at += spaces + 1;
            }
            match self.peek() {
                None | Some(b'{' | b'}' | b'"') => break,
                Some(_) if ends_statement => break,
                Some(b'<') => drop(self.enclosed(b'>')?),
                Some(_) => {
                    let start = span.map_or(self.at, |(start, _)| start);
                    self.word();
                    span = Some((start, self.at));
                }
            }
        }
        let (start, end) = span.unwrap_or_default();
        Ok(&self.bytes[start..end])
    }

    #[cold]
    fn not_a_number(&mut self) -> XError {
        if self.peek().is_none() {
            return self.error(Fault::FileEndsAtNumber);
        }
        let word = self.word();
        self.error(Fault::NotANumber(word[..word.len().min(40)].to_vec()))
    }
}

impl<'a> Tokens<'a> for TextTokens<'a> {
    fn item(&mut self) -> Result<Item<'a>, XError> {
        loop {
            match self.peek() {
                None => return Ok(Item::EndOfFile),
                Some(b'}') => {
                    self.at += 1;
                    return Ok(Item::Close);
                }
                Some(b'{') => {
                    self.at += 1;
                    let name = if self.peek() == Some(b'"') { self.enclosed(b'"')? } else { self.name()? };
                    if self.peek() != Some(b'}') {
                        return Ok(Item::Object { template: b"", name });
                    }
                    self.at += 1;
                    return Ok(Item::Reference(name));
                }
                Some(b'"') => drop(self.enclosed(b'"')?),
                Some(b'<') => drop(self.enclosed(b'>')?),
                Some(first) if first.is_ascii_alphabetic() || first == b'_' => {
                    let template = self.word();
                    let mut name = self.name()?;
                    if self.peek() == Some(b'"') {
                        name = self.enclosed(b'"')?;
                    }
                    if self.peek() == Some(b'{') {
                        self.at += 1;
                        // An object may start with the GUID of its template.
                        if self.peek() == Some(b'<') {
                            self.enclosed(b'>')?;
                        }
                        return Ok(Item::Object { template, name });
                    }
                }
                Some(_) => drop(self.word()),
            }
        }
    }

    #[inline]
    fn integer(&mut self) -> Result<u32, XError> {
        self.peek();
        let mut value = 0_u64;
        let mut end = self.at;
        while let Some(digit @ b'0'..=b'9') = self.bytes.get(end).copied() {
            value = value.saturating_mul(10).saturating_add(u64::from(digit - b'0'));
            end += 1;
        }
        if end == self.at || self.bytes.get(end) == Some(&b'.') {
            // Signed, or written as a float.
            return self.float().map(|float| float as i64 as u32);
        }
        self.at = end;
        Ok(u32::try_from(value).unwrap_or(u32::MAX))
    }

    #[inline]
    fn float(&mut self) -> Result<f32, XError> {
        self.peek();
        let Ok((value, length)) = fast_float2::parse_partial::<f32, _>(self.rest()) else {
            return Err(self.not_a_number());
        };
        self.at += length + usize::from(matches!(self.rest()[length..], [b'f' | b'F', b',' | b';', ..]));
        // Microsoft's C library prints what is not a number as `1.#QNAN0` or `-1.#IND00`.
        if matches!(self.rest(), [b'#', b'Q' | b'S' | b'I', b'N', ..] | [b'(', ..]) {
            self.word();
            return Ok(0.0);
        }
        Ok(finite_or_zero(value))
    }

    fn string(&mut self) -> Result<&'a [u8], XError> {
        match self.peek() {
            Some(b'"') => self.enclosed(b'"'),
            None | Some(b'{' | b'}') => Ok(b""),
            Some(_) => Ok(self.word()),
        }
    }

    fn at_number(&mut self) -> bool {
        matches!(self.peek(), Some(b'0'..=b'9' | b'-' | b'+' | b'.'))
    }

    fn at_end(&mut self) -> bool {
        self.ends_whole && self.peek().is_none()
    }

    fn most_values_left(&self) -> usize {
        self.rest().len().div_ceil(2)
    }

    fn position(&self) -> Position {
        let before = String::from_utf8_lossy(&self.bytes[..self.at]);
        Position::Line(engine_base::lines::count_breaks(&before) + 1)
    }
}
