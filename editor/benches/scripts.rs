//! Times `map-tool edit` on scripts of two lengths, to show that ten times the lines take about ten times as long.
//!
//! `cargo bench --bench scripts`

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

const RUNS: usize = 5;
const MOST_GROWTH: f64 = 14.0;
const FEW_TYPES: usize = 200;
const FEW_STEPS: usize = 4000;

/// A kind of script, which repeats one unit of work.
struct Case {
    /// What the units are, in the plural.
    name: &'static str,
    /// How many units the short script has.
    short_count: usize,
    /// The lines for one unit, by its number.
    lines: fn(usize) -> Vec<Value>,
}

const CASES: &[Case] = &[
    Case { name: "types, each made by `set_type`", short_count: FEW_TYPES, lines: |number| vec![new_type(number)] },
    Case {
        name: "types, each made, edited and placed",
        short_count: FEW_TYPES,
        lines: |number| {
            let name = format!("t{number}");
            vec![new_type(number), json!({"op": "set_type", "type": name, "keys": {"scale": 2}}), add(&name, number)]
        },
    },
    Case {
        name: "types, each declared by an `add` with a `model`",
        short_count: FEW_TYPES,
        lines: |number| {
            vec![json!({"op": "add", "type": format!("t{number}"), "model": "Models\\rock.x", "at": spot(number)})]
        },
    },
    Case {
        name: "types, each a file for `add_types`",
        short_count: FEW_TYPES,
        lines: |number| vec![json!({"op": "add_types", "files": [format!("../kit/t{number}.glb")]})],
    },
    Case { name: "steps that add an object", short_count: FEW_STEPS, lines: |number| vec![add("rock", number)] },
    Case {
        name: "steps that move one",
        short_count: FEW_STEPS,
        lines: |number| vec![if number == 0 { add("rock", 0) } else { nudge(1, number) }],
    },
    Case {
        name: "steps that add, move and undo in turn",
        short_count: FEW_STEPS,
        lines: |number| match number % 4 {
            0 => vec![add("rock", number)],
            1 | 2 => vec![nudge(number / 4 + 1, 0)],
            _ => vec![json!({"op": "undo"})],
        },
    },
];

fn main() -> Result<()> {
    println!("| Script | Short | Ten times as long | Growth, of which {MOST_GROWTH} is allowed |\n|---|---|---|---|");
    for &Case { name, short_count, lines } in CASES {
        let mut samples = [Vec::new(), Vec::new()];
        for _ in 0..RUNS {
            samples[0].push(seconds(short_count, lines)?);
            samples[1].push(seconds(short_count * 10, lines)?);
        }
        let [short, long] = samples.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[RUNS / 2]
        });
        let growth = long / short;
        let verdict = if growth < MOST_GROWTH { "" } else { " **missed**" };
        println!("| {short_count} {name} | {:.0} ms | {:.0} ms | {growth:.1}x{verdict} |", short * 1e3, long * 1e3);
    }
    Ok(())
}

/// Times a script on a fresh project with one zone.
fn seconds(count: usize, lines: fn(usize) -> Vec<Value>) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let root = folder.path().join("project");
    let kit = folder.path().join("kit");
    let stock = Path::new(env!("CARGO_MANIFEST_DIR")).join("../assets/stock");
    std::fs::create_dir_all(root.join("Models"))?;
    for file in ["project.toml", "Models/rock.x"] {
        std::fs::copy(stock.join(file), root.join(file))?;
    }
    let script: String = (0..count).flat_map(lines).map(|line| format!("{line}\n")).collect();
    if script.contains("add_types") {
        std::fs::create_dir(&kit)?;
        for number in 0..count {
            std::fs::copy(stock.join("Models/coin.glb"), kit.join(format!("t{number}.glb")))?;
        }
    }
    std::fs::write(root.join("script"), script)?;
    std::fs::write(
        root.join("m.map"),
        "[zone 0\\]\n[nanoterra\\] Pos = 0; 0; 0; Size = 500; 500; [\\nanoterra]\n[\\zone 0]\n",
    )?;
    let start = Instant::now();
    let done =
        Command::new(env!("CARGO_BIN_EXE_map-tool")).current_dir(&root).args(["edit", "m.map", "./script"]).output()?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    Ok(seconds)
}

fn new_type(number: usize) -> Value {
    json!({"op": "set_type", "type": format!("t{number}"), "keys": {"model": "Models\\rock.x", "category": "Made"}})
}

fn add(type_name: &str, number: usize) -> Value {
    json!({"op": "add", "type": type_name, "at": spot(number)})
}

fn spot(number: usize) -> [usize; 2] {
    [number % 200, number / 200]
}

/// Moves an object one way on even steps, and back on odd ones.
fn nudge(index: usize, number: usize) -> Value {
    json!({"op": "translate", "zone": 0, "index": index, "by": [if number.is_multiple_of(2) { 1 } else { -1 }, 0, 0]})
}
