//! What all three programs do at the command line.

use std::process::{Command, Stdio};

use editor_testing::{Project, YARD};

use crate::support::tool::{PROGRAMS, TOOL, output_of, run, subcommands};

#[test]
fn each_has_a_version_completions_and_help_for_every_argument() {
    let mut helps: Vec<_> = subcommands().iter().map(|name| output_of(TOOL, &[name, "-h"])).collect();
    for (name, program) in PROGRAMS {
        assert_eq!(output_of(program, &["--version"]).trim(), format!("{name} {}", env!("CARGO_PKG_VERSION")));
        for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
            assert!(output_of(program, &["--completions", shell]).contains("root"), "{name} {shell}");
        }
        helps.push(output_of(program, &["-h"]));
    }
    for line in helps.iter().flat_map(|help| help.lines()).filter(|line| line.starts_with("  ")) {
        assert!(line.trim().split_once("  ").is_some_and(|(_, help)| !help.trim().starts_with('[')), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_the_options_of_a_subcommand() {
    let script = r#"eval "$("$0" --completions bash)"; COMP_WORDS=(map-tool check --f); COMP_CWORD=2
        $(complete -p map-tool | sed 's/.*-F \([^ ]*\).*/\1/') map-tool --f check; echo "${COMPREPLY[@]}""#;
    assert_eq!(output_of("bash", &["-c", script, TOOL]), "--fix\n");
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let project = Project::new(&YARD.replace("mesh rock", "mesh stone"));
    let of_tool =
        ["dump yard.map", "check yard.map", "diff yard.map project.toml", "model Models/well.x", "sample new"];
    let of_all = ["--help", "--version", "--completions zsh", "--wrong"];
    let cases = PROGRAMS
        .iter()
        .flat_map(|program| of_all.map(|line| (program.1, line)))
        .chain(of_tool.map(|line| (TOOL, line)));
    for (program, line) in cases.chain([(PROGRAMS[1].1, "absent.map")]) {
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        let mut command = Command::new(program);
        command.current_dir(project.folder.path()).args(line.split(' ')).stdout(closed()).stderr(closed());
        assert!(matches!(command.status().unwrap().code(), Some(0..=2)), "{program} {line}");
    }
}

#[test]
fn the_sample_is_written_into_a_new_folder_and_over_nothing() {
    let project = Project::new(YARD);
    assert_eq!(run(&project, "sample").output.trim().replace('\\', "/"), "valley/valley.map");
    assert_eq!(run(&project, "check valley/valley.map").code, 0);
    let before = project.read("project.toml");
    let refused = run(&project, "sample .");
    assert!(refused.code == 2 && refused.messages.contains("is not empty") && project.read("project.toml") == before);
}
