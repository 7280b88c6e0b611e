//! Times reading model files, beside Assimp's `assimp info --raw` (Debian's `assimp-utils`).
//!
//! `cargo bench -p engine-core --bench read_models -- FILE...`
//!
//! Each reader times itself, in a fresh process for each run, from opening the file to holding its meshes.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use engine_assets::Assets;
use engine_level::prelude::*;

const RUNS: usize = 21;
const ONCE: &str = "--once";
const TOOK: &str = "took approx.";

fn main() -> Result<(), Box<dyn Error>> {
    let files: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [flag, file] = &files[..]
        && flag == ONCE
    {
        let start = Instant::now();
        let model = Assets::read_model_file(Path::new(file))?;
        println!("{} triangles {TOOK} {} seconds", model.triangle_count(), start.elapsed().as_secs_f64());
        return Ok(());
    }
    println!("{:<28} {:>10} {:>10} {:>8}", "median of 21", "ours, ms", "Assimp, ms", "ratio");
    for file in &files {
        let ours = median_ms(Command::new(std::env::current_exe()?).args([ONCE, file]))?;
        let name = Path::new(file).file_name().unwrap_or_default().to_string_lossy();
        match median_ms(Command::new("assimp").args(["info", file, "--raw"])) {
            Ok(theirs) => println!("{name:<28} {ours:>10.2} {theirs:>10.2} {:>8.1}", theirs / ours),
            Err(cause) => println!("{name:<28} {ours:>10.2} Assimp gave no time: {cause}"),
        }
    }
    Ok(())
}

fn median_ms(command: &mut Command) -> Result<f64, Box<dyn Error>> {
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let output = String::from_utf8_lossy(&command.output()?.stdout).into_owned();
        let seconds = output.split_once(TOOK).and_then(|(_, rest)| rest.split_whitespace().next());
        times.push(seconds.ok_or("it did not read the file")?.parse::<f64>()? * 1000.0);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[RUNS / 2])
}
