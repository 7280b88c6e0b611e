//! Runs the built programs.

use std::process::Command;

use editor_testing::Project;
use serde_json::Value;

pub const PROGRAMS: [(&str, &str); 3] = [
    ("map-editor", env!("CARGO_BIN_EXE_map-editor")),
    ("map-scene", env!("CARGO_BIN_EXE_map-scene")),
    ("map-tool", env!("CARGO_BIN_EXE_map-tool")),
];
pub const TOOL: &str = PROGRAMS[2].1;

pub fn output_of(program: &str, arguments: &[&str]) -> String {
    let done = Command::new(program).args(arguments).output().unwrap();
    assert!(done.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap()
}

pub fn subcommands() -> Vec<String> {
    let help = output_of(TOOL, &["-h"]);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    listed.map(|line| line.split_whitespace().next().unwrap().to_owned()).filter(|name| name != "help").collect()
}

pub struct Run {
    pub code: i32,
    pub output: String,
    pub messages: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.output).unwrap_or_else(|_| panic!("{}", self.messages))
    }
}

pub fn run_with(project: &Project, arguments: &[&str], variables: &[(&str, &str)]) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_map-tool"));
    let done =
        command.current_dir(project.folder.path()).args(arguments).envs(variables.iter().copied()).output().unwrap();
    let [output, messages] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: done.status.code().unwrap(), output, messages }
}

pub fn run(project: &Project, line: &str) -> Run {
    run_with(project, &line.split(' ').collect::<Vec<_>>(), &[])
}

pub fn edit(project: &Project, script: &[Value]) -> Run {
    project.write("script", script.iter().map(|line| format!("{line}\r\n")).collect::<String>());
    run(project, "edit yard.map script")
}
