//! Writes a program's man pages from the definition of its arguments, with one more for each of its commands.

use std::fs;
use std::io;
use std::path::Path;

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

const EDITOR: &str = "map-editor";
const SCENE: &str = "map-scene";
const TOOL: &str = "map-tool";
const PROGRAMS: [&str; 3] = [EDITOR, SCENE, TOOL];

/// A variable or a file, the programs that use it, and what it is for.
type Item = (&'static str, &'static [&'static str], &'static str);

const ENVIRONMENT: &[Item] = &[
    ("MAP_EDITOR_CACHE", &PROGRAMS, "The folder for what is cached, in place of the usual one."),
    ("RUST_LOG", &PROGRAMS, "What is logged to standard error. With info, that includes each graphics driver tried."),
    ("WGPU_BACKEND", &PROGRAMS, "The graphics backend for drawing, such as vulkan or gl."),
];

const FILES: &[Item] = &[
    ("project.toml", &PROGRAMS, "Marks the root of the maps in and below its folder, and lists their types."),
    ("$XDG_CONFIG_HOME/map-editor", &[EDITOR], "The settings and the layout of the panels. Usually in ~/.config."),
    ("$XDG_DATA_HOME/map-editor", &[EDITOR], "Unsaved work and earlier saves. Usually in ~/.local/share."),
    (
        "$XDG_CACHE_HOME/map-editor",
        &PROGRAMS,
        "Summaries of large lands, and the files of games that were joined. Usually in ~/.cache.",
    ),
    ("/usr/share/map-editor/schemas", &[TOOL], "The JSON Schemas of edit scripts and of project.toml."),
];

/// Writes the pages into a folder, which is made if need be.
pub fn write(program: &Command, folder: &Path) -> io::Result<()> {
    let mut program = program.clone().disable_help_subcommand(true);
    // Building gives each command its full name and the global options.
    program.build();
    fs::create_dir_all(folder)?;
    for command in std::iter::once(&program).chain(program.get_subcommands()) {
        fs::write(folder.join(format!("{}.1", page_name(command))), page(&program, command)?)?;
    }
    Ok(())
}

fn page_name(command: &Command) -> &str {
    command.get_display_name().unwrap_or(command.get_name())
}

/// The page of a program, or of one of its commands.
fn page(program: &Command, command: &Command) -> io::Result<Vec<u8>> {
    // The synopsis that `Man` would make shows each option without its value.
    let usage = command.clone().render_usage().to_string().replacen("Usage: ", "", 1);
    let man = Man::new(command.clone().override_usage(usage))
        .title(page_name(command).to_uppercase())
        // An empty date would be left out of the title line, and the fields after it would move up.
        .date("\"\"")
        .source(format!("{EDITOR} {}", program.get_version().unwrap_or_default()))
        .manual("Map Editor Manual");
    let mut text = Vec::new();
    man.render_title(&mut text)?;
    man.render_name_section(&mut text)?;
    man.render_synopsis_section(&mut text)?;
    man.render_description_section(&mut text)?;
    man.render_options_section(&mut text)?;
    if command.has_subcommands() {
        man.render_subcommands_section(&mut text)?;
    }
    let mut roff = Roff::new();
    add_list(&mut roff, "EXIT STATUS", exit_codes(command));
    for (heading, items) in [("ENVIRONMENT", ENVIRONMENT), ("FILES", FILES)] {
        let used = items.iter().filter(|(_, users, _)| users.contains(&program.get_name()));
        add_list(&mut roff, heading, used.map(|&(name, _, purpose)| (name, purpose)));
    }
    add_see_also(&mut roff, command);
    roff.to_writer(&mut text)?;
    Ok(text)
}

fn exit_codes(command: &Command) -> Vec<(&'static str, &'static str)> {
    let can_find = |own: &Command| own.get_about().is_some_and(|about| about.to_string().contains("exit 1"));
    let mut codes = vec![("0", "All is well. There may be warnings.")];
    if can_find(command) || command.get_subcommands().any(can_find) {
        codes.push(("1", "The command found something, as its description says."));
    }
    codes.push(("2", "The arguments are wrong, or it could not do its job. Standard error says why."));
    codes
}

fn add_list(roff: &mut Roff, heading: &str, items: impl IntoIterator<Item = (&'static str, &'static str)>) {
    roff.control("SH", [heading]);
    for (term, meaning) in items {
        roff.control("TP", []).text([bold(term)]).text([roman(meaning)]);
    }
}

fn add_see_also(roff: &mut Roff, command: &Command) {
    let others = PROGRAMS.into_iter().filter(|other| *other != page_name(command));
    let links: Vec<_> = others.map(|other| [bold(other), roman("(1)")]).collect();
    roff.control("SH", ["SEE ALSO"]).text(links.join(&roman(", ")));
    roff.control("PP", []).text([roman("The whole manual is in the Help menu of the editor, and in")]);
    roff.text([bold("/usr/share/doc/map-editor"), roman(".")]);
}
