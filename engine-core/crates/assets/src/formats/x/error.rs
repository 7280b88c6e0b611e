//! Why a `.x` file cannot be read, and where in it.

use std::fmt;

use crate::builder::BuildError;
use crate::limits::MAX_NESTING;

/// What is wrong with a `.x` file.
#[derive(Debug, thiserror::Error)]
pub enum XError {
    /// The fault is boxed, since every number that is read comes in a `Result` with this error.
    #[error("{position}: {fault}")]
    At { position: Position, fault: Box<Fault> },
    #[error("the file ends inside its 16-byte header")]
    HeaderCutShort,
    #[error("it unpacks to more than the limit of 256 MiB for a model")]
    UnpacksTooLarge,
    #[error("it places more than the limit of a million copies by name")]
    TooManyCopies,
    #[error(transparent)]
    Build(#[from] BuildError),
}

/// Where in a file a fault is.
#[derive(Clone, Copy, Debug)]
pub enum Position {
    Line(usize),
    Byte(usize),
    UnpackedByte(usize),
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(out, "line {line}"),
            Self::Byte(byte) => write!(out, "byte {byte}"),
            Self::UnpackedByte(byte) => write!(out, "byte {byte} of the unpacked file"),
        }
    }
}

/// What is wrong at one position.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("`{}` is not a form of .x file", .0.escape_ascii())]
    UnknownForm(Vec<u8>),
    #[error("`{}` is not a float size", .0.escape_ascii())]
    UnknownFloatSize(Vec<u8>),
    #[error("the compressed data is cut short")]
    CompressedDataCutShort,
    #[error("this is not an MSZIP block")]
    NotAnMszipBlock,
    #[error("a compressed block is damaged: {0}")]
    DamagedBlock(flate2::DecompressError),
    #[error("a compressed block is damaged: it is shorter than it says")]
    ShortBlock,

    #[error("the file is cut short")]
    CutShort,
    #[error("the file ends before {0}")]
    EndsBefore(&'static str),
    #[error("the file ends before a closing `{0}`")]
    Unclosed(char),
    #[error("the file ends where a number should be")]
    FileEndsAtNumber,
    #[error("an object ends where a number should be")]
    ObjectEndsAtNumber,
    #[error("`{}` stands where a number should be", .0.escape_ascii())]
    NotANumber(Vec<u8>),
    #[error("{0} is not a token of the binary form")]
    UnknownToken(u16),
    #[error("a count of {0} is more than the rest of the file can hold")]
    CountTooLarge(usize),

    #[error("a face above uses point {index} of a mesh that has {count}")]
    NoSuchPoint { index: u32, count: usize },
    #[error("an animation key of type {kind} cannot have {count} values")]
    BadKey { kind: u32, count: usize },
    #[error("it is nested deeper than the limit of {MAX_NESTING}")]
    TooDeep,
    #[error("the file ends without a mesh, a frame or an animation")]
    NoContent,
}

impl Fault {
    /// The error for this fault at a position.
    pub fn at(self, position: Position) -> XError {
        XError::At { position, fault: Box::new(self) }
    }
}
