#![allow(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod saving;
mod store;
