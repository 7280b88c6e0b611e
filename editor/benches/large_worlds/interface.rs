//! The editor's whole interface, drawn with no window.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use editor_session::settings::SettingsFolder;
use editor_ui::{Editor, Launch};
use eframe::egui::{Event, Key, Modifiers};
use eframe::wgpu;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::DVec3;

use crate::report::{median, timed};
use crate::worlds::MILLION;

const RUNS: usize = 7;

pub struct Interface {
    harness: Harness<'static, Editor>,
    device: wgpu::Device,
}

impl Interface {
    pub fn open(map: &Path) -> Result<Self> {
        let mut interface = Self::start(map)?;
        interface.settle()?;
        Ok(interface)
    }

    /// Opens a map, and does not wait for its files or its checks.
    pub fn start(map: &Path) -> Result<Self> {
        let launch = Launch {
            map: Some(map.to_owned()),
            root: None,
            settings: SettingsFolder(None),
            data_folder: None,
            manual: Default::default(),
        };
        let builder = Harness::builder().with_accessibility_check(false).with_size([1920.0, 1080.0]);
        let device = std::cell::OnceCell::new();
        let harness = builder.wgpu().build_eframe(|creation| {
            let state = creation.wgpu_render_state.as_ref().expect("the harness was asked for wgpu");
            device.get_or_init(|| state.device.clone());
            Editor::new(&creation.egui_ctx, state, launch).expect("a blank map needs nothing that can fail")
        });
        let mut interface = Self { harness, device: device.into_inner().context("no device")? };
        while interface.harness.state().document().file().is_none() {
            ensure!(interface.harness.state().is_busy(), "{} did not open", map.display());
            interface.harness.step();
        }
        Ok(interface)
    }

    /// The seconds of one whole frame from a new place, until the GPU has drawn it.
    pub fn time_frame_from(&mut self, eye: DVec3, target: DVec3) -> Result<f64> {
        self.harness.state_mut().look_from(eye, target);
        timed(|| {
            self.harness.step();
            Ok(self.device.poll(wgpu::PollType::wait_indefinitely())?)
        })
    }

    pub fn click(&mut self, label: &str) -> Result<()> {
        self.harness.get_all_by_label(label).next().context("nothing has that label")?.click();
        self.settle()
    }

    /// Brings the draw list to the front, and types a search into it.
    pub fn filter_draw_list(&mut self) -> Result<()> {
        self.click("Draw list")?;
        self.click("Search by type, index or property")?;
        self.harness.event(Event::Text("prop3".to_owned()));
        self.settle()?;
        ensure!(self.harness.query_by_label("Select them").is_some(), "the list is not filtered");
        Ok(())
    }

    /// Runs frames until the editor and the GPU have nothing left to do.
    fn settle(&mut self) -> Result<()> {
        self.harness.run_steps(3);
        while self.harness.state().is_busy() {
            self.harness.run_steps(3);
        }
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    /// The median seconds from Ctrl+A to the end of the frame that shows it, less drawing the viewport.
    pub fn time_select_all(&mut self) -> Result<f64> {
        let mut samples = Vec::new();
        for _ in 0..RUNS {
            self.harness.key_press(Key::Enter);
            self.harness.key_press(Key::Escape);
            self.settle()?;
            ensure!(self.harness.state().document().selection().is_empty());
            let press = |pressed| Event::Key {
                key: Key::A,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers: Modifiers::COMMAND,
            };
            self.harness.input_mut().events.extend([true, false].map(press));
            let before = self.harness.state().time_drawing();
            let frames = timed(|| {
                self.harness.run_steps(2);
                Ok(())
            })?;
            samples.push(frames - (self.harness.state().time_drawing() - before).as_secs_f64());
            self.settle()?;
            ensure!(self.harness.state().document().selection().len() == MILLION);
        }
        Ok(median(samples))
    }

    /// The median seconds of a frame that does not draw the viewport again.
    pub fn time_panels(&mut self) -> Result<f64> {
        let mut samples = Vec::new();
        for _ in 0..101 {
            samples.push(timed(|| {
                self.harness.step();
                Ok(self.harness.ctx.tessellate(self.harness.output().shapes.clone(), 1.0))
            })?);
        }
        Ok(median(samples))
    }
}
