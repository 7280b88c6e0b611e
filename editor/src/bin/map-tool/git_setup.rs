//! `map-tool git-setup` registers this program as the merge driver and the diff tool of a repository.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use editor_app::program::say;
use editor_edit::commands::USUAL_FOLDER;
use editor_session::shared_images::maps_under;
use editor_versioning::compare::Version;
use editor_versioning::git::{self, DRIVER, Repository};
use engine_base::held_file;
use engine_base::path_spelling::join_ignoring_case;
use engine_base::real_path::{RealPath, without_verbatim_prefix};
use engine_level::prelude::*;
use engine_level::store;
use engine_map::project::FILE_NAME;

use crate::shared::output::Outcome;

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
    configure(&folder)?;
    let patterns = patterns(&folder);
    let shared_attributes = folder.join(".gitattributes");
    if add_rules(&shared_attributes, &patterns)? {
        say(format_args!("Commit {}, which has new lines.", shared_attributes.display()));
    }
    // `git lfs track` adds lines that name another driver, and the last line wins. The clone's own file outranks them.
    let prefix = as_pattern(folder.strip_prefix(repository.top()).context("the folder lies outside its repository")?);
    let from_top = |pattern: &String| match pattern.strip_prefix('/') {
        Some(anchored) => format!("/{prefix}{anchored}"),
        None => format!("/{prefix}**/{pattern}"),
    };
    add_rules(&repository.git_path("info/attributes")?, &patterns.iter().map(from_top).collect::<Vec<_>>())?;
    say("This clone now merges maps by object. Each other clone needs this command once too.");
    Ok(Outcome::AllWell)
}

/// Writes the commands of the drivers and the diff tool into the clone's own settings.
fn configure(folder: &Path) -> Result<()> {
    let program = std::env::current_exe().context("cannot find this program's own file")?;
    let program = without_verbatim_prefix(&program);
    let program = program.to_str().context("this program's path is not Unicode")?;
    // Git runs these commands through a Unix shell, also on Windows.
    let program = program.replace(std::path::MAIN_SEPARATOR, "/");
    let program = format!("'{}'", program.replace('\'', r"'\''"));
    let driver = format!("{} merge %O %A %B --name=%P", program.replace('%', "%%"));
    let settings = [
        (format!("merge.{DRIVER}.name"), "maps, prefabs, terrain images and project.toml".to_owned()),
        (format!("merge.{DRIVER}.driver"), driver.clone()),
        (format!("merge.{DRIVER}.recursive"), format!("{DRIVER}-base")),
        (
            format!("merge.{DRIVER}-base.name"),
            "the merge bases of maps, prefabs, terrain images and project.toml".to_owned(),
        ),
        (format!("merge.{DRIVER}-base.driver"), format!("{driver} --virtual-base")),
        (format!("difftool.{DRIVER}.cmd"), format!("{program} diff \"$LOCAL\" \"$REMOTE\"")),
    ];
    for (key, value) in &settings {
        git::run(folder, ["config", "--local", key, value])?;
    }
    Ok(())
}

/// Makes a file of attributes give these patterns to the driver. True if that took new lines.
fn add_rules(file: &Path, patterns: &[String]) -> Result<bool> {
    let failed = || format!("cannot change {}", file.display());
    let mut bytes = match held_file::read(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        other => other.with_context(failed)?,
    };
    let old_text = String::from_utf8_lossy(&bytes).into_owned();
    let rules = patterns.iter().map(|pattern| format!("{pattern} merge={DRIVER}"));
    let new_rules: Vec<_> = rules.filter(|rule| !old_text.lines().any(|line| line.trim() == rule)).collect();
    if new_rules.is_empty() {
        return Ok(false);
    }
    let line_break = if old_text.contains("\r\n") { "\r\n" } else { "\n" };
    if !old_text.is_empty() && !old_text.ends_with('\n') {
        bytes.extend(line_break.bytes());
    }
    for rule in new_rules {
        bytes.extend((rule + line_break).bytes());
    }
    store::put_file(file, &bytes).with_context(failed)?;
    Ok(true)
}

/// A folder as a pattern, with a slash after each part. A question mark replaces each letter that is special in one.
fn as_pattern(folder: &Path) -> String {
    let is_special = |letter: char| letter.is_ascii_whitespace() || "*[\\\"".contains(letter);
    folder.iter().map(|part| part.to_string_lossy().replace(is_special, "?") + "/").collect()
}

/// A pattern for the files with an extension in any letter case.
fn with_extension(extension: &str) -> String {
    let letters: String =
        extension.chars().map(|letter| format!("[{letter}{}]", letter.to_ascii_uppercase())).collect();
    format!("*.{letters}")
}

/// The patterns of the files that the driver merges. Images only count in the folders that hold terrain images, and in
/// the one where new ones go.
fn patterns(folder: &Path) -> Vec<String> {
    let mut image_folders = BTreeSet::from([join_ignoring_case(folder, Path::new(USUAL_FOLDER))]);
    for map in maps_under(folder) {
        match store::open(&map, None) {
            Ok(level) => {
                let paths = Version::of(&level).image_paths();
                let files = paths.iter().filter_map(|path| level.assets.locate(path).ok());
                image_folders.extend(files.filter_map(|file| Some(file.parent()?.to_owned())));
            }
            Err(error) => say(format_args!("warning: {error}")),
        }
    }
    let mut patterns =
        vec![with_extension("map"), with_extension(engine_level::prefabs::EXTENSION), FILE_NAME.to_owned()];
    for relative in image_folders.iter().filter_map(|image_folder| image_folder.strip_prefix(folder).ok()) {
        let prefix = as_pattern(relative);
        patterns.extend(["png", "bmp", "tga"].map(|extension| format!("/{prefix}{}", with_extension(extension))));
    }
    patterns
}
