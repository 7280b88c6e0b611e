//! Medians, and tables in Markdown.

use std::time::Instant;

use anyhow::Result;

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The seconds that some work takes, without dropping its result.
pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    let _result = work()?;
    Ok(start.elapsed().as_secs_f64())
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

/// One figure in a table.
pub struct Cell {
    pub text: String,
    /// Whether the figure has a target, and fails to meet it.
    pub is_missed: bool,
}

impl Cell {
    /// A cell with no target.
    pub fn plain(text: String) -> Self {
        Self { text, is_missed: false }
    }

    /// A time that must be under a limit.
    pub fn under(seconds: f64, limit: f64) -> Self {
        Self { text: time(seconds), is_missed: seconds >= limit }
    }

    /// A figure that may be at most so many times another, if that is known.
    pub fn relative(figure: f64, unit: fn(f64) -> String, other: Option<f64>, most: f64) -> Self {
        let Some(other) = other else { return Self::plain(unit(figure)) };
        let ratio = figure / other;
        Self { text: format!("{}, {ratio:.2}x", unit(figure)), is_missed: ratio > most }
    }
}

pub fn row(words: &[&str], cells: impl IntoIterator<Item = Cell>) {
    let cells: Vec<_> =
        cells.into_iter().map(|cell| if cell.is_missed { cell.text + " **missed**" } else { cell.text }).collect();
    println!("| {} | {} |", words.join(" | "), cells.join(" | "));
}
