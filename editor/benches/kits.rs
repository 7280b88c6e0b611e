//! Times importing a kit, and measures the memory that drawing all of it takes.
//!
//! `cargo bench --bench kits -- FOLDER`
//!
//! Growth is measured on copies of the kit's first model, and on one pack that is split.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use engine_map::project::Project;
use engine_testing::gltf::Gltf;
use serde_json::{Value, json};
use wait4::Wait4;

const RUNS: usize = 5;
const FEW: usize = 200;

fn main() -> Result<()> {
    let kit = std::env::args().skip(1).find(|argument| argument != "--bench").context("name the folder of a kit")?;
    let kit = std::path::absolute(kit)?;
    let work = tempfile::tempdir()?;
    let import = |path: &Path, split: bool| json!({"op": "add_types", "files": [path], "split": split});

    let (seconds, project) = median_import(work.path(), &import(&kit, false))?;
    let listed = Project::load(&project).types;
    let place =
        |(index, name): (usize, &str)| json!({"op": "add", "type": name, "at": [index % 15 * 8, index / 15 * 8]});
    let lines: Vec<_> = listed.iter().map(|listed| listed.declaration.name.as_str()).enumerate().map(place).collect();
    edit(&project, &[&[json!({"op": "add_grid", "size": 512})], &lines[..]].concat())?;
    let peak =
        peak_megabytes(&project, &["render", "m.map", "-o", "kit.png", "--eye", "56,60,-40", "--target", "56,0,50"])?;
    println!("{} models: import {seconds:.2} s, render {peak:.0} MB", listed.len());

    let first = project.join(listed.first().context("the kit is empty")?.declaration.path.replace('\\', "/"));
    let model = fs::read(&first)?;
    let mut times = [[0.0; 2]; 2];
    for (size, count) in [FEW, FEW * 10].into_iter().enumerate() {
        let copies = work.path().join(format!("copies {count}"));
        fs::create_dir(&copies)?;
        for number in 0..count {
            fs::write(copies.join(format!("m{number}")).with_extension(first.extension().unwrap_or_default()), &model)?;
        }
        let names: Vec<_> = (0..count).map(|number| format!("m{number}")).collect();
        let pack = work.path().join(format!("pack{count}.gltf"));
        fs::write(
            &pack,
            Gltf::of_boxes(&names.iter().map(|name| (name.as_str(), 1.0, 1.0)).collect::<Vec<_>>()).text(),
        )?;
        times[0][size] = median_import(work.path(), &import(&copies, false))?.0;
        times[1][size] = median_import(work.path(), &import(&pack, true))?.0;
    }
    for (what, [few, many]) in ["files", "pieces of a pack"].into_iter().zip(times) {
        println!("{FEW} {what}: {few:.3} s, and ten times as many {many:.3} s, which is {:.1}x", many / few);
    }
    Ok(())
}

/// The median seconds of an import into an empty project, and the last such project.
fn median_import(work: &Path, line: &Value) -> Result<(f64, PathBuf)> {
    let mut times = Vec::new();
    let mut project = PathBuf::new();
    for _ in 0..RUNS {
        project = tempfile::tempdir_in(work)?.keep();
        fs::write(project.join("project.toml"), "")?;
        fs::write(project.join("m.map"), "")?;
        let start = Instant::now();
        edit(&project, std::slice::from_ref(line))?;
        times.push(start.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    Ok((times[RUNS / 2], project))
}

fn edit(project: &Path, lines: &[Value]) -> Result<()> {
    fs::write(project.join("script"), lines.iter().map(|line| format!("{line}\n")).collect::<String>())?;
    peak_megabytes(project, &["edit", "m.map", "script"]).map(drop)
}

/// Runs `map-tool` in a project.
fn peak_megabytes(project: &Path, arguments: &[&str]) -> Result<f64> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_map-tool"));
    let end = command.args(arguments).current_dir(project).stdout(Stdio::null()).spawn()?.wait4()?;
    ensure!(end.status.success(), "`{}` failed", arguments[0]);
    Ok(end.rusage.maxrss as f64 / 1e6)
}
