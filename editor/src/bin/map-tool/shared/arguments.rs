//! Parsers for the values of flags.

use engine_map::syntax::number;

/// What a flag's value should have been. Clap names the flag and the value.
#[derive(Debug, thiserror::Error)]
pub enum Expected {
    #[error("expected {0} numbers with commas between them")]
    Coordinates(usize),
    #[error("expected a distance of more than 0")]
    Distance,
    #[error("expected a number of seconds")]
    Seconds,
    #[error("expected a width and a height, like 1280x720")]
    Size,
}

/// Parses `N` numbers with commas between them.
pub fn coordinates<const N: usize>(text: &str) -> Result<[f64; N], Expected> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|part| number::parse(part.trim())).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or(Expected::Coordinates(N))
}

pub fn distance(text: &str) -> Result<f64, Expected> {
    number::parse(text).filter(|distance| *distance > 0.0).ok_or(Expected::Distance)
}

pub fn seconds(text: &str) -> Result<f64, Expected> {
    number::parse(text).ok_or(Expected::Seconds)
}

/// Parses the width and the height of a picture.
pub fn size(text: &str) -> Result<[u32; 2], Expected> {
    let side = |part: &str| part.trim().parse().ok().filter(|pixels| *pixels > 0);
    let sides: Option<Vec<u32>> = text.split(['x', 'X', '×']).map(side).collect();
    sides.and_then(|sides| sides.try_into().ok()).ok_or(Expected::Size)
}
