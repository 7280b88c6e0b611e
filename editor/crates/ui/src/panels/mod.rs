//! The panels around the viewport, one a file.

mod changes;
mod conflicts;
mod draw_list;
mod history;
mod inspector;
mod land;
mod output;
mod palette;
mod play;
mod problems;
mod source;
mod thumbnails;
mod zone_details;
mod zone_graph;

use eframe::egui_wgpu::RenderState;
pub use inspector::Entry;
pub use play::Trail;

pub struct Panels {
    pub palette: palette::Palette,
    pub land: land::Land,
    pub play: play::PlayTab,
    pub output: output::Output,
    pub draw_list: draw_list::DrawList,
    pub inspector: inspector::Inspector,
    pub history: history::HistoryPanel,
    pub changes: changes::Changes,
    pub conflicts: conflicts::Conflicts,
    pub problems: problems::Problems,
    pub source: source::Source,
    pub zone: zone_details::ZoneDetails,
    pub zone_graph: zone_graph::ZoneGraph,
}

impl Panels {
    pub fn new(state: &RenderState) -> Self {
        Self {
            palette: palette::Palette::new(state),
            land: Default::default(),
            play: play::PlayTab::new(state),
            output: Default::default(),
            draw_list: Default::default(),
            inspector: Default::default(),
            history: Default::default(),
            changes: Default::default(),
            conflicts: Default::default(),
            problems: Default::default(),
            source: Default::default(),
            zone: Default::default(),
            zone_graph: zone_graph::ZoneGraph::new(state),
        }
    }

    /// Starts afresh for another map.
    pub fn reset(&mut self) {
        self.palette.reset();
        self.play.trail = Trail::default();
        self.zone_graph.reset();
        (self.changes, self.conflicts) = Default::default();
        (self.draw_list, self.inspector, self.history, self.problems, self.source, self.zone) = Default::default();
    }

    /// True if something in a panel was being dragged.
    pub fn abandon_drag(&mut self) -> bool {
        self.inspector.abandon_drag() | self.draw_list.abandon_drag() | self.zone_graph.abandon_drag()
    }
}
