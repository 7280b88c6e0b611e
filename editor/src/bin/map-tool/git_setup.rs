//! `map-tool git-setup`

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use editor_edit::commands::USUAL_FOLDER;
use editor_session::shared_images::maps_under;
use editor_versioning::compare::Version;
use editor_versioning::git::{self, DRIVER, Repository};
use engine_base::real_path::RealPath;
use engine_level::prelude::*;
use engine_level::store;
use engine_map::project::FILE_NAME;

use super::{Outcome, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder, anywhere in a repository
    #[arg(default_value = ".")]
    folder: PathBuf,
}

pub fn run(Arguments { folder }: &Arguments) -> Result<Outcome> {
    let folder = folder.real_path().with_context(|| format!("cannot open {}", folder.display()))?;
    ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    let repository =
        Repository::around(&folder).with_context(|| format!("{} is not in a Git repository", folder.display()))?;
    let own = std::env::current_exe().context("cannot find this program's own file")?;
    // Git runs these through a shell.
    let program = format!("'{}'", own.to_str().context("this program's path is not Unicode")?.replace('\'', r"'\''"));
    let driver = format!("{} merge %O %A %B --name=%P", program.replace('%', "%%"));
    let settings = [
        (format!("merge.{DRIVER}.name"), "maps, terrain images and project.toml".to_owned()),
        (format!("merge.{DRIVER}.driver"), driver.clone()),
        (format!("merge.{DRIVER}.recursive"), format!("{DRIVER}-base")),
        (format!("merge.{DRIVER}-base.name"), "the merge bases of maps, terrain images and project.toml".to_owned()),
        (format!("merge.{DRIVER}-base.driver"), format!("{driver} --virtual-base")),
        (format!("difftool.{DRIVER}.cmd"), format!("{program} diff \"$LOCAL\" \"$REMOTE\"")),
    ];
    settings.iter().try_for_each(|(key, value)| git::run(&folder, ["config", "--local", key, value]).map(drop))?;
    let (shared, patterns) = (folder.join(".gitattributes"), patterns(&folder));
    if add_rules(&shared, &patterns)? {
        say(format_args!("Commit {}, which has new lines.", shared.display()));
    }
    // `git lfs track` adds lines that name another driver, and the last line wins. The clone's own file outranks them.
    let way = as_pattern(folder.strip_prefix(repository.top()).context("the folder lies outside its repository")?);
    let from_top = |pattern: &String| match pattern.strip_prefix('/') {
        Some(anchored) => format!("/{way}{anchored}"),
        None => format!("/{way}**/{pattern}"),
    };
    add_rules(&repository.own_file("info/attributes")?, &patterns.iter().map(from_top).collect::<Vec<_>>())?;
    say("This clone now merges maps by object. Each other clone needs this command once too.");
    Ok(Outcome::AllWell)
}

/// Has a file of attributes give these patterns to the driver. True if that took new lines.
fn add_rules(file: &Path, patterns: &[String]) -> Result<bool> {
    let failed = || format!("cannot change {}", file.display());
    let mut text = match std::fs::read(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        other => other.with_context(failed)?,
    };
    let known = String::from_utf8_lossy(&text).into_owned();
    let line_break = if known.contains("\r\n") { "\r\n" } else { "\n" };
    let rules = patterns.iter().map(|pattern| format!("{pattern} merge={DRIVER}"));
    let new: Vec<_> = rules.filter(|rule| !known.lines().any(|line| line.trim() == rule)).collect();
    if new.is_empty() {
        return Ok(false);
    }
    text.extend(line_break.bytes().filter(|_| !known.is_empty() && !known.ends_with('\n')));
    text.extend(new.iter().flat_map(|rule| rule.bytes().chain(line_break.bytes())));
    store::put_file(file, &text).with_context(failed)?;
    Ok(true)
}

/// A folder with a slash after each part. A question mark stands for whatever a pattern would take for more than itself.
fn as_pattern(folder: &Path) -> String {
    let plain = |letter: char| if letter.is_ascii_whitespace() || "*[\\\"".contains(letter) { '?' } else { letter };
    folder.iter().map(|part| part.to_string_lossy().chars().map(plain).collect::<String>() + "/").collect()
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
        let within = as_pattern(within);
        patterns.extend(["png", "bmp", "tga"].map(|ending| format!("/{within}*.{}", any_case(ending))));
    }
    patterns
}
