//! The current zone's objects in file order. Only the rows in view are laid out.

use std::sync::Arc;

use eframe::egui::{self, RichText};
use engine_core::map::{Object, ObjectId, Zone};

use crate::counted;
use crate::document::{Document, Selection};
use crate::tools::Intent;
use crate::ui::Requests;
use crate::ui::actions::Action;
use crate::ui::widgets::{self, ROW_HEIGHT};

#[derive(Default)]
pub struct DrawList {
    filter: String,
    filtered: Option<Filtered>,
    /// The selection as of the last frame, to scroll to one made elsewhere.
    seen_selection: Selection,
    rows_in_view: std::ops::Range<usize>,
    /// The object that a Shift-click extends from.
    anchor: Option<ObjectId>,
}

/// The places in a zone's draw list that pass a filter.
struct Filtered {
    zone: Arc<Zone>,
    filter: String,
    indices: Vec<usize>,
}

/// What the list shows, row by row.
struct Rows<'a> {
    zone: &'a Zone,
    /// `None` with no filter.
    indices: Option<&'a [usize]>,
}

impl Rows<'_> {
    fn count(&self) -> usize {
        self.indices.map_or(self.zone.object_count(), <[_]>::len)
    }

    fn object(&self, row: usize) -> Option<Object<'_>> {
        self.zone.object(self.indices.map_or(Some(row), |indices| indices.get(row).copied())?)
    }

    fn row_of(&self, object: &Object<'_>) -> Option<usize> {
        let index = (object.zone().id() == self.zone.id()).then(|| object.index())?;
        self.indices.map_or(Some(index), |indices| indices.binary_search(&index).ok())
    }
}

impl DrawList {
    pub fn show(&mut self, ui: &mut egui::Ui, document: &Document, requests: &mut Requests) {
        let Some(zone) = document.current_zone() else { return widgets::empty_state(ui, "This map has no zones") };
        widgets::wide_field(ui, &mut self.filter, "Filter by type or index");
        let filter = self.filter.trim().to_lowercase();
        self.filtered.take_if(|it| it.filter != filter || !Arc::ptr_eq(&it.zone, zone));
        let filtered = (!filter.is_empty()).then(|| &*self.filtered.get_or_insert_with(|| Filtered::new(zone, filter)));
        let rows = Rows { zone, indices: filtered.map(|filtered| &filtered.indices[..]) };
        let passing = rows.indices.map(|indices| format!("{} of ", indices.len())).unwrap_or_default();
        ui.weak(format!("{passing}{} in {}", counted(zone.object_count(), "object"), zone.title()));

        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = egui::ScrollArea::vertical().id_salt(zone.id()).auto_shrink(false);
        if !Arc::ptr_eq(&self.seen_selection, document.selection()) {
            self.seen_selection = document.selection().clone();
            let selected: Vec<_> =
                document.selected_objects().iter().filter_map(|object| rows.row_of(object)).collect();
            if let Some(first) =
                selected.first().filter(|_| !selected.iter().any(|row| self.rows_in_view.contains(row)))
            {
                area = area.vertical_scroll_offset((*first as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0));
            }
        }
        area.show_rows(ui, ROW_HEIGHT, rows.count(), |ui, in_view| {
            // The last is cut off, or not seen at all.
            self.rows_in_view = in_view.start..if in_view.end == rows.count() { in_view.end } else { in_view.end - 1 };
            for (row, object) in in_view.filter_map(|row| Some((row, rows.object(row)?))) {
                let response = show_row(ui, &object, document.selection().contains(&object.id()));
                let modifiers = ui.input(|input| input.modifiers);
                let anchor = self
                    .anchor
                    .filter(|_| modifiers.shift)
                    .and_then(|id| rows.row_of(&document.shown().map.object(id)?));
                match anchor {
                    _ if !response.clicked() => continue,
                    Some(anchor) => {
                        let between = (anchor.min(row)..=anchor.max(row)).filter_map(|row| rows.object(row));
                        requests.push(Intent::Select(between.map(|object| object.id()).collect()));
                    }
                    None => {
                        self.anchor = Some(object.id());
                        requests.push(if modifiers.command {
                            Intent::Toggle(object.id())
                        } else {
                            Intent::Select(vec![object.id()])
                        });
                    }
                }
                if response.double_clicked() {
                    requests.push(Action::Frame);
                }
            }
        });
    }
}

impl Filtered {
    fn new(zone: &Arc<Zone>, filter: String) -> Self {
        let wanted_index = filter.parse::<usize>().ok();
        let passes = |(index, object): &(usize, Object<'_>)| {
            wanted_index == Some(*index) || object.type_name().folded().contains(&filter)
        };
        let indices = zone.objects().enumerate().filter(passes).map(|(index, _)| index).collect();
        Self { zone: zone.clone(), filter, indices }
    }
}

fn show_row(ui: &mut egui::Ui, object: &Object<'_>, is_selected: bool) -> egui::Response {
    let response = widgets::list_row(ui, is_selected, || format!("{} {}", object.index(), object.type_name()));
    let (rect, pos, font) = (response.rect, object.transform().pos, egui::FontId::proportional(11.5));
    let weak = if is_selected { ui.visuals().text_color() } else { ui.visuals().weak_text_color() };
    let index_width = 14.0 + 7.0 * object.zone().object_count().max(10).ilog10() as f32;
    ui.painter().text(
        rect.left_center() + egui::vec2(index_width, 0.0),
        egui::Align2::RIGHT_CENTER,
        object.index(),
        font.clone(),
        weak,
    );
    let detail =
        if object.is_terrain() { "terrain".to_owned() } else { format!("{:.1}   {:.1}   {:.1}", pos.x, pos.y, pos.z) };
    let name = widgets::row_text(ui, rect, index_width + 8.0, RichText::new(object.type_name().as_str()));
    let detail = ui.painter().layout_no_wrap(detail, font, weak);
    let place = egui::Align2::RIGHT_CENTER.align_size_within_rect(detail.size(), rect.shrink2(egui::vec2(8.0, 0.0)));
    if place.left() > name.right() + 6.0 {
        ui.painter().galley(place.min, detail, weak);
    }
    response
}
