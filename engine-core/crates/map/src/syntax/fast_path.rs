//! Reads simple objects, which most of a large map is made of, many times as fast as the scanner does. A simple object
//! has an ASCII name, and no more than `Pos`, `Rotate` and `Scale` in that order, with short numbers, and
//! then perhaps `GeneratedBy`. Anything else is declined.

use engine_base::lines::Span;
use engine_base::space::Transform;

use super::generated::GENERATED_BY;
use super::properties::TRANSFORM;
use super::scanner::is_name_letter;

/// So many digits fit an f64 exactly, which makes one division round correctly.
const MAX_DIGITS: usize = 15;
const POWERS_OF_TEN: [f64; MAX_DIGITS + 1] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// What was read of a simple object.
pub struct SimpleObject {
    pub name: Span,
    pub end: usize,
    pub transform: Transform,
    /// Decimal commas, less decimal points.
    pub comma_balance: i8,
    pub is_tagged: bool,
}

/// The object whose opening tag starts at `at`. `note` is told where each number is, with its property and its axis.
#[inline]
pub fn read(text: &str, at: usize, mut note: impl FnMut(usize, usize, Span)) -> Option<SimpleObject> {
    let mut cursor = Cursor { rest: text.as_bytes().get(at..)?.strip_prefix(b"[")?, comma_balance: 0 };
    let length = cursor.rest.iter().position(|byte| !byte.is_ascii() || !is_name_letter(char::from(*byte)))?;
    let name = cursor.rest.split_off(..length)?;
    if name.is_empty() || name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case(b"zone")) {
        return None;
    }
    cursor.expect(b"\\]")?;
    let mut transform = Transform::IDENTITY;
    cursor.skip_blanks();
    let vectors = [&mut transform.pos, &mut transform.rotate, &mut transform.scale];
    for (property, (word, vector)) in TRANSFORM.into_iter().zip(vectors).enumerate() {
        if cursor.expect(word.as_bytes()).is_some() {
            cursor.skip_spaces();
            cursor.expect(b"=")?;
            for axis in 0..3 {
                cursor.skip_spaces();
                let start = text.len() - cursor.rest.len();
                vector[axis] = cursor.value()?;
                note(property, axis, start..text.len() - cursor.rest.len() - 1);
            }
            cursor.skip_blanks();
        }
    }
    let is_tagged = cursor.expect(GENERATED_BY.as_bytes()).is_some();
    if is_tagged {
        cursor.skip_spaces();
        cursor.expect(b"=")?;
        for _ in 0..3 {
            cursor.skip_spaces();
            cursor.word()?;
        }
        cursor.skip_blanks();
    }
    cursor.expect(b"[\\")?;
    cursor.expect(name)?;
    cursor.expect(b"]")?;
    let Cursor { rest, comma_balance } = cursor;
    Some(SimpleObject {
        name: at + 1..at + 1 + length,
        end: text.len() - rest.len(),
        transform,
        comma_balance,
        is_tagged,
    })
}

struct Cursor<'a> {
    rest: &'a [u8],
    comma_balance: i8,
}

impl Cursor<'_> {
    #[inline(always)]
    fn expect(&mut self, word: &[u8]) -> Option<()> {
        self.rest = self.rest.strip_prefix(word)?;
        Some(())
    }

    fn skip_spaces(&mut self) {
        while let [b' ' | b'\t', rest @ ..] = self.rest {
            self.rest = rest;
        }
    }

    fn skip_blanks(&mut self) {
        while let [b' ' | b'\t' | b'\r' | b'\n', rest @ ..] = self.rest {
            self.rest = rest;
        }
    }

    /// Appends the digits that come next to `number`, and says how many there were.
    #[inline(always)]
    fn digits(&mut self, number: &mut u64) -> usize {
        let before = self.rest.len();
        while let [digit @ b'0'..=b'9', rest @ ..] = self.rest {
            *number = number.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            self.rest = rest;
        }
        before - self.rest.len()
    }

    /// A value that needs no quotes, and its semicolon.
    fn word(&mut self) -> Option<()> {
        let length = self.rest.iter().position(|byte| !byte.is_ascii_alphanumeric() && !b":-_".contains(byte))?;
        self.rest = self.rest[length..].strip_prefix(b";").filter(|_| length > 0)?;
        Some(())
    }

    /// A number and its semicolon.
    #[inline(always)]
    fn value(&mut self) -> Option<f64> {
        let is_negative = self.rest.first() == Some(&b'-');
        self.rest = &self.rest[usize::from(is_negative)..];
        let mut digits = 0;
        let whole = self.digits(&mut digits);
        let mut fraction = 0;
        if let [mark @ (b'.' | b','), rest @ ..] = self.rest {
            self.comma_balance += if *mark == b',' { 1 } else { -1 };
            self.rest = rest;
            fraction = self.digits(&mut digits);
        }
        self.expect(b";")?;
        if whole == 0 || whole + fraction > MAX_DIGITS {
            return None;
        }
        let size = digits as i64 as f64 / POWERS_OF_TEN[fraction];
        Some(if is_negative { -size } else { size })
    }
}
