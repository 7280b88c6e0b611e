#![allow(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod editing;
mod reading;
mod support;
