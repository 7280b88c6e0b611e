//! Finding lines and indentation in text that may mix CRLF, LF and CR.

use memchr::{memchr2, memrchr2};

/// A range of bytes in decoded text.
pub type Span = std::ops::Range<usize>;

/// Whether a character is white space within a line. A byte order mark left by joining files, and DOS's Ctrl+Z,
/// count too.
pub fn is_space(letter: char) -> bool {
    !matches!(letter, '\r' | '\n') && (letter.is_whitespace() || matches!(letter, '\u{1a}' | '\u{feff}'))
}

/// Where the line holding `at` starts.
pub fn start(text: &str, at: usize) -> usize {
    memrchr2(b'\r', b'\n', &text.as_bytes()[..at]).map_or(0, |found| found + 1)
}

/// Where the line holding `at` ends, before its line break.
pub fn end(text: &str, at: usize) -> usize {
    memchr2(b'\r', b'\n', &text.as_bytes()[at..]).map_or(text.len(), |found| at + found)
}

/// The line break that ends the line holding `at`: empty on a last line that has none.
pub fn break_after(text: &str, at: usize) -> &'static str {
    match text.as_bytes()[end(text, at)..] {
        [b'\r', b'\n', ..] => "\r\n",
        [b'\r', ..] => "\r",
        [b'\n', ..] => "\n",
        _ => "",
    }
}

/// The line break that the text uses just before `at`, or else just after it.
pub fn break_near(text: &str, at: usize) -> Option<&'static str> {
    match text.as_bytes()[..start(text, at)] {
        [.., b'\r', b'\n'] => Some("\r\n"),
        [.., b'\r'] => Some("\r"),
        [.., b'\n'] => Some("\n"),
        _ => match break_after(text, at) {
            "" => None,
            found => Some(found),
        },
    }
}

/// Where the line after the one holding `at` starts.
pub fn next(text: &str, at: usize) -> usize {
    end(text, at) + break_after(text, at).len()
}

/// The white space that starts the line holding `at`.
pub fn indent(text: &str, at: usize) -> &str {
    let line = &text[start(text, at)..];
    &line[..line.len() - line.trim_start_matches(is_space).len()]
}

/// Where the line starts, if only white space stands between there and `at`.
pub fn start_if_first(text: &str, at: usize) -> Option<usize> {
    let before = text[..at].trim_end_matches(is_space);
    if before.is_empty() || before.ends_with(['\r', '\n']) { Some(before.len()) } else { None }
}

/// Whether only white space or a comment follows `at` on its line.
pub fn is_last_on_line(text: &str, at: usize) -> bool {
    let rest = text[at..].trim_start_matches(is_space);
    rest.is_empty() || rest.starts_with(['\r', '\n']) || rest.starts_with("//")
}

/// Whether the span holds no line break.
pub fn is_one_line(text: &str, span: &Span) -> bool {
    memchr2(b'\r', b'\n', text[span.clone()].as_bytes()).is_none()
}

/// The text with every line break as this one.
pub fn with_breaks(text: &str, line_break: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\n', line_break)
}

/// How many line breaks the text holds.
pub fn count_breaks(text: &str) -> usize {
    // The sum over a chunk fits a byte, which lets the compiler add up many bytes at a time.
    const CHUNK_BYTES: usize = 224;
    let bytes = text.as_bytes();
    let next_bytes = bytes.get(1..).unwrap_or_default();
    let mut count = usize::from(text.ends_with(['\r', '\n']));
    for (chunk, next_chunk) in bytes.chunks(CHUNK_BYTES).zip(next_bytes.chunks(CHUNK_BYTES)) {
        let pairs = chunk.iter().zip(next_chunk);
        let breaks = pairs.map(|(byte, next)| u8::from((*byte == b'\n') | ((*byte == b'\r') & (*next != b'\n'))));
        count += usize::from(breaks.sum::<u8>());
    }
    count
}

/// Where the first line of more than `limit` bytes starts.
pub fn first_longer_than(text: &str, limit: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut line_start = 0;
    // Jumping to the last break of each window looks at a few bytes a megabyte.
    while let Some(window) = bytes.get(line_start..=line_start + limit) {
        match memrchr2(b'\r', b'\n', window) {
            Some(found) => line_start += found + 1,
            None => return Some(line_start),
        }
    }
    None
}
