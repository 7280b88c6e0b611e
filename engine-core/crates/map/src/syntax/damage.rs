//! Text that could not be understood. It is reported, and kept as it is.

use engine_base::lines::Span;

/// What is wrong with a piece of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    NotAProperty,
    NotADeclaration,
    OutsideAnObject,
    TagOutsideAZone,
    MalformedTag,
    UnclosedQuote,
    TextAfterQuote,
    ConflictStart,
    /// The middle or end marker of a Git conflict.
    ConflictRest,
    UnclosedTag,
    MismatchedTag,
    BadZoneNumber,
    NotANumber,
    NotWhole,
    NotPositive,
    CommasBetweenValues,
    WrongCount {
        expected: u8,
    },
}

/// A fault and the text that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damage {
    pub span: Span,
    pub fault: Fault,
}

impl Fault {
    /// The problem code of the format's specification.
    pub fn code(self) -> &'static str {
        match self {
            Self::UnclosedTag => "unclosed-tag",
            Self::MismatchedTag => "mismatched-tag",
            Self::BadZoneNumber
            | Self::NotANumber
            | Self::NotWhole
            | Self::NotPositive
            | Self::CommasBetweenValues
            | Self::WrongCount { .. } => "bad-value",
            Self::NotAProperty
            | Self::NotADeclaration
            | Self::OutsideAnObject
            | Self::TagOutsideAZone
            | Self::MalformedTag
            | Self::UnclosedQuote
            | Self::TextAfterQuote
            | Self::ConflictStart
            | Self::ConflictRest => "syntax",
        }
    }

    /// Says what is wrong with `text`, the damaged text itself.
    pub fn message(self, text: &str) -> String {
        let text = excerpt(text);
        match self {
            Self::NotAProperty => format!("`{text}` is not a property: write `Name = value; value;`"),
            Self::NotADeclaration => format!("`{text}` is not a declaration: write `mesh name 'path';`"),
            Self::OutsideAnObject => format!("`{text}` stands outside any object: start a comment with `//`"),
            Self::TagOutsideAZone => format!("`{text}` stands outside any zone"),
            Self::MalformedTag => format!("`{text}` is not a tag: write `[name\\]` to open and `[\\name]` to close"),
            Self::UnclosedQuote => format!("the quote that starts `{text}` is not closed on its line"),
            Self::TextAfterQuote => format!("`{text}` goes on after its closing quote: double a quote to keep it"),
            Self::ConflictStart | Self::ConflictRest => {
                format!("`{text}` is a Git conflict marker: the merge is not finished")
            }
            Self::UnclosedTag => format!("`{text}` is never closed"),
            Self::MismatchedTag => format!("`{text}` closes nothing that is open"),
            Self::BadZoneNumber => format!("`{text}` needs a zone number that is whole and not negative"),
            Self::NotANumber => format!("`{text}` is not a finite number"),
            Self::NotWhole => format!("`{text}` is not a whole number"),
            Self::NotPositive => format!("`{text}` must be more than 0"),
            Self::CommasBetweenValues => format!("`{text}` has commas between its values: use semicolons"),
            Self::WrongCount { expected: 1 } => format!("`{text}` needs one value"),
            Self::WrongCount { expected } => format!("`{text}` needs {expected} numbers, separated by semicolons"),
        }
    }
}

/// The start of some text, short and safe enough for a one-line message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut letters = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    let mut shown: String = letters.by_ref().take(LONGEST).collect();
    if letters.next().is_some() {
        shown.push('…');
    }
    shown
}
