//! How time and memory grow with maps of different sizes and shapes.

use std::fs::File;
use std::path::PathBuf;

use anyhow::Result;

use crate::programs::{Cost, ONE_EDIT, costs, tool};
use crate::report::{Cell, heading, megabytes, row, time};
use crate::worlds::{MILLION, Worlds};

pub fn run(worlds: &Worlds) -> Result<()> {
    let (script, nothing, out) = (worlds.scratch("one.jsonl"), worlds.scratch("none.jsonl"), worlds.scratch("out.map"));
    std::fs::write(&script, ONE_EDIT)?;
    std::fs::write(&nothing, "")?;
    let write = |name: &str, text: String| std::fs::write(worlds.scratch(name), text).map(|()| worlds.scratch(name));
    let errors = |lines: usize| {
        write(
            &format!("{lines}.map"),
            format!("[zone 0\\]\n{}", "Pos = 1, 2, oops\n[rock]\n[\\tree]\n".repeat(lines / 3)),
        )
    };
    let stray = |index: usize| format!("[t{index}\\] Pos = {index}; 0; 0; [\\t{index}]\n");
    let huge: PathBuf = worlds.scratch("huge.map");
    File::create(&huge)?.set_len((1 << 30) + 1)?;
    let maps = [
        ("10,000 objects", worlds.map(10_000, 1000)?, 0),
        ("100,000 objects", worlds.map(100_000, 1000)?, 0),
        ("a million objects", worlds.map(MILLION, 1000)?, 0),
        ("1,000 zones of one object", worlds.map(1000, 1)?, 0),
        ("10,000 zones of one object", worlds.map(10_000, 1)?, 0),
        ("one zone of a million", worlds.map(MILLION, MILLION)?, 0),
        ("a million lines, all errors", errors(MILLION)?, 1),
        ("ten million lines, all errors", errors(10 * MILLION)?, 1),
        (
            "100,000 types, none declared",
            write("types.map", format!("[zone 0\\]\n{}", (0..100_000).map(stray).collect::<String>()))?,
            1,
        ),
        ("refused: over 1 GiB", huge, 2),
        ("refused: a line over 1 MiB", write("line.map", "x".repeat(100 << 20))?, 2),
    ];
    heading(&["Map", "File", "`edit`", "`check`", "`render --size 320x180`"]);
    for (name, map, code) in maps {
        let (script, refusal) = (if code == 0 { &script } else { &nothing }, code / 2 * 2);
        let picture = worlds.scratch("frame.png");
        let all = costs([
            (tool(&[&"edit", &map, script, &"-o", &out]), refusal),
            (tool(&[&"check", &map]), code),
            (tool(&[&"render", &map, &"-o", &picture, &"--size", &"320x180", &"--quality", &"low"]), refusal),
        ])?;
        let cells = all.map(|Cost(seconds, bytes)| Cell(format!("{}, {}", time(seconds), megabytes(bytes)), None));
        row(&[name, &format!("{:.1} MB", map.metadata()?.len() as f64 / 1e6)], cells);
    }
    Ok(())
}
