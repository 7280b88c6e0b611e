//! Tests of links, between listeners and guests that they start on the loopback address.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod admission;
mod channels;
mod closing;
mod datagrams;
mod fuzz;
mod invite;
mod mock;
mod poor_line;
mod strangers;
mod support;
