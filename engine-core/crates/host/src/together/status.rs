//! Words for the state of a guest's link to the host.

use engine_net::{Fetching, Party};

/// What a guest is waiting for, if anything.
pub fn link_status(party: &Party) -> Option<String> {
    if party.is_reconnecting() {
        return Some("Reconnecting…".to_owned());
    }
    party.fetching().map(|fetching| fetched_text(&fetching))
}

pub fn fetched_text(fetching: &Fetching) -> String {
    let megabytes = |bytes: u64| bytes as f64 / 1e6;
    format!("Fetching files: {:.1} of {:.1} MB", megabytes(fetching.done_bytes), megabytes(fetching.total_bytes))
}

/// How much has arrived, from 0 to 1.
pub fn fetched_share(fetching: &Fetching) -> f32 {
    (fetching.done_bytes as f32 / fetching.total_bytes.max(1) as f32).min(1.0)
}
