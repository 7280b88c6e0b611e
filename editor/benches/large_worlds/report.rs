//! Medians, and tables in Markdown.

use std::time::Instant;

use anyhow::Result;

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// In seconds.
pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    work().map(|_| start.elapsed().as_secs_f64())
}

pub fn time(seconds: f64) -> String {
    match seconds {
        1.0.. => format!("{seconds:.2} s"),
        0.01.. => format!("{:.0} ms", seconds * 1e3),
        0.001.. => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{:.0} µs", seconds * 1e6),
    }
}

pub fn megabytes(bytes: f64) -> String {
    format!("{:.0} MB", bytes / 1e6)
}

pub fn heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// A figure, and whether it meets its target, if that is known.
pub struct Cell(pub String, pub Option<bool>);

impl Cell {
    pub fn under(seconds: f64, limit: f64) -> Self {
        Self(time(seconds), Some(seconds < limit))
    }

    /// Against so many times another measure.
    pub fn relative(figure: f64, unit: fn(f64) -> String, other: Option<f64>, most: f64) -> Self {
        let ratio = other.map(|other| figure / other);
        Self(unit(figure) + &ratio.map(|it| format!(", {it:.2}x")).unwrap_or_default(), ratio.map(|it| it <= most))
    }
}

pub fn row(words: &[&str], cells: impl IntoIterator<Item = Cell>) {
    let cells =
        cells.into_iter().map(|Cell(text, is_met)| if is_met == Some(false) { text + " **missed**" } else { text });
    println!("| {} | {} |", words.join(" | "), cells.collect::<Vec<_>>().join(" | "));
}
