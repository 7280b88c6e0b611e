//! `map-tool git-setup`

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use engine_core::project::FILE_NAME;
use engine_core::real_path::RealPath;
use engine_core::store;

use super::{Outcome, say};
use crate::compare::Version;
use crate::edit::USUAL_FOLDER;
use crate::git::{self, DRIVER};
use crate::shared_images::maps_under;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder, anywhere in a repository
    #[arg(default_value = ".")]
    folder: PathBuf,
}

pub fn run(Arguments { folder }: &Arguments) -> Result<Outcome> {
    let folder = folder.real_path().with_context(|| format!("cannot open {}", folder.display()))?;
    ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    git::run(&folder, ["rev-parse", "--git-dir"])
        .with_context(|| format!("{} is not in a Git repository", folder.display()))?;
    let own = std::env::current_exe().context("cannot find this program's own file")?;
    // Git runs these through a shell.
    let program = format!("'{}'", own.to_str().context("this program's path is not Unicode")?.replace('\'', r"'\''"));
    let settings = [
        (format!("merge.{DRIVER}.name"), "maps, terrain images and project.toml".to_owned()),
        (format!("merge.{DRIVER}.driver"), format!("{} merge %O %A %B --name=%P", program.replace('%', "%%"))),
        (format!("difftool.{DRIVER}.cmd"), format!("{program} diff \"$LOCAL\" \"$REMOTE\"")),
    ];
    settings.iter().try_for_each(|(key, value)| git::run(&folder, ["config", "--local", key, value]).map(drop))?;
    let file = folder.join(".gitattributes");
    let failed = || format!("cannot change {}", file.display());
    let mut text = match std::fs::read(&file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        other => other.with_context(failed)?,
    };
    let (known, patterns) = (String::from_utf8_lossy(&text).into_owned(), patterns(&folder));
    let line_break = if known.contains("\r\n") { "\r\n" } else { "\n" };
    let rules = patterns.iter().map(|pattern| format!("{pattern} merge={DRIVER}"));
    let new: Vec<_> = rules.filter(|rule| !known.lines().any(|line| line.trim() == rule)).collect();
    if !new.is_empty() {
        text.extend(line_break.bytes().filter(|_| !known.is_empty() && !known.ends_with('\n')));
        text.extend(new.iter().flat_map(|rule| rule.bytes().chain(line_break.bytes())));
        store::replace_file(&file, |out| out.write_all(&text)).with_context(failed)?;
        say(format_args!("Commit {}, which has new lines.", file.display()));
    }
    say("This clone now merges maps by object. Each other clone needs this command once too.");
    Ok(Outcome::AllWell)
}

/// Images only count in the folders that hold terrain images, and in the one where new ones go.
fn patterns(folder: &Path) -> Vec<String> {
    let mut image_folders = BTreeSet::from([folder.join(USUAL_FOLDER)]);
    for map in maps_under(folder) {
        match store::open(&map, None) {
            Ok(level) => {
                let files =
                    Version::of(&level).image_paths().into_iter().filter_map(|path| level.assets.locate(&path).ok());
                image_folders.extend(files.filter_map(|file| Some(file.parent()?.to_owned())));
            }
            Err(error) => say(format_args!("warning: {error}")),
        }
    }
    let any_case =
        |ending: &str| ending.chars().map(|it| format!("[{it}{}]", it.to_ascii_uppercase())).collect::<String>();
    let mut patterns = vec![format!("*.{}", any_case("map")), FILE_NAME.to_owned()];
    for within in image_folders.iter().filter_map(|it| it.strip_prefix(folder).ok()) {
        // A question mark stands for whatever a pattern would take for more than itself.
        let plain = |letter: char| if letter.is_ascii_whitespace() || "*[\\\"".contains(letter) { '?' } else { letter };
        let within: String =
            within.iter().map(|part| part.to_string_lossy().chars().map(plain).collect::<String>() + "/").collect();
        patterns.extend(["png", "bmp", "tga"].map(|ending| format!("/{within}*.{}", any_case(ending))));
    }
    patterns
}
