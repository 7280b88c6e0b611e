//! Reads the manual's pages, and runs the commands in them.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use editor_app::manual::Manual;
use editor_testing::in_repository;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

#[cfg(target_os = "linux")]
use std::path::Path;

/// With this variable set, the tests write the manual's pictures and its list of keys instead of only checking them.
pub fn is_retaking() -> bool {
    std::env::var_os("RETAKE_MANUAL").is_some()
}

/// One Markdown file of the manual.
#[derive(Default)]
pub struct Page {
    pub path: PathBuf,
    pub text: String,
    /// Each code block: the word after its opening fence, and its text.
    pub blocks: Vec<(String, String)>,
    pub links: Vec<String>,
    pub anchors: Vec<String>,
}

impl Page {
    pub fn named(name: &str) -> Self {
        Self::read(in_repository(&format!("docs/{name}.md")))
    }

    pub fn read(path: PathBuf) -> Self {
        let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let mut page = Self { path, ..Self::default() };
        let mut inner = String::new();
        let mut kind = String::new();
        for event in Parser::new(&text) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string())
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(own))) => {
                    kind = own.to_string();
                    inner.clear();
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

    pub fn all() -> Vec<Self> {
        let files = in_repository("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
        let pages = files.filter(|file| file.extension().is_some_and(|extension| extension == "md"));
        pages.chain([in_repository("README.md")]).map(Self::read).collect()
    }

    /// Runs its commands in turn, from a folder that is also the home. An `output` block is what the last one printed.
    #[cfg(target_os = "linux")]
    pub fn run_commands(&self, home: &Path) {
        let mut folder = home.to_owned();
        let mut printed = String::new();
        for (kind, text) in &self.blocks {
            match kind.as_str() {
                "sh" => {
                    for line in text.lines() {
                        printed = run_line(line, home, &mut folder);
                    }
                }
                "output" => {
                    assert!(printed.starts_with(text.split('…').next().unwrap()), "{text}\nis not\n{printed}")
                }
                _ => {}
            }
        }
    }
}

/// Runs one command in `folder`, which follows any `cd`, and gives what it printed.
#[cfg(target_os = "linux")]
fn run_line(line: &str, home: &Path, folder: &mut PathBuf) -> String {
    let words: Vec<_> = line.split_whitespace().skip_while(|word| word.contains('=')).collect();
    if ["cargo", "node", "sudo", "tar", ".ci/test", "packaging/build", "packaging/windows", "rustup"]
        .contains(&words[0])
    {
        check_what_it_names(&words);
        return String::new();
    }
    let programs = Path::new(env!("CARGO_BIN_EXE_map-tool")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let mut command = std::process::Command::new("bash");
    command.args(["-c", &format!("{line}\ncode=$?; pwd > ~/.folder; exit $code")]).current_dir(&folder);
    let done = command.env("PATH", path).env("HOME", home).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output();
    let done = done.unwrap();
    let exits = match line.split_once("# exits ") {
        Some((_, code)) => code.parse().unwrap(),
        None => 0,
    };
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

/// Checks the packages and paths in a command that builds or installs, since that cannot be run from inside the tests.
#[cfg(target_os = "linux")]
fn check_what_it_names(words: &[&str]) {
    let manifests =
        ["editor", "engine-core", "samples/coin-hunt"].map(|package| in_repository(package).join("Cargo.toml"));
    let manifests = manifests.map(|file| fs::read_to_string(file).unwrap()).concat();
    assert!(!words[0].contains('/') || in_repository(words[0]).is_file(), "{words:?}");
    for pair in words.windows(2) {
        match pair[0] {
            "-p" | "--bin" | "--bench" => assert!(manifests.contains(&format!("name = \"{}\"", pair[1])), "{words:?}"),
            "--path" | "--fuzz-dir" => assert!(in_repository(pair[1]).join("Cargo.toml").is_file(), "{words:?}"),
            "node" => assert!(in_repository(pair[1]).is_file(), "{words:?}"),
            _ => {}
        }
    }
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
