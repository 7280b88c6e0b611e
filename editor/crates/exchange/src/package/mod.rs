//! A level to hand out: a folder or a zip that plays on a computer with no editor.
//!
//! ```text
//! Valley           the player, which is a copy of map-scene
//! level.json       the manifest, by which the player finds its map, and a later package knows what it may replace
//! README.txt
//! level/           the map, a project.toml, and the files that those use
//! ```
//!
//! `finished_map` and `project_file` take out what only the editor needs, and `inventory` finds the files of what is
//! left. All of that goes into a temporary folder, where the level is opened again, as the player will open it. Only
//! then does `folder` or `archive` put it in place, so a package that fails leaves the one before it whole.

mod archive;
mod error;
mod finished_map;
mod folder;
mod inventory;
mod manifest;
mod player;
mod project_file;
mod stage;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use editor_edit::check::{Severity, check};
use editor_edit::wording::object_title;
use engine_assets::{Assets, LoadMode};
use engine_base::file_name::portable_file_name;
use engine_base::path_spelling::same_path;
use engine_base::progress::check_cancelled;
use engine_base::real_path::RealPath;
use engine_level::prelude::*;
use engine_level::{Level, store};
use engine_map::project;
use serde::Serialize;

use inventory::Inventory;
use stage::Stage;

pub use error::{BadFile, PackageError};
pub use finished_map::LeftOut;
pub use manifest::{Manifest, ManifestError};
pub use player::{Player, System};

const LEVEL_FOLDER: &str = "level";
const README: &str = "README.txt";
const LICENCES: &str = "third-party-licences.txt";
/// The file at a project's root that goes along unasked, since art often comes on the condition of a credit.
const CREDITS: &str = "CREDITS.txt";

/// What to package a level as.
#[derive(Clone, Debug)]
pub struct Package {
    /// What the player's window and its menu call the level.
    pub title: String,
    pub player: Player,
    /// A folder, or a file whose name ends in `.zip`.
    pub to: PathBuf,
}

/// What has been written.
#[derive(Debug, Serialize)]
pub struct Packaged {
    /// The name of the program to start.
    pub program: String,
    pub system: System,
    pub files: usize,
    /// Their size, before any compression.
    pub bytes: u64,
    pub left_out: LeftOut,
    /// What is wrong with the level as it is packaged, and does not keep it from being played.
    pub warnings: Vec<String>,
}

impl Package {
    /// Writes the package of a level as it stands, saved or not.
    pub fn write(&self, level: &Level) -> Result<Packaged, PackageError> {
        let to = std::path::absolute(&self.to).map_err(PackageError::cannot_write(&self.to))?;
        // This drops a slash at the end, with which a zip could not be written.
        let to = PathBuf::from_iter(to.components());
        let is_zip = is_zip(&to);
        // This is asked again at the end. Asking now spares the designer a wait for a refusal.
        let stage = if is_zip { archive::stage_for(&to)? } else { folder::stage_for(&to)? };
        let (stage, packaged) = self.fill(stage, level)?;
        check_cancelled()?;
        if is_zip {
            archive::put_in_place(stage, &to, &packaged.program)?
        } else {
            folder::put_in_place(stage, &to)?
        }
        Ok(packaged)
    }

    fn fill(&self, mut stage: Stage, level: &Level) -> Result<(Stage, Packaged), PackageError> {
        let (mut finished, left_out) = finished_map::finish(level)?;
        // The editor keeps the last good version of a file that has gone bad since, and a package needs the files.
        finished.assets = Arc::new(Assets::for_inspecting(level.assets.root().to_owned()));
        let project_text = project_file::prune(&mut finished)?;
        let inventory = Inventory::of(&finished, self.player.system())?;

        let map = format!("{LEVEL_FOLDER}/{}.map", file_name_for(&self.title));
        stage.add_bytes(&map, finished_map::text_without_comments(&finished.map).as_bytes())?;
        stage.add_bytes(&format!("{LEVEL_FOLDER}/{}", project::FILE_NAME), project_text.as_bytes())?;
        inventory.copy_to(&mut stage, LEVEL_FOLDER)?;
        let warnings = try_out(&stage.path_of(&map), &finished, self.player.system())?;

        let program = self.program_name();
        self.player.copy_to(&mut stage, &program, LICENCES)?;
        stage.add_bytes(README, self.readme(&program).as_bytes())?;
        if let Ok(credits) = level.assets.locate(CREDITS) {
            if !credits.starts_with(level.assets.root().real_or_given()) {
                return Err(PackageError::BadFiles(vec![BadFile::OutsideRoot {
                    written: CREDITS.to_owned(),
                    file: credits,
                }]));
            }
            stage.add_copy(CREDITS, &credits)?;
        }
        stage.add_manifest(&self.title, &map)?;
        let (files, bytes) = stage.size();
        Ok((stage, Packaged { program, system: self.player.system(), files, bytes, left_out, warnings }))
    }

    /// The title, with the ending that the player's system wants.
    fn program_name(&self) -> String {
        let name = format!("{}{}", file_name_for(&self.title), self.player.system().program_ending());
        let is_taken =
            [LEVEL_FOLDER, README, LICENCES, CREDITS, Manifest::FILE_NAME].iter().any(|own| same_path(own, &name));
        if is_taken { format!("Play {name}") } else { name }
    }

    fn readme(&self, program: &str) -> String {
        let text = format!(include_str!("readme.txt"), title = self.title, program = program);
        if self.player.system() == System::Windows { text.replace('\n', "\r\n") } else { text }
    }
}

/// Whether a package at this path is a zip, and not a folder.
pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// The title that a level has unless it is given one: its map's name, or its project's while the map has none.
pub fn usual_title(level: &Level, map: &Path) -> String {
    let stem = map.file_stem().filter(|stem| *stem != "untitled");
    let name = stem.or(level.assets.root().file_name()).unwrap_or_default().to_string_lossy();
    let mut letters = name.trim_start_matches('.').chars();
    letters.next().map_or("Level".to_owned(), |first| first.to_uppercase().chain(letters).collect())
}

/// A title as the name of a file that every system allows, and that none hides.
pub fn file_name_for(title: &str) -> String {
    portable_file_name(title.trim_start_matches(['.', ' ']))
}

/// Opens the packaged level with nothing but its own files, and gives the problems that its players may meet.
fn try_out(map: &Path, finished: &Level, system: System) -> Result<Vec<String>, PackageError> {
    let mut packaged = store::open(map, map.parent())?;
    packaged.assets = Arc::new(Assets::for_inspecting(packaged.assets.root().to_owned()));
    if packaged.map.object_count() != finished.map.object_count() {
        return Err(PackageError::ReadsOtherwise);
    }
    Inventory::of(&packaged, system)?;
    let mut warnings = Vec::new();
    for located in check(&packaged, LoadMode::Wait) {
        let problem = located.problem;
        // A reference may be dead only because its object was left out, which the editor's own check does not show.
        if problem.severity == Severity::Error || problem.code == "dead-reference" {
            let subject = problem.anchor.object(&packaged.map).map(|object| format!("{}: ", object_title(&object)));
            warnings.push(format!("{}{}", subject.unwrap_or_default(), problem.message));
        }
    }
    Ok(warnings)
}
