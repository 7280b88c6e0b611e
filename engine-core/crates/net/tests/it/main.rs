#![allow(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod fuzz;
mod joining;
mod review;
mod room;
mod trust;
