//! A guest's copy of the host's level.
