//! Cuts text into tags, names and values. No token spans a line break, and scanning never fails.

use std::borrow::Cow;

use engine_base::lines::{self, Span};

use super::damage::Fault;

/// Whether a tag opens or closes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Open,
    Close,
    /// Like `[rock]`: no slash says which.
    Unmarked,
}

/// Something in square brackets.
#[derive(Clone, Debug)]
pub struct Tag<'a> {
    pub span: Span,
    pub direction: Direction,
    /// What stands between the brackets and the slash.
    pub words: &'a str,
    /// Whether it has both brackets and its backslash.
    pub(crate) well_formed: bool,
}

/// One value of a property or declaration.
#[derive(Clone, Debug)]
pub struct Value {
    /// The value with its quotes, without the space around it.
    pub span: Span,
    pub quote: Option<char>,
    pub fault: Option<Fault>,
}

impl Value {
    /// The value without its quotes.
    pub fn text<'a>(&self, source: &'a str) -> Cow<'a, str> {
        let written = &source[self.span.clone()];
        let Some(quote) = self.quote else { return Cow::Borrowed(written) };
        let inside = &written[1..written.len() - 1];
        if inside.contains(quote) {
            Cow::Owned(inside.replace(&format!("{quote}{quote}"), &quote.to_string()))
        } else {
            Cow::Borrowed(inside)
        }
    }
}

/// Whether a character can be part of a type or property name.
pub fn is_name_letter(letter: char) -> bool {
    match letter {
        ';' | '=' | '[' | ']' | '\\' | '/' | '\'' | '"' | '\0'..=' ' => false,
        '!'..='~' => true,
        _ => !lines::is_space(letter) && !letter.is_control(),
    }
}

/// Whether the text can be a type or property name.
pub fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_name_letter)
}

/// Whether the text can be the name of an event, an action or a count. It must not be taken for an id.
pub fn is_signal_name(text: &str) -> bool {
    is_name(text) && !text.starts_with('@')
}

/// A cursor over map text.
#[derive(Clone)]
pub struct Scanner<'a> {
    pub text: &'a str,
    pub at: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        Self { text, at }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    /// Steps over `byte` if it comes next.
    pub fn take(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn at_comment(&self) -> bool {
        self.text.as_bytes()[self.at..].starts_with(b"//")
    }

    /// Whether a tag, a comment or the end of the line comes next.
    fn at_statement_end(&self) -> bool {
        matches!(self.peek(), None | Some(b'[' | b'\r' | b'\n')) || self.at_comment()
    }

    /// Steps over white space within the line.
    pub fn skip_spaces(&mut self) {
        while self.take(b' ') {}
        if self.peek().is_some_and(|byte| !byte.is_ascii_graphic()) {
            self.at = self.text.len() - self.rest().trim_start_matches(lines::is_space).len();
        }
    }

    /// Steps over white space, line breaks, comments and spare semicolons. False at the end of the text.
    pub(crate) fn skip_to_token(&mut self) -> bool {
        loop {
            while matches!(self.peek(), Some(b' ' | b'\r' | b'\n')) {
                self.at += 1;
            }
            self.skip_spaces();
            match self.peek() {
                None => return false,
                Some(b'\r' | b'\n' | b';') => self.at += 1,
                Some(b'/') if self.at_comment() => self.at = lines::end(self.text, self.at),
                Some(_) => return true,
            }
        }
    }

    /// Steps to the next `stop` byte, tag, comment or line break, and gives what was passed without trailing space.
    fn run_until(&mut self, stop: u8, start: usize) -> Span {
        while !self.at_statement_end() && self.peek() != Some(stop) {
            self.at += 1;
        }
        start..start + self.text[start..self.at].trim_end_matches(lines::is_space).len()
    }

    /// Steps over prose, in which quotes and semicolons mean nothing.
    pub(crate) fn prose(&mut self) -> Span {
        self.run_until(b'\n', self.at)
    }

    /// Reads the tag that starts here, at a `[`.
    pub fn tag(&mut self) -> Tag<'a> {
        let start = self.at;
        self.at += 1;
        let inside = self.run_until(b']', self.at);
        let has_bracket = self.take(b']');
        let span = start..if has_bracket { self.at } else { inside.end };
        let inside = self.text[inside].trim_start_matches(lines::is_space);
        let (direction, words) = if let Some(words) = inside.strip_prefix(['\\', '/']) {
            (Direction::Close, words)
        } else if let Some(words) = inside.strip_suffix(['\\', '/']) {
            (Direction::Open, words)
        } else {
            (Direction::Unmarked, inside)
        };
        let has_backslash = match direction {
            Direction::Close => inside.starts_with('\\'),
            Direction::Open => inside.ends_with('\\'),
            Direction::Unmarked => false,
        };
        Tag { span, direction, words: words.trim_matches(lines::is_space), well_formed: has_bracket && has_backslash }
    }

    /// Reads a name, which is empty if none starts here.
    pub fn name(&mut self) -> Span {
        let start = self.at;
        self.at += self.rest().find(|letter| !is_name_letter(letter)).unwrap_or(self.rest().len());
        start..self.at
    }

    /// Reads `Name =` if it comes next.
    pub fn property_name(&mut self) -> Option<Span> {
        let mut ahead = self.clone();
        let name = ahead.name();
        ahead.skip_spaces();
        if name.is_empty() || !ahead.take(b'=') {
            return None;
        }
        self.at = ahead.at;
        Some(name)
    }

    /// Reads one value, and stops before whatever ends it.
    pub fn value(&mut self) -> Value {
        self.skip_spaces();
        let start = self.at;
        let mut fault = None;
        if let Some(quote @ (b'\'' | b'"')) = self.peek() {
            if let Some(end) = self.after_closing_quote(quote) {
                self.at = end;
                self.skip_spaces();
                if self.at_statement_end() || self.peek() == Some(b';') {
                    return Value { span: start..end, quote: Some(char::from(quote)), fault: None };
                }
                fault = Some(Fault::TextAfterQuote);
            } else {
                // Read as unquoted, so that the tags after it on the line still count.
                fault = Some(Fault::UnclosedQuote);
            }
        }
        Value { span: self.run_until(b';', start), quote: None, fault }
    }

    /// Where the quoted value that starts here ends, if it does on this line. A doubled quote is part of the value.
    fn after_closing_quote(&self, quote: u8) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let mut at = self.at + 1;
        loop {
            at += memchr::memchr3(quote, b'\r', b'\n', &bytes[at..])?;
            if bytes[at] != quote {
                return None;
            }
            if bytes.get(at + 1) != Some(&quote) {
                return Some(at + 1);
            }
            at += 2;
        }
    }

    /// Reads values up to the next property, tag or line end. Gives the end of the last value or semicolon.
    pub fn values(&mut self, values: &mut Vec<Value>) -> usize {
        values.clear();
        let mut end = self.at;
        loop {
            let value = self.value();
            if !value.span.is_empty() {
                end = value.span.end;
            }
            values.push(value);
            if !self.take(b';') {
                break;
            }
            end = self.at;
            self.skip_spaces();
            if self.at_statement_end() || self.clone().property_name().is_some() {
                break;
            }
        }
        while values.pop_if(|value| value.span.is_empty()).is_some() {}
        end
    }
}
