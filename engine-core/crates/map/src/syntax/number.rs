//! Reading numbers however they were typed, and writing them short.

/// The largest number that an edit writes. Past it, the digits no longer fit an f64, and a number with no exponent
/// stops being short.
pub(crate) const LARGEST_WRITTEN: f64 = 1e15;

/// What separates a number's whole part from its fraction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DecimalMark {
    #[default]
    Point,
    Comma,
}

/// A finite number, with either decimal mark and any kind of minus.
pub fn parse(text: &str) -> Option<f64> {
    let parse_ascii = |text: &str| fast_float2::parse::<f64, _>(text).ok().filter(|number| number.is_finite());
    if let Some(number) = parse_ascii(text) {
        return Some(number);
    }
    let to_ascii = |letter| match letter {
        ',' => '.',
        '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe63}' | '\u{ff0d}' => '-',
        other => other,
    };
    parse_ascii(&text.chars().map(to_ascii).collect::<String>())
}

/// A whole number, also where it is written like `3.000000`.
pub fn parse_whole(text: &str) -> Option<i64> {
    parse(text).filter(|number| number.fract() == 0.0 && number.abs() <= LARGEST_WRITTEN).map(|number| number as i64)
}

/// The number rounded to six decimals, with no exponent and no trailing zeros.
pub fn write(number: f64, mark: DecimalMark) -> String {
    // Writing whole millionths is many times as fast, and gives the same digits unless it is nearly a tie.
    let millionths = (number * 1e6).round();
    if millionths.abs() < 1e14 && (number * 1e6 - millionths).abs() < 0.4 {
        return from_millionths(millionths as i64, mark);
    }
    let text = format!("{number:.6}");
    let text = text.trim_end_matches('0').trim_end_matches('.');
    match (text, mark) {
        ("-0", _) => "0".to_owned(),
        (_, DecimalMark::Point) => text.to_owned(),
        (_, DecimalMark::Comma) => text.replace('.', ","),
    }
}

/// Writes a count of millionths as a decimal, from its last digit to its first.
fn from_millionths(millionths: i64, mark: DecimalMark) -> String {
    let mut buffer = [0; 24];
    let mut start = buffer.len();
    let mut prepend = |byte: u8| {
        start -= 1;
        buffer[start] = byte;
    };
    let mut rest = millionths.unsigned_abs();
    let mut has_fraction = false;
    for _ in 0..6 {
        let digit = (rest % 10) as u8;
        rest /= 10;
        has_fraction |= digit != 0;
        if has_fraction {
            prepend(b'0' + digit);
        }
    }
    if has_fraction {
        prepend(match mark {
            DecimalMark::Point => b'.',
            DecimalMark::Comma => b',',
        });
    }
    loop {
        prepend(b'0' + (rest % 10) as u8);
        rest /= 10;
        if rest == 0 {
            break;
        }
    }
    if millionths < 0 {
        prepend(b'-');
    }
    String::from_utf8_lossy(&buffer[start..]).into_owned()
}

/// Whether writing `new` over `old` would be no real change.
pub(crate) fn same_when_written(old: f64, new: f64) -> bool {
    let is_only_noise = (old - new).abs() < 1e-9 && (old * 1e6 - (old * 1e6).round()).abs() < 0.4;
    is_only_noise
        || old == new
        || ((old - new).abs() < 2e-6 && write(old, DecimalMark::Point) == write(new, DecimalMark::Point))
}
