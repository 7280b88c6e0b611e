//! Runs the built programs.

use std::process::Command;

use editor_testing::Project;
use serde_json::Value;

/// The name and the path of each program.
pub const PROGRAMS: [(&str, &str); 3] = [
    ("map-editor", env!("CARGO_BIN_EXE_map-editor")),
    ("map-scene", env!("CARGO_BIN_EXE_map-scene")),
    ("map-tool", env!("CARGO_BIN_EXE_map-tool")),
];
pub const TOOL: &str = PROGRAMS[2].1;

/// What a program that must succeed prints.
pub fn output_of(program: &str, arguments: &[&str]) -> String {
    let done = Command::new(program).args(arguments).output().unwrap();
    assert!(done.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap()
}

/// The commands that `map-tool`'s help lists.
pub fn subcommands() -> Vec<String> {
    let help = output_of(TOOL, &["-h"]);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    listed.map(|line| line.split_whitespace().next().unwrap().to_owned()).filter(|name| name != "help").collect()
}

/// How a run of `map-tool` ended.
pub struct Run {
    pub code: i32,
    /// Its standard output.
    pub output: String,
    /// Its standard error.
    pub messages: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.output).unwrap_or_else(|_| panic!("{}", self.messages))
    }
}

/// Runs `map-tool` in the project's folder, with some variables added to its environment.
pub fn run_with(project: &Project, arguments: &[&str], variables: &[(&str, &str)]) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_map-tool"));
    let done =
        command.current_dir(project.folder.path()).args(arguments).envs(variables.iter().copied()).output().unwrap();
    let [output, messages] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: done.status.code().unwrap(), output, messages }
}

/// Runs `map-tool` in the project's folder. The words of `line` are the arguments.
pub fn run(project: &Project, line: &str) -> Run {
    run_with(project, &line.split(' ').collect::<Vec<_>>(), &[])
}

/// Runs `map-tool edit` on the project's map.
pub fn edit(project: &Project, script: &[Value]) -> Run {
    project.write("script", script.iter().map(|line| format!("{line}\r\n")).collect::<String>());
    run(project, "edit yard.map script")
}
