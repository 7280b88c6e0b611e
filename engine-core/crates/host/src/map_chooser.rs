//! The part of the usual menu in which a map and a zone are chosen.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};

use eframe::egui::{self, Button, RichText};
use engine_base::real_path::RealPath;
use engine_level::store::{self, StoreError};
use engine_runtime::prelude::*;

use crate::launch::Launch;

/// What the chooser remembers between frames.
#[derive(Default)]
pub struct MapChooser {
    typed_path: Option<String>,
    listing: Option<Listing>,
    zone_list: Option<ZoneList>,
}

// The errors in it are only ever read, and games rely on a `Session` being safe across a caught panic.
impl UnwindSafe for MapChooser {}
impl RefUnwindSafe for MapChooser {}

/// What the user did to the choice of map in one frame.
pub struct MapChoice {
    pub has_changed: bool,
    /// Whether they confirmed it with Enter or a double click.
    pub is_confirmed: bool,
}

/// The contents of a folder.
struct Listing {
    folder: PathBuf,
    /// The folder above, then the maps, then the folders.
    entries: Vec<PathBuf>,
}

/// A click on a row of a listing.
enum Click {
    Folder(PathBuf),
    Map { path: PathBuf, is_double: bool },
}

/// The zones of a map, which is opened only once for them.
struct ZoneList {
    map: PathBuf,
    /// Each zone's number and title, or else the text to show in their place.
    zones: Result<Vec<(u32, String)>, StoreError>,
}

impl MapChooser {
    /// Shows a field for a path and the contents of a folder. A new choice replaces `launch`.
    pub fn choose_map(&mut self, ui: &mut egui::Ui, launch: &mut Launch) -> MapChoice {
        let current_path = || launch.map.as_ref().map(|map| map.display().to_string()).unwrap_or_default();
        let typed = self.typed_path.get_or_insert_with(current_path);
        let field = ui.add(
            egui::TextEdit::singleline(typed)
                .hint_text("Choose a map below, drop one here, or type its path")
                .desired_width(f32::INFINITY),
        );
        let mut is_confirmed = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let mut chosen = None;
        if field.changed() || is_confirmed {
            chosen = Some(PathBuf::from(typed.trim().trim_matches('"')));
        }

        let listing = self.listing.get_or_insert_with(|| Listing::around(launch.map.as_deref()));
        let mut entered_folder = None;
        match listing.show(ui, launch.map.as_ref()) {
            Some(Click::Folder(folder)) => entered_folder = Some(folder),
            Some(Click::Map { path, is_double }) => {
                *typed = path.display().to_string();
                chosen = Some(path);
                is_confirmed = is_double;
            }
            None => {}
        }
        if entered_folder.is_none() && is_confirmed {
            entered_folder = chosen.clone().filter(|path| path.is_dir());
        }
        if let Some(folder) = entered_folder {
            *listing = Listing::of(&folder);
        }

        let has_changed = chosen.is_some() && chosen != launch.map;
        if has_changed {
            *launch = Launch { map: chosen.filter(|map| map.is_file()), ..Launch::default() };
        }
        MapChoice { has_changed, is_confirmed }
    }

    /// Shows a choice of the zone to start in, or why the map cannot be opened. Gives whether there is a map that
    /// opens.
    pub fn choose_zone(&mut self, ui: &mut egui::Ui, launch: &mut Launch) -> bool {
        const USUAL: &str = "The map's own start";
        let Some(map) = &launch.map else { return false };
        self.zone_list.take_if(|list| list.map != *map);
        let list = self
            .zone_list
            .get_or_insert_with(|| ZoneList { map: map.clone(), zones: zone_titles(map, launch.root.as_deref()) });
        let zones = match &list.zones {
            Ok(zones) => zones,
            Err(error) => {
                ui.colored_label(ui.visuals().error_fg_color, error.to_string());
                return false;
            }
        };
        let before = launch.zone;
        let shown = zones.iter().find(|(number, _)| Some(*number) == before).map_or(USUAL, |(_, title)| title);
        egui::ComboBox::from_label("Start in").width(260.0).selected_text(shown).show_ui(ui, |ui| {
            ui.selectable_value(&mut launch.zone, None, USUAL);
            for (number, title) in zones {
                ui.selectable_value(&mut launch.zone, Some(*number), title);
            }
        });
        if launch.zone != before {
            launch.at = None;
        }
        true
    }
}

impl Listing {
    /// Lists the folder of a map, or else the current one.
    fn around(map: Option<&Path>) -> Self {
        let folder = map.and_then(Path::parent).filter(|folder| folder.is_dir());
        Self::of(folder.unwrap_or(Path::new(".")))
    }

    /// Lists a folder. One that cannot be read is empty.
    fn of(folder: &Path) -> Self {
        let folder = folder.real_or_given();
        let mut entries = Vec::new();
        if let Ok(contents) = folder.read_dir() {
            entries.extend(contents.flatten().map(|entry| entry.path()).filter(|path| is_listed(path)));
        }
        entries.sort_by_cached_key(|path| (path.is_dir(), path.to_string_lossy().to_lowercase()));
        if let Some(parent) = folder.parent() {
            entries.insert(0, parent.to_owned());
        }
        Self { folder, entries }
    }

    fn show(&self, ui: &mut egui::Ui, selected: Option<&PathBuf>) -> Option<Click> {
        let frame = egui::Frame::group(ui.style()).fill(ui.visuals().extreme_bg_color);
        let shown = frame.show(ui, |ui| {
            ui.add(egui::Label::new(RichText::new(self.folder.display().to_string()).weak()).truncate());
            let scroll_area = egui::ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false).max_height(170.0);
            scroll_area.show(ui, |ui| self.show_rows(ui, selected)).inner
        });
        shown.inner
    }

    fn show_rows(&self, ui: &mut egui::Ui, selected: Option<&PathBuf>) -> Option<Click> {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut click = None;
        for (index, path) in self.entries.iter().enumerate() {
            let is_folder = path.is_dir();
            let name = path.file_name().unwrap_or_default().display();
            let label = if index == 0 && self.folder.parent().is_some() {
                "../".to_owned()
            } else if is_folder {
                format!("{name}/")
            } else {
                name.to_string()
            };
            let button = Button::selectable(selected == Some(path), (label, egui::Atom::grow()));
            let row = ui.add(button.min_size(egui::vec2(ui.available_width(), 20.0)));
            if row.clicked() && is_folder {
                click = Some(Click::Folder(path.clone()));
            } else if row.clicked() {
                click = Some(Click::Map { path: path.clone(), is_double: row.double_clicked() });
            }
        }
        click
    }
}

/// Whether a path is a folder or a map, and is not hidden.
fn is_listed(path: &Path) -> bool {
    let is_hidden = path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".");
    !is_hidden && (path.is_dir() || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("map")))
}

/// The number and the title of each zone of a map that has a number.
fn zone_titles(map: &Path, root: Option<&Path>) -> Result<Vec<(u32, String)>, StoreError> {
    let map = store::open(map, root)?.map;
    let titled = map.zones().iter().filter_map(|zone| {
        let title = match map.location_of(zone.id())?.name() {
            Some(location) => format!("{}, in {location}", zone.title()),
            None => zone.title(),
        };
        Some((zone.number()?, title))
    });
    Ok(titled.collect())
}
