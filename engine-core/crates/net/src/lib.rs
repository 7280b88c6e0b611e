//! Hosting and joining.
