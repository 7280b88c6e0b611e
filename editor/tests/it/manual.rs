//! The README and `docs`: their commands run, their examples are read, their links lead somewhere, and their tables
//! leave nothing out.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use editor_app::manual::Manual;
use editor_ui::actions::{Action, shortcut_text};
use engine_level::prelude::*;
use engine_map::Map;
use engine_map::project::Project;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::support::in_repository;

#[cfg(target_os = "linux")]
use std::path::Path;

/// With this variable set, the tests write the manual's pictures and its list of keys instead of only checking them.
pub fn is_retaking() -> bool {
    std::env::var_os("RETAKE_MANUAL").is_some()
}

#[derive(Default)]
pub struct Page {
    path: PathBuf,
    text: String,
    /// Each with what follows its opening fence.
    blocks: Vec<(String, String)>,
    links: Vec<String>,
    anchors: Vec<String>,
}

impl Page {
    pub fn named(name: &str) -> Self {
        Self::read(in_repository(&format!("docs/{name}.md")))
    }

    fn read(path: PathBuf) -> Self {
        let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let (mut page, mut inner, mut kind) = (Self { path, ..Self::default() }, String::new(), String::new());
        for event in Parser::new(&text) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string())
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(own))) => {
                    (kind, inner) = (own.to_string(), String::new())
                }
                Event::Start(Tag::Heading { .. }) => inner.clear(),
                Event::Text(more) | Event::Code(more) => inner += &more,
                Event::End(TagEnd::CodeBlock) => page.blocks.push((std::mem::take(&mut kind), inner.clone())),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(editor_app::manual::anchor(&inner)),
                _ => {}
            }
        }
        Self { text, ..page }
    }

    fn all() -> Vec<Self> {
        let files = in_repository("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
        let pages = files.filter(|file| file.extension().is_some_and(|it| it == "md"));
        pages.chain([in_repository("README.md")]).map(Self::read).collect()
    }

    /// Runs its commands in turn, from a folder that is also the home. An `output` block is what the last one printed.
    #[cfg(target_os = "linux")]
    pub fn run_commands(&self, home: &Path) {
        let (mut folder, mut printed) = (home.to_owned(), String::new());
        for (kind, text) in &self.blocks {
            match kind.as_str() {
                "sh" => text.lines().for_each(|line| printed = run_line(line, home, &mut folder)),
                "output" => {
                    assert!(printed.starts_with(text.split('…').next().unwrap()), "{text}\nis not\n{printed}")
                }
                _ => {}
            }
        }
    }
}

#[cfg(target_os = "linux")]
fn run_line(line: &str, home: &Path, folder: &mut PathBuf) -> String {
    let words: Vec<_> = line.split_whitespace().skip_while(|word| word.contains('=')).collect();
    if ["cargo", "sudo", "tar", ".ci/test", "packaging/build"].contains(&words[0]) {
        check_what_it_names(&words);
        return String::new();
    }
    let programs = Path::new(env!("CARGO_BIN_EXE_map-tool")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let mut command = std::process::Command::new("bash");
    command.args(["-c", &format!("{line}\ncode=$?; pwd > ~/.folder; exit $code")]).current_dir(&folder);
    let done = command.env("PATH", path).env("HOME", home).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output();
    let (done, exits) = (done.unwrap(), line.split_once("# exits ").map_or(0, |(_, code)| code.parse().unwrap()));
    let messages = String::from_utf8_lossy(&done.stderr);
    match words[0] {
        // With no screen, these get as far as their window.
        "map-editor" | "map-scene" => {
            assert!(messages.contains("cannot open a window"), "{line}: {messages}")
        }
        _ => assert_eq!(done.status.code(), Some(exits), "{line}: {messages}"),
    }
    *folder = fs::read_to_string(home.join(".folder")).unwrap().trim_end().into();
    String::from_utf8(done.stdout).unwrap()
}

/// A command that builds or installs cannot be run from inside the tests.
#[cfg(target_os = "linux")]
fn check_what_it_names(words: &[&str]) {
    let manifests = ["editor", "engine-core", "samples/coin-hunt"].map(|it| in_repository(it).join("Cargo.toml"));
    let manifests = manifests.map(|file| fs::read_to_string(file).unwrap()).concat();
    assert!(!words[0].contains('/') || in_repository(words[0]).is_file(), "{words:?}");
    for pair in words.windows(2) {
        match pair[0] {
            "-p" | "--bin" | "--bench" => assert!(manifests.contains(&format!("name = \"{}\"", pair[1])), "{words:?}"),
            "--path" | "--fuzz-dir" => assert!(in_repository(pair[1]).join("Cargo.toml").is_file(), "{words:?}"),
            _ => {}
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn its_commands_run() {
    // The tutorial's need the map that it builds.
    for page in Page::all().iter().filter(|page| !page.path.ends_with("tutorial.md")) {
        page.run_commands(tempfile::tempdir().unwrap().path());
    }
}

#[test]
fn its_examples_are_read_without_a_mistake() {
    let assert_reads = |text: &str| assert_eq!(Map::read(text).unwrap().damage().count(), 0, "{text}");
    for Page { path, blocks, .. } in Page::all() {
        for (kind, text) in &blocks {
            match kind.as_str() {
                "map" => assert_reads(text),
                "properties" => {
                    assert_reads(&format!("[zone 0\\] [nanoterra\\] Pos = 0; 0; 0;\n{text}[\\nanoterra] [\\zone 0]"))
                }
                "prefab" => assert_eq!(editor_edit::commands::Fragment::parse(text).unwrap().objects().len(), 1),
                "toml" => assert_eq!(Project::parse(text).mistakes, [], "{text}"),
                "jsonl" => {
                    let mut level =
                        engine_level::store::open(&in_repository("samples/valley/valley.map"), None).unwrap();
                    assert_eq!(editor_session::script::run(&mut level, text), Ok(Vec::new()));
                }
                // They are doctests of engine-core.
                "rust" | "rust,no_run" => assert!(path.ends_with("games.md")),
                "sh" | "output" | "text" | "toml Cargo.toml" => {}
                other => panic!("{}: nothing checks a block of `{other}`", path.display()),
            }
        }
    }
}

#[test]
fn its_links_lead_somewhere_and_the_readme_leads_to_every_page() {
    let (pages, readme) = (Page::all(), Page::read(in_repository("README.md")));
    for page in &pages {
        for link in page.links.iter().filter(|link| !link.starts_with("https:")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let is_there =
                file.is_file() && (anchor.is_empty() || Page::read(file).anchors.iter().any(|it| it == anchor));
            assert!(is_there, "{}: {link}", page.path.display());
        }
        let name = page.path.file_name().unwrap().display().to_string();
        assert!(name == "README.md" || readme.links.contains(&format!("docs/{name}")), "{name}");
    }
}

#[test]
fn it_names_every_command_op_problem_and_setting() {
    let assert_names = |page: &str, before: &str, names: Vec<String>| {
        let text = Page::named(page).text;
        assert!(names.len() > 10, "{names:?}");
        let is_named = |name: &&String| ['`', '\n'].iter().any(|end| text.contains(&format!("{before}{name}{end}")));
        assert_eq!(names.iter().find(|name| !is_named(name)), None, "in {page}.md");
    };
    assert_names("command-line", "### ", crate::programs::subcommands());
    assert_names("command-line", "`", editor_session::script::ops().map(str::to_owned).collect());
    assert_names("format", "`", editor_edit::check::codes().map(str::to_owned).collect());
    let settings = serde_json::to_value(editor_session::settings::Settings::default()).unwrap();
    assert_names("editor", "`", settings.as_object().unwrap().keys().cloned().collect());
}

#[test]
fn its_list_of_keys_is_the_editor_s() {
    let ctx = eframe::egui::Context::default();
    ctx.set_os(eframe::egui::os::OperatingSystem::Nix);
    let mut text = "# Keys\n\nThese are the usual shortcuts. F1 shows them with the mouse's, and [changes them](editor.md#keys). \
        See also the\n[camera](editor.md#camera) and the [play-test](play.md#controls).\n\n| Group | Action | Keys |\n|---|---|---|\n"
        .to_owned();
    for action in Action::ALL.iter().filter(|action| !action.usual_shortcuts().is_empty()) {
        let keys: Vec<_> = action.usual_shortcuts().iter().map(|it| format!("`{}`", shortcut_text(&ctx, it))).collect();
        text += &format!("| {} | {} | {} |\n", action.group().title(), action.label(), keys.join(" or "));
    }
    if is_retaking() {
        fs::write(in_repository("docs/keys.md"), &text).unwrap();
    }
    assert_eq!(Page::named("keys").text.replace("\r\n", "\n"), text, "set RETAKE_MANUAL to write it");
}

/// The manual as `map-editor` embeds it. It is read when the tests run, so that a change to a page does not rebuild them.
pub fn as_in_repository() -> Manual {
    static MANUAL: LazyLock<Manual> = LazyLock::new(|| {
        let root = in_repository("");
        let in_docs = ["docs", "docs/images"].into_iter().flat_map(|folder| root.join(folder).read_dir().unwrap());
        let paths = in_docs.map(|entry| entry.unwrap().path()).chain([root.join("README.md")]);
        let read = |path: PathBuf| (path.strip_prefix(&root).unwrap().to_owned(), &*fs::read(&path).unwrap().leak());
        Manual { files: paths.filter(|path| path.is_file()).map(read).collect() }
    });
    MANUAL.clone()
}

#[test]
fn the_help_menu_writes_it_as_web_pages_whose_links_work() {
    let home = tempfile::tempdir().unwrap();
    let config = home.path().join("Мои настройки #1");
    let mut driver = crate::driver::Driver::launch(None, Some(&config));
    driver.menu(&["Help", "Manual"]);
    let folder = config.join("kept/manual");
    assert!(driver.shows("%20%231/kept/manual/README.html"));
    let pages = Page::all().into_iter().map(|it| folder.join(it.path.strip_prefix(in_repository("")).unwrap()));
    let mut followed = 0;
    for page in pages.map(|it| it.with_extension("html")) {
        let html = fs::read_to_string(&page).unwrap();
        let links = [" href=\"", " src=\""].into_iter().flat_map(|start| html.split(start).skip(1));
        for link in links.map(|rest| rest.split('"').next().unwrap()).filter(|link| !link.starts_with("https:")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = fs::read(if file.is_empty() { page.clone() } else { page.with_file_name(file) });
            let has_anchor = |bytes| String::from_utf8_lossy(bytes).contains(&format!(" id=\"{anchor}\""));
            assert!(target.as_ref().is_ok_and(|it| anchor.is_empty() || has_anchor(it)), "{}: {link}", page.display());
            followed += 1;
        }
    }
    assert!(followed > 100 && fs::read_to_string(folder.join("docs/keys.html")).unwrap().contains("<table>"));
}
