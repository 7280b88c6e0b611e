//! Encrypted links between a host and its guests.
