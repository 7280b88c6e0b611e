//! The conventions of macOS.
//!
//! The rest of the interface is written for a PC. [`MacPointer`] translates the input, [`key_names`] the words, and an
//! action whose usual keys a Mac lacks or takes for itself names others. All of it goes by the system that egui reports,
//! so that it can be tested anywhere.

mod key_names;
mod pointer;

pub use key_names::key_names;
pub use pointer::MacPointer;
