//! The menus of a game that has none of its own.

use std::path::{Path, PathBuf};

use eframe::egui::{self, Button, RichText};
use engine_base::real_path::RealPath;
use engine_level::store;
use engine_runtime::prelude::*;

use super::session::Wish;
use super::{Launch, Session};

/// Each zone's number and title.
type ZoneList = Vec<(u32, String)>;

/// What the usual menu remembers between frames.
#[derive(Default)]
pub(super) struct MenuState {
    typed_path: Option<String>,
    /// The folder that is listed, and its folders and maps.
    listing: Option<(PathBuf, Vec<PathBuf>)>,
    /// A map and its zones, or why it cannot be opened.
    zones: Option<(PathBuf, Result<ZoneList, String>)>,
}

impl Session {
    /// A choice of map, zone and settings, and a button to play.
    pub fn usual_menu(&mut self, ui: &mut egui::Ui, title: &str) {
        let size = egui::vec2(520.0, 560.0).min(ui.available_size());
        let mut ui =
            ui.new_child(egui::UiBuilder::new().max_rect(egui::Rect::from_center_size(ui.max_rect().center(), size)));
        egui::ScrollArea::vertical().show(&mut ui, |ui| {
            ui.spacing_mut().item_spacing.y = 6.0;
            ui.label(RichText::new(title).size(30.0).strong());
            let is_entered = self.choose_map(ui);
            let is_open = self.choose_zone(ui);
            ui.separator();
            self.usual_settings(ui);
            ui.separator();
            ui.horizontal(|ui| {
                if (ui.add_enabled(is_open, large("Play").selected(is_open)).clicked() || is_entered) && is_open {
                    self.play();
                }
                if ui.add(large("Quit")).clicked() {
                    self.quit();
                }
            });
            self.trouble.iter().for_each(|trouble| drop(ui.colored_label(ui.visuals().error_fg_color, trouble)));
        });
    }

    /// Buttons to resume, start again, leave and quit, and the settings.
    pub fn usual_pause_menu(&mut self, ui: &mut egui::Ui) {
        ui.label(RichText::new("Paused").size(24.0).strong());
        ui.horizontal(|ui| {
            for (label, wish) in
                [("Resume", Wish::Resume), ("Start again", Wish::Play), ("Menu", Wish::Menu), ("Quit", Wish::Quit)]
            {
                if ui.add(large(label).selected(wish == Wish::Resume)).clicked() {
                    self.wish = Some(wish);
                }
            }
        });
        ui.separator();
        self.usual_settings(ui);
    }

    /// A control for each of the [`Settings`](super::Settings).
    pub fn usual_settings(&mut self, ui: &mut egui::Ui) {
        let settings = &mut self.settings;
        ui.checkbox(&mut settings.high_quality, "Shadows and anti-aliasing");
        ui.checkbox(&mut settings.third_person, "Third person");
        ui.checkbox(&mut settings.invert_look, "Invert looking up and down");
        ui.add(
            egui::Slider::new(&mut settings.field_of_view, 40.0..=100.0).integer().suffix("°").text("Field of view"),
        );
        ui.add(
            egui::Slider::new(&mut settings.mouse_speed, 0.2..=5.0)
                .logarithmic(true)
                .max_decimals(1)
                .text("Mouse speed"),
        );
    }

    /// True if the choice was confirmed with Enter or a double click.
    fn choose_map(&mut self, ui: &mut egui::Ui) -> bool {
        let shown = || self.launch.map.as_ref().map(|map| map.display().to_string()).unwrap_or_default();
        let typed = self.menu.typed_path.get_or_insert_with(shown);
        let field = ui.add(
            egui::TextEdit::singleline(typed)
                .hint_text("Choose a map below, drop one here, or type its path")
                .desired_width(f32::INFINITY),
        );
        let mut is_confirmed = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let mut chosen =
            Some(PathBuf::from(typed.trim().trim_matches('"'))).filter(|_| field.changed() || is_confirmed);
        let near = self
            .launch
            .map
            .as_deref()
            .and_then(Path::parent)
            .filter(|folder| folder.is_dir())
            .unwrap_or(Path::new("."));
        let (folder, entries) = self.menu.listing.get_or_insert_with(|| list(near));
        let mut entered = None;
        egui::Frame::group(ui.style()).fill(ui.visuals().extreme_bg_color).show(ui, |ui| {
            ui.add(egui::Label::new(RichText::new(folder.display().to_string()).weak()).truncate());
            egui::ScrollArea::vertical().id_salt(&*folder).auto_shrink(false).max_height(170.0).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for (index, path) in entries.iter().enumerate() {
                    let (is_folder, name) = (path.is_dir(), path.file_name().unwrap_or_default().display());
                    let name = if index == 0 && folder.parent().is_some() {
                        "../".to_owned()
                    } else {
                        format!("{name}{}", if is_folder { "/" } else { "" })
                    };
                    let row = ui.add(
                        Button::selectable(self.launch.map.as_ref() == Some(path), (name, egui::Atom::grow()))
                            .min_size(egui::vec2(ui.available_width(), 20.0)),
                    );
                    if row.clicked() && is_folder {
                        entered = Some(path.clone());
                    } else if row.clicked() {
                        (*typed, chosen, is_confirmed) =
                            (path.display().to_string(), Some(path.clone()), row.double_clicked());
                    }
                }
            });
        });
        if let Some(folder) = entered.or(chosen.clone().filter(|path| is_confirmed && path.is_dir())) {
            self.menu.listing = Some(list(&folder));
        }
        if let Some(map) = chosen.filter(|map| self.launch.map.as_ref() != Some(map)) {
            (self.launch, self.trouble) =
                (Launch { map: Some(map).filter(|map| map.is_file()), ..Launch::default() }, None);
        }
        is_confirmed
    }

    /// True if there is a map that opens.
    fn choose_zone(&mut self, ui: &mut egui::Ui) -> bool {
        let Some(map) = &self.launch.map else { return false };
        self.menu.zones.take_if(|(known, _)| known != map);
        let zones =
            match &self.menu.zones.get_or_insert_with(|| (map.clone(), zones_of(map, self.launch.root.as_deref()))).1 {
                Ok(zones) => zones,
                Err(cause) => {
                    ui.colored_label(ui.visuals().error_fg_color, cause);
                    return false;
                }
            };
        let (before, usual) = (self.launch.zone, "The map's own start");
        let shown = zones.iter().find(|(number, _)| Some(*number) == before).map_or(usual, |(_, title)| title);
        egui::ComboBox::from_label("Start in").width(260.0).selected_text(shown).show_ui(ui, |ui| {
            ui.selectable_value(&mut self.launch.zone, None, usual);
            zones
                .iter()
                .for_each(|(number, title)| drop(ui.selectable_value(&mut self.launch.zone, Some(*number), title)));
        });
        self.launch.at = self.launch.at.filter(|_| self.launch.zone == before);
        true
    }

    /// For a map that came from elsewhere than the menu.
    pub(super) fn choose(&mut self, launch: Launch) {
        (self.launch, self.menu) = (launch, MenuState::default());
    }
}

fn large(label: &str) -> Button<'_> {
    Button::new(RichText::new(label).size(16.0)).min_size(egui::vec2(96.0, 34.0))
}

/// The folder above, then the maps, then the folders. One that cannot be read is empty.
fn list(folder: &Path) -> (PathBuf, Vec<PathBuf>) {
    let folder = folder.real_or_given();
    let is_shown = |path: &PathBuf| {
        !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".")
            && (path.is_dir() || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("map")))
    };
    let mut entries: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).filter(is_shown).collect();
    entries.sort_by_cached_key(|path| (path.is_dir(), path.to_string_lossy().to_lowercase()));
    let entries = folder.parent().map(Path::to_owned).into_iter().chain(entries).collect();
    (folder, entries)
}

fn zones_of(map: &Path, root: Option<&Path>) -> Result<ZoneList, String> {
    let map = store::open(map, root).map_err(|error| error.to_string())?.map;
    let titled = map.zones().iter().filter_map(|zone| {
        let location = map.location_of(zone.id())?.name().map(|name| format!(", in {name}")).unwrap_or_default();
        Some((zone.number()?, zone.title() + &location))
    });
    Ok(titled.collect())
}
