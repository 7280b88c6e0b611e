//! Times Godot on a like world, since some targets are relative to it.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::report::time;

/// What Godot takes for 100,000 objects, in seconds.
#[derive(Clone, Copy)]
pub struct Godot {
    pub load: f64,
    pub frame: f64,
}

impl Godot {
    /// Runs `godot_peer.py` from a folder, and prints its times.
    pub fn measure(tools: &Path) -> Result<Self> {
        let output = Command::new("python3").arg(tools.join("godot_peer.py")).args(["100000", "--frames"]).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let report: serde_json::Value = serde_json::from_slice(&output.stdout)?;
        let number = |key: &str| report[key].as_f64().with_context(|| format!("its report has no {key}"));
        let godot = Self { load: number("load_s")?, frame: number("frame_ms")? / 1e3 };
        println!("Godot loads 100,000 objects in {}, and draws them in {}.", time(godot.load), time(godot.frame));
        Ok(godot)
    }
}
