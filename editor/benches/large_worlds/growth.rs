//! How time and memory grow with maps of different sizes and shapes.

use std::fs::File;
use std::path::PathBuf;

use anyhow::Result;

use crate::programs::{ONE_EDIT, costs, tool};
use crate::report::{Cell, heading, megabytes, row, time};
use crate::worlds::{MILLION, Worlds};

/// The exit code of `check` for a map with errors.
const HAS_ERRORS: i32 = 1;
/// The exit code of every command for a map that it does not open.
const REFUSED: i32 = 2;

struct Case {
    name: &'static str,
    map: PathBuf,
    /// What `check` exits with.
    code: i32,
}

pub fn run(worlds: &Worlds) -> Result<()> {
    let one_edit = write(worlds, "one.jsonl", ONE_EDIT)?;
    let no_edit = write(worlds, "none.jsonl", "")?;
    let out = worlds.scratch("out.map");
    let picture = worlds.scratch("frame.png");
    let cases = cases(worlds)?;
    heading(&["Map", "File", "`edit`", "`check`", "`render --size 320x180`"]);
    for Case { name, map, code } in cases {
        let script = if code == 0 { &one_edit } else { &no_edit };
        let code_of_others = if code == REFUSED { REFUSED } else { 0 };
        let all = costs([
            (tool(&[&"edit", &map, script, &"-o", &out]), code_of_others),
            (tool(&[&"check", &map]), code),
            (tool(&[&"render", &map, &"-o", &picture, &"--size", &"320x180", &"--quality", &"low"]), code_of_others),
        ])?;
        let cells = all.map(|cost| Cell::plain(format!("{}, {}", time(cost.seconds), megabytes(cost.peak_bytes))));
        row(&[name, &format!("{:.1} MB", map.metadata()?.len() as f64 / 1e6)], cells);
    }
    Ok(())
}

fn cases(worlds: &Worlds) -> Result<Vec<Case>> {
    let all_errors = |lines: usize| {
        let text = format!("[zone 0\\]\n{}", "Pos = 1, 2, oops\n[rock]\n[\\tree]\n".repeat(lines / 3));
        write(worlds, &format!("{lines}.map"), &text)
    };
    let objects: String =
        (0..100_000).map(|index| format!("[t{index}\\] Pos = {index}; 0; 0; [\\t{index}]\n")).collect();
    let undeclared = write(worlds, "types.map", &format!("[zone 0\\]\n{objects}"))?;
    let long_line = write(worlds, "line.map", &"x".repeat(100 << 20))?;
    let huge = worlds.scratch("huge.map");
    File::create(&huge)?.set_len((1 << 30) + 1)?;
    Ok(vec![
        Case { name: "10,000 objects", map: worlds.map(10_000, 1000)?, code: 0 },
        Case { name: "100,000 objects", map: worlds.map(100_000, 1000)?, code: 0 },
        Case { name: "a million objects", map: worlds.map(MILLION, 1000)?, code: 0 },
        Case { name: "1,000 zones of one object", map: worlds.map(1000, 1)?, code: 0 },
        Case { name: "10,000 zones of one object", map: worlds.map(10_000, 1)?, code: 0 },
        Case { name: "one zone of a million", map: worlds.map(MILLION, MILLION)?, code: 0 },
        Case { name: "a million lines, all errors", map: all_errors(MILLION)?, code: HAS_ERRORS },
        Case { name: "ten million lines, all errors", map: all_errors(10 * MILLION)?, code: HAS_ERRORS },
        Case { name: "100,000 types, none declared", map: undeclared, code: HAS_ERRORS },
        Case { name: "refused: over 1 GiB", map: huge, code: REFUSED },
        Case { name: "refused: a line over 1 MiB", map: long_line, code: REFUSED },
    ])
}

fn write(worlds: &Worlds, name: &str, text: &str) -> Result<PathBuf> {
    let path = worlds.scratch(name);
    std::fs::write(&path, text)?;
    Ok(path)
}
