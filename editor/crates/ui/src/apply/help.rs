//! The Help menu's manual.

use anyhow::{Context, Result, anyhow};
use eframe::egui;

use crate::Editor;
use crate::files::Dialog;
use crate::notices::Tone;

impl Editor {
    pub(super) fn open_manual(&mut self, ctx: &egui::Context, page: &str) {
        match self.write_manual(page) {
            Ok(address) => {
                // Nothing tells whether there is a browser.
                self.notices.add(Tone::Info, format!("If no browser opens, the page is at {address}"));
                ctx.open_url(egui::OpenUrl::new_tab(address));
            }
            Err(error) => self.dialog = Some(Dialog::failure("The manual cannot be shown", error)),
        }
    }

    fn write_manual(&self, page: &str) -> Result<url::Url> {
        let folder = self.safekeeping.folder.as_ref().context("there is no home folder to write it in")?.join("manual");
        self.manual.write_to(&folder).with_context(|| format!("cannot write into {}", folder.display()))?;
        url::Url::from_file_path(folder.join(page)).map_err(|()| anyhow!("{} is not a full path", folder.display()))
    }
}
