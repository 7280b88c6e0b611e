//! What the two ends of a link agree on beforehand.

/// The channels and limits of a link. Two programs of the same `version` must have the same channels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Protocol {
    /// Text of at most 200 bytes, which users see when versions differ.
    pub version: String,
    pub channels: Vec<ChannelSpec>,
    /// The limits on datagrams from a guest.
    pub datagrams: Limits,
    /// The most links that a listener has open at once.
    pub most_links: usize,
}

/// The limits of one reliable channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChannelSpec {
    pub to_host: Limits,
    pub to_guest: Limits,
    /// When the line is busy, a channel of higher priority is sent first. Datagrams go before all channels.
    pub priority: i32,
}

/// The limits on messages in one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The bytes of one message.
    pub largest: usize,
    /// Messages a second, with a burst of a few seconds' worth. Zero means no limit.
    pub per_second: u32,
    /// The bytes that may wait in a queue, on each side. One message always fits.
    pub queued: usize,
}

/// Which end of a link this is.
#[derive(Clone, Copy)]
pub(crate) enum Side {
    Host,
    Guest,
}
