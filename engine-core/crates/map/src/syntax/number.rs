//! Reading numbers however they were typed, and writing them short.

/// Past this, six decimals and whole digits no longer fit an f64, and "no exponent" stops being short.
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
    let plain = |text: &str| fast_float2::parse::<f64, _>(text).ok().filter(|number| number.is_finite());
    plain(text).or_else(|| {
        let respell = |letter| match letter {
            ',' => '.',
            '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe63}' | '\u{ff0d}' => '-',
            other => other,
        };
        plain(&text.chars().map(respell).collect::<String>())
    })
}

/// A whole number, also where it is written like `3.000000`.
pub fn parse_whole(text: &str) -> Option<i64> {
    parse(text).filter(|number| number.fract() == 0.0 && number.abs() <= LARGEST_WRITTEN).map(|number| number as i64)
}

/// The number rounded to six decimals, with no exponent and no trailing zeros.
pub fn write(number: f64, mark: DecimalMark) -> String {
    // Whole numbers are written many times as fast, and give the same digits unless it is nearly a tie.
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

fn from_millionths(number: i64, mark: DecimalMark) -> String {
    let (mut left, mut letters) = (number.unsigned_abs(), [0; 24]);
    let mut start = letters.len();
    for place in -6.. {
        let has_digits = start < letters.len();
        let mark = (place == 0 && has_digits).then_some(if mark == DecimalMark::Point { b'.' } else { b',' });
        let digit = (left % 10 != 0 || place >= 0 || has_digits).then_some(b'0' + (left % 10) as u8);
        left /= 10;
        let is_last = left == 0 && place >= 0;
        for letter in [mark, digit, (is_last && number < 0).then_some(b'-')].into_iter().flatten() {
            start -= 1;
            letters[start] = letter;
        }
        if is_last {
            break;
        }
    }
    String::from_utf8_lossy(&letters[start..]).into_owned()
}

/// Whether writing `new` over `old` would be no real change.
pub(crate) fn same_when_written(old: f64, new: f64) -> bool {
    let is_only_noise = (old - new).abs() < 1e-9 && (old * 1e6 - (old * 1e6).round()).abs() < 0.4;
    is_only_noise
        || old == new
        || ((old - new).abs() < 2e-6 && write(old, DecimalMark::Point) == write(new, DecimalMark::Point))
}
