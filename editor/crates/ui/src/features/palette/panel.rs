//! The MapObjects types and the prefabs. Pick one and click in the viewport, or drag it there.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use editor_edit::fuzzy::{self, Query, Searchable};
use editor_session::document::Document;
use editor_session::settings::PaletteMarks;
use editor_session::tools::place::PlaceTool;
use editor_session::workspace::Workspace;
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_level::prelude::*;

use super::folders::{self, Folder, Row};
use super::item::{GAMEPLAY_FOLDER, Item, list};
use super::marks;
use super::placing::pick;
use super::tile::{self, Tiles};
use crate::dock::Tab;
use crate::portraits::Portraits;
use crate::thumbnails::Thumbnails;
use crate::widgets::ROW_HEIGHT;
use crate::workbench::{Action, Feature, PanelContext, Startup};
use crate::{theme, widgets};

const NARROWEST_TILE: f32 = 70.0;
const GAP: f32 = 4.0;
/// With more items than this, folders are closed until they are opened.
const MOST_SHOWN_OPEN: usize = 300;

/// Which of the items are listed.
#[derive(Clone, Copy, Default, PartialEq)]
enum Filter {
    #[default]
    All,
    Favourites,
    Recent,
}

/// What the palette lists, for one version of the document.
struct Listing {
    version: u64,
    is_gameplay_first: bool,
    items: Vec<Item>,
    top_folder: Folder,
    /// The last search, and the items that it found.
    found: Option<(String, Vec<usize>)>,
}

pub struct Palette {
    /// The sections of the menu beside the search field.
    menu: &'static [&'static [Action]],
    search: String,
    filter: Filter,
    listing: Option<Listing>,
    /// Whether each folder that the user has clicked is open, and whether the others are.
    open_folders: HashMap<String, bool>,
    are_others_open: Option<bool>,
    /// The name to scroll to.
    revealed: Option<String>,
    pub portraits: Rc<RefCell<Portraits>>,
    /// Those of prefabs, by name.
    thumbnails: Thumbnails<String>,
}

impl Feature for Palette {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::Palette)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        self.show(ui, context);
    }

    fn reset(&mut self) {
        self.search.clear();
        self.filter = Filter::All;
        self.listing = None;
        self.thumbnails.clear();
    }

    fn is_busy(&self) -> bool {
        self.portraits.borrow().is_busy()
    }
}

impl Palette {
    pub fn new(startup: &Startup<'_>, menu: &'static [&'static [Action]]) -> Self {
        let portraits = Portraits::new(startup.ctx, startup.launch.data_folder.as_deref());
        Self {
            menu,
            search: String::new(),
            filter: Filter::All,
            listing: None,
            open_folders: HashMap::new(),
            are_others_open: None,
            revealed: None,
            portraits: Rc::new(RefCell::new(portraits)),
            thumbnails: Thumbnails::new(startup.render_state),
        }
    }

    pub fn reveal(&mut self, name: &str) {
        self.search.clear();
        self.filter = Filter::All;
        self.revealed = Some(name.to_owned());
    }

    fn show(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            ui.painter().rect_stroke(
                ui.max_rect(),
                4.0,
                egui::Stroke::new(2.0, theme::ACCENT),
                egui::StrokeKind::Outside,
            );
            return widgets::empty_state(ui, "Drop models, a folder or a zip to add types");
        }
        let document = context.document;
        let is_gameplay_first = context.settings.workspace == Workspace::Gameplay;
        let is_current =
            |old: &Listing| old.version == document.version() && old.is_gameplay_first == is_gameplay_first;
        let mut listing = self.listing.take().filter(is_current).unwrap_or_else(|| {
            let mut items = list(document);
            if is_gameplay_first {
                items.sort_by_key(|item| item.folder != GAMEPLAY_FOLDER);
            }
            Listing {
                version: document.version(),
                is_gameplay_first,
                top_folder: Folder::of(&items),
                items,
                found: None,
            }
        });
        self.portraits.borrow_mut().follow_assets(document.level().assets.generation());
        let field = self.show_bar(ui, &listing.items, context);
        let marks = marks::of(document, context.settings);
        let chosen = self.chosen(&mut listing, &marks);
        let is_entered =
            field.lost_focus() && !self.search.is_empty() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if is_entered
            && let Some(&best) = chosen.as_ref().and_then(|chosen| chosen.first())
            && let Ok(placeable) = listing.items[best].placeable()
        {
            context.requests.push(pick(placeable));
        }
        match (chosen.as_deref(), self.filter) {
            _ if listing.items.is_empty() => {
                widgets::empty_state(ui, "No types yet. Drop or paste a model, a folder or a zip.")
            }
            (Some([]), _) if !self.search.trim().is_empty() => widgets::empty_state(ui, "No type matches"),
            (Some([]), Filter::Favourites) => widgets::empty_state(ui, "Right-click a type to make it a favourite"),
            (Some([]), _) => widgets::empty_state(ui, "What you pick will be listed here"),
            (chosen, _) => self.show_rows(ui, &listing, chosen, &marks, context),
        }
        self.listing = Some(listing);
    }

    /// Draws the buttons and the search field, and gives the field.
    fn show_bar(&mut self, ui: &mut egui::Ui, items: &[Item], context: &mut PanelContext<'_>) -> egui::Response {
        widgets::row_from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 2.0;
            let add = ui.menu_button(icons::ICON_ADD.rich_text().size(15.0), |ui| {
                context.controls.items(ui, self.menu, context.requests);
            });
            add.response
                .accessible_name("Add to the palette")
                .on_hover_text("Add models or a prefab. Files can be dropped here too");
            for (filter, icon, name) in [
                (Filter::Recent, icons::ICON_HISTORY, "Recent types"),
                (Filter::Favourites, icons::ICON_STAR, "Favourite types"),
            ] {
                let button = ui.selectable_label(self.filter == filter, icon.rich_text().size(15.0));
                if button.accessible_name(name).on_hover_text(name).clicked() {
                    self.filter = if self.filter == filter { Filter::All } else { filter };
                }
            }
            if items.iter().any(|item| !item.own_tags().is_empty()) {
                let tags = ui.menu_button(icons::ICON_TAG.rich_text().size(15.0), |ui| self.show_tags(ui, items));
                tags.response.accessible_name("Tags").on_hover_text("Show the types that have a tag");
            }
            widgets::wide_field(ui, &mut self.search, "Search types")
        })
    }

    fn show_tags(&mut self, ui: &mut egui::Ui, items: &[Item]) {
        let tags: BTreeSet<_> = items.iter().flat_map(Item::own_tags).map(|tag| fuzzy::as_search_word(tag)).collect();
        egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for tag in tags.iter().map(|tag| format!("#{tag}")) {
                if ui.button(&tag).clicked() {
                    self.search = tag + " ";
                }
            }
        });
    }

    /// The items that pass the filter and match the search, the best first. `None` for all items, in their folders.
    fn chosen(&self, listing: &mut Listing, marks: &PaletteMarks) -> Option<Vec<usize>> {
        let items = &listing.items;
        let named = |names: &[String]| -> Vec<usize> {
            names
                .iter()
                .filter_map(|name| items.iter().position(|item| item.name().eq_ignore_ascii_case(name)))
                .collect()
        };
        let passing = match self.filter {
            Filter::All => None,
            Filter::Favourites => Some(named(&marks.favourites)),
            Filter::Recent => Some(named(&marks.recent)),
        };
        let search = self.search.trim();
        if search.is_empty() {
            return passing;
        }
        listing.found.take_if(|(last, _)| last != search);
        let (_, found) = listing.found.get_or_insert_with(|| {
            let searchable =
                items.iter().map(|item| Searchable { name: item.name(), folder: &item.folder, tags: &item.tags });
            (search.to_owned(), Query::new(search).rank(searchable))
        });
        Some(found.iter().copied().filter(|item| passing.as_ref().is_none_or(|filter| filter.contains(item))).collect())
    }

    /// The item to scroll to, after opening its folders. A prefab that is being made is not listed yet.
    fn take_revealed(&mut self, items: &[Item]) -> Option<usize> {
        let index = items.iter().position(|item| Some(item.name()) == self.revealed.as_deref())?;
        self.revealed = None;
        let mut path = String::new();
        for name in folders::names_in(&items[index].folder) {
            path = format!("{path}/{name}");
            self.open_folders.insert(path.clone(), true);
        }
        Some(index)
    }

    fn show_rows(
        &mut self,
        ui: &mut egui::Ui,
        listing: &Listing,
        chosen: Option<&[usize]>,
        marks: &PaletteMarks,
        context: &mut PanelContext<'_>,
    ) {
        let revealed = if self.revealed.is_some() { self.take_revealed(&listing.items) } else { None };
        self.thumbnails.start_frame(4);
        // Each filter and each search starts at its top, and the folders keep their place meanwhile.
        let area = egui::ScrollArea::vertical().auto_shrink(false).id_salt((
            self.filter as u8,
            self.search.trim(),
            listing.is_gameplay_first,
        ));
        area.show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP);
            let columns = ((ui.available_width() + GAP) / (NARROWEST_TILE + GAP)).floor().max(1.0);
            let side = ((ui.available_width() + GAP) / columns - GAP).floor();
            let mut rows = Vec::new();
            let others = self.are_others_open.unwrap_or(listing.items.len() <= MOST_SHOWN_OPEN);
            let is_open = |path: &str| self.open_folders.get(path).copied().unwrap_or(others);
            match chosen {
                Some(chosen) => rows.extend(folders::tile_rows(chosen, columns as usize)),
                None => listing.top_folder.add_rows(0, columns as usize, &is_open, &mut rows),
            }
            // A screen reader, and the keyboard, reach the rows just out of view.
            let near_view = ui.clip_rect().expand2(egui::vec2(0.0, ui.clip_rect().height()));
            for row in &rows {
                let height = match row {
                    Row::Tiles(indices) => {
                        tile::height(side, tile::name_lines(indices.iter().map(|index| &listing.items[*index])))
                    }
                    Row::Heading { .. } => ROW_HEIGHT,
                };
                let rect = egui::Rect::from_min_size(ui.cursor().min, egui::vec2(ui.available_width(), height));
                if matches!(row, Row::Tiles(items) if revealed.is_some_and(|item| items.contains(&item))) {
                    ui.scroll_to_rect(rect, Some(egui::Align::Center));
                }
                if near_view.intersects(rect) {
                    // Its id must not depend on how many rows before it are drawn, or a drag would end as it scrolls.
                    let id = ui.scope_id().with((rect.top() - ui.min_rect().top()) as i64);
                    let mut child = ui.new_child(egui::UiBuilder::new().scope_id(id).max_rect(rect));
                    self.show_row(&mut child, row, side, &listing.items, marks, context);
                }
                ui.advance_cursor_after_rect(rect);
            }
        });
    }

    fn show_row(
        &mut self,
        ui: &mut egui::Ui,
        row: &Row,
        side: f32,
        items: &[Item],
        marks: &PaletteMarks,
        context: &mut PanelContext<'_>,
    ) {
        match row {
            Row::Heading { path, name, depth, count, is_open } => {
                let row = widgets::list_row(ui, false, || format!("Folder {name}"));
                let indent = 12.0 * *depth as f32;
                let arrow = if *is_open { icons::ICON_EXPAND_MORE } else { icons::ICON_CHEVRON_RIGHT };
                widgets::row_text(ui, row.rect, indent, arrow.rich_text().weak());
                let painted = widgets::row_text(ui, row.rect, indent + 17.0, name);
                widgets::row_text(
                    ui,
                    row.rect,
                    painted.right() - row.rect.left() + 6.0,
                    RichText::new(count.to_string()).weak(),
                );
                if row.clicked() {
                    self.open_folders.insert(path.clone(), !is_open);
                }
                row.context_menu(|ui| {
                    for (label, opens) in [("Open all folders", true), ("Close all folders", false)] {
                        if ui.button(label).clicked() {
                            self.open_folders.clear();
                            self.are_others_open = Some(opens);
                        }
                    }
                });
            }
            Row::Tiles(indices) => {
                let mut tiles = Tiles {
                    document: context.document,
                    picked: context.toolbox.active::<PlaceTool>().and_then(PlaceTool::item),
                    favourites: &marks.favourites,
                    renderer: context.renderer,
                    requests: context.requests,
                    portraits: &mut self.portraits.borrow_mut(),
                    thumbnails: &mut self.thumbnails,
                    side,
                    name_lines: tile::name_lines(indices.iter().map(|index| &items[*index])),
                };
                ui.horizontal(|ui| indices.iter().for_each(|index| tiles.show(ui, &items[*index])));
            }
        }
    }
}
