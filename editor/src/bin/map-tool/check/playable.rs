//! What `--playable` adds to the report: the verdict and the route.

use std::io::{self, Write};

use editor_edit::check::Playability;
use serde::Serialize;

#[derive(Serialize)]
pub struct PlayableReport<'a> {
    verdict: &'static str,
    summary: String,
    has_goal: bool,
    /// How many situations were tried, and whether those are all that there are.
    situations: usize,
    exhaustive: bool,
    /// The game time that the real player took over the route.
    walked_seconds: Option<f64>,
    route: Option<Vec<RouteStep<'a>>>,
}

#[derive(Serialize)]
struct RouteStep<'a> {
    #[serde(rename = "do")]
    text: &'a str,
    at: [f64; 3],
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}

impl<'a> PlayableReport<'a> {
    pub fn of(playability: &'a Playability) -> Self {
        let proof = &playability.proof;
        let legs = proof.route.as_ref().map(|route| route.legs.iter());
        Self {
            verdict: playability.verdict().name(),
            summary: playability.summary(),
            has_goal: proof.has_goal,
            situations: proof.situations,
            exhaustive: proof.is_exhaustive,
            walked_seconds: proof.walked_in.map(rounded),
            route: legs.map(|legs| {
                legs.map(|leg| RouteStep { text: &leg.text, at: leg.at.to_array().map(rounded) }).collect()
            }),
        }
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.summary)?;
        for (number, step) in (1..).zip(self.route.iter().flatten()) {
            writeln!(out, "{number:>6}. {}", step.text)?;
        }
        Ok(())
    }
}
