//! The Help menu: the command palette, the list of keys, the manual and the first steps.

mod command_palette;
mod first_steps;
mod keys_dialog;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use editor_app::manual::{self, Manual};
use eframe::egui;

use crate::workbench::{Action, Feature, Group, Registry, Workbench};
use keys_dialog::KEYS;

pub use command_palette::COMMANDS;
pub use first_steps::show as show_first_steps;

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[COMMANDS, KEYS, FIRST_STEPS, TUTORIAL, MANUAL, ABOUT]);
    registry.add_feature_with(|startup| Help {
        manual: startup.launch.manual.clone(),
        driver: format!("{}, with {:?}", startup.gpu.info.name, startup.gpu.info.backend),
        settings_folder: startup.launch.settings.0.clone(),
    });
}

const FIRST_STEPS: Action =
    Action::new(Group::Help, "FirstSteps", "First steps", |workbench| workbench.settings.first_steps ^= true)
        .on_when(|workbench| workbench.settings.first_steps);

const TUTORIAL: Action =
    Action::new(Group::Help, "Tutorial", "Tutorial", |workbench| open_manual(workbench, manual::TUTORIAL));

const MANUAL: Action =
    Action::new(Group::Help, "Manual", "Manual", |workbench| open_manual(workbench, manual::CONTENTS))
        .found_by("documentation docs");

const ABOUT: Action = Action::new(Group::Help, "About", "About, and where things are kept…", show_about)
    .found_by("version settings folder");

pub const MENU: &[&[Action]] = &[&[COMMANDS, KEYS, FIRST_STEPS], &[TUTORIAL, MANUAL], &[ABOUT]];

struct Help {
    manual: Manual,
    /// The graphics driver's name and backend.
    driver: String,
    settings_folder: Option<PathBuf>,
}

impl Feature for Help {}

fn open_manual(workbench: &mut Workbench, page: &str) {
    match write_manual(workbench, page) {
        Ok(address) => {
            // Nothing tells whether there is a browser.
            workbench.notices.info(format!("If no browser opens, the page is at {address}"));
            workbench.ctx.open_url(egui::OpenUrl::new_tab(address));
        }
        Err(error) => workbench.alert("The manual cannot be shown", error),
    }
}

/// Writes the whole manual as web pages, and gives the address of one.
fn write_manual(workbench: &Workbench, page: &str) -> Result<url::Url> {
    let folder = workbench.session.data_folder().context("there is no home folder to write it in")?.join("manual");
    let manual = &workbench.feature::<Help>().manual;
    manual.write_to(&folder).with_context(|| format!("cannot write into {}", folder.display()))?;
    url::Url::from_file_path(folder.join(page)).map_err(|()| anyhow!("{} is not a full path", folder.display()))
}

/// Shows what a report of a fault needs.
fn show_about(workbench: &mut Workbench) {
    let shown = |folder: Option<&Path>| folder.map_or("not kept".to_owned(), |folder| folder.display().to_string());
    let help = workbench.feature::<Help>();
    let message = format!(
        "Version {}\nDrawn by {}\n\nSettings: {}\nUnsaved work and earlier saves: {}",
        env!("CARGO_PKG_VERSION"),
        help.driver,
        shown(help.settings_folder.as_deref()),
        shown(workbench.session.data_folder()),
    );
    workbench.alert("Map Editor", message);
}
