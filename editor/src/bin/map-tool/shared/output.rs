//! How a command reports its result.

use anyhow::Result;
use editor_app::program::print;

/// How a command that did its job ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    AllWell,
    FoundSomething,
}

impl Outcome {
    pub fn well_if(is_well: bool) -> Self {
        if is_well { Self::AllWell } else { Self::FoundSomething }
    }
}

/// Prints a value as one line of JSON.
pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(|out| {
        serde_json::to_writer(&mut *out, value)?;
        writeln!(out)
    })?;
    Ok(())
}
