//! The layout of the panels, which hands each its part of the window.

use editor_session::workspace::Workspace;
use eframe::egui;
use egui_dock::{DockArea, DockState, Node, NodeIndex, Split, TabViewer};
use serde::{Deserialize, Serialize};

/// A panel of the window. The names of the variants are stored in the user's layout file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tab {
    Viewport,
    Palette,
    DrawList,
    Inspector,
    ZoneGraph,
    Problems,
    History,
    Source,
    Land,
    Play,
    Output,
    Changes,
    Conflicts,
    Outliner,
    Environment,
    Debug,
    Hosting,
    Review,
}

impl Tab {
    /// The tabs that can be closed.
    pub const PANELS: [Self; 17] = [
        Self::Palette,
        Self::Land,
        Self::Environment,
        Self::Outliner,
        Self::DrawList,
        Self::Inspector,
        Self::ZoneGraph,
        Self::History,
        Self::Problems,
        Self::Source,
        Self::Play,
        Self::Hosting,
        Self::Review,
        Self::Debug,
        Self::Output,
        Self::Changes,
        Self::Conflicts,
    ];

    /// The tabs whose place it shares when it is opened.
    fn partners(self) -> &'static [Self] {
        match self {
            Self::Palette | Self::Land | Self::Environment | Self::Review | Self::ZoneGraph => {
                &[Self::Palette, Self::Land, Self::Environment, Self::Review]
            }
            Self::Outliner | Self::DrawList | Self::History => &[Self::Outliner, Self::DrawList, Self::History],
            Self::Play => &[Self::Viewport],
            Self::Problems | Self::Debug | Self::Output | Self::Changes | Self::Conflicts | Self::Hosting => {
                &[Self::Problems, Self::Debug, Self::Output, Self::Changes, Self::Conflicts, Self::Hosting]
            }
            Self::Viewport | Self::Inspector | Self::Source => &[],
        }
    }

    /// The side of the viewport on which it opens with no partner, and the share of the left or upper part.
    fn split_of_viewport(self) -> (Split, f32) {
        match self {
            Self::Problems
            | Self::Source
            | Self::Debug
            | Self::Output
            | Self::Changes
            | Self::Conflicts
            | Self::Hosting => (Split::Below, 0.68),
            Self::Palette | Self::Land | Self::Environment | Self::Review | Self::ZoneGraph => (Split::Left, 0.27),
            Self::Viewport | Self::Outliner | Self::DrawList | Self::Inspector | Self::History | Self::Play => {
                (Split::Right, 0.7)
            }
        }
    }

    pub const fn title(self) -> &'static str {
        match self {
            Self::Viewport => "Viewport",
            Self::Palette => "Palette",
            Self::Land => "Land",
            Self::Environment => "Environment",
            Self::Play => "Play-test",
            Self::Hosting => "Hosting",
            Self::Review => "Review",
            Self::Debug => "Debug",
            Self::Output => "Output",
            Self::Changes => "Changes",
            Self::Conflicts => "Conflicts",
            Self::Outliner => "Outliner",
            Self::DrawList => "Draw list",
            Self::Inspector => "Inspector",
            Self::ZoneGraph => "Zone graph",
            Self::Problems => "Problems",
            Self::History => "History",
            Self::Source => "Source",
        }
    }
}

/// Which tabs are open, and where.
pub struct Layout(DockState<Tab>);

/// Why a stored layout cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum LayoutError {
    #[error(transparent)]
    Syntax(#[from] ron::error::SpannedError),
    #[error("it has no viewport")]
    NoViewport,
}

impl Layout {
    /// The panels that a workspace has until the user changes them.
    pub fn usual(workspace: Workspace) -> Self {
        let (left, upper_right, below): (&[Tab], &[Tab], &[Tab]) = match workspace {
            Workspace::Land => (&[Tab::Land], &[Tab::ZoneGraph, Tab::Outliner], &[]),
            Workspace::Build => (&[Tab::Palette], &[Tab::Outliner, Tab::DrawList, Tab::History], &[]),
            Workspace::Light => (&[Tab::Environment], &[Tab::Outliner, Tab::History], &[]),
            Workspace::Gameplay => (&[Tab::Palette], &[Tab::Outliner, Tab::History], &[Tab::Problems, Tab::Debug]),
            Workspace::Review => {
                (&[Tab::Review], &[Tab::Outliner, Tab::History], &[Tab::Changes, Tab::Conflicts, Tab::Hosting])
            }
        };
        let mut state = DockState::new(vec![Tab::Viewport]);
        let tree = state.main_surface_mut();
        let [rest, _] = tree.split_left(NodeIndex::root(), 0.21, left.to_vec());
        let [middle, right] = tree.split_right(rest, 0.725, upper_right.to_vec());
        // The zone graph needs room for its tiles, and gameplay is made in the inspector.
        let upper_share = match workspace {
            Workspace::Land => 0.44,
            Workspace::Gameplay => 0.27,
            Workspace::Build | Workspace::Light | Workspace::Review => 0.37,
        };
        tree.split_below(right, upper_share, vec![Tab::Inspector]);
        if !below.is_empty() {
            tree.split_below(middle, 0.72, below.to_vec());
        }
        Self(state)
    }

    pub fn parse(text: &str) -> Result<Self, LayoutError> {
        let state: DockState<Tab> = ron::from_str(text)?;
        if state.find_tab(&Tab::Viewport).is_none() {
            return Err(LayoutError::NoViewport);
        }
        Ok(Self(state))
    }

    pub fn to_text(&self) -> Result<String, ron::Error> {
        ron::to_string(&self.0)
    }

    pub fn is_open(&self, tab: Tab) -> bool {
        self.0.find_tab(&tab).is_some()
    }

    /// Whether a tab is open, and not behind another.
    pub fn is_in_front(&self, tab: Tab) -> bool {
        self.0.iter_leaves().any(|(_, leaf)| leaf.tabs().get(leaf.active.0) == Some(&tab))
    }

    /// Closes a tab that is in front, and brings any other to the front.
    pub fn toggle(&mut self, tab: Tab) {
        if self.is_in_front(tab) { self.close(tab) } else { self.reveal(tab) }
    }

    pub fn close(&mut self, tab: Tab) {
        if let Some(path) = self.0.find_tab(&tab) {
            self.0.remove_tab(path);
        }
    }

    /// Brings a tab to the front, opening it beside the viewport if it is closed.
    pub fn reveal(&mut self, tab: Tab) {
        if let Some(path) = self.0.find_tab(&tab) {
            if let Err(error) = self.0.set_active_tab(path) {
                log::error!("cannot show the {} panel: {error:?}", tab.title());
            }
        } else if tab == Tab::Source
            && let Some(problems) = self.0.find_tab(&Tab::Problems)
        {
            self.0.split(problems.node_path(), Split::Right, 0.56, Node::leaf(tab));
        } else if let Some(partner) = tab.partners().iter().find_map(|partner| self.0.find_tab(partner)) {
            self.0.set_focused_node_and_surface(partner.node_path());
            self.0.push_to_focused_leaf(tab);
        } else if let Some(viewport) = self.0.find_tab(&Tab::Viewport) {
            let (side, share) = tab.split_of_viewport();
            self.0.split(viewport.node_path(), side, share, Node::leaf(tab));
        }
    }

    /// Takes a tab from wherever it is to the viewport's right.
    pub fn dock_beside_viewport(&mut self, tab: Tab) {
        self.close(tab);
        if let Some(viewport) = self.0.find_tab(&Tab::Viewport) {
            self.0.split(viewport.node_path(), Split::Right, 0.5, Node::leaf(tab));
        }
        self.reveal(Tab::Viewport);
    }

    /// Draws the tab bars, and calls `draw` for each tab that is in front.
    pub fn show(&mut self, ui: &mut egui::Ui, draw: impl FnMut(&mut egui::Ui, Tab)) {
        ui.painter().rect_filled(ui.max_rect(), 0.0, ui.visuals().extreme_bg_color);
        let mut style = egui_dock::Style::from_egui(ui.style());
        style.tab.tab_body.stroke = egui::Stroke::NONE;
        style.main_surface_border_stroke = egui::Stroke::NONE;
        style.separator.width = 2.0;
        style.separator.extra = 100.0;
        style.overlay.overlay_type = egui_dock::OverlayType::HighlightedAreas;
        style.separator.color_idle = ui.visuals().extreme_bg_color;
        let in_front = Tab::PANELS.into_iter().filter(|tab| self.is_in_front(*tab)).collect();
        let area = DockArea::new(&mut self.0)
            .style(style)
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false);
        area.show_inside(ui, &mut Viewer { draw, in_front });
    }
}

struct Viewer<F> {
    draw: F,
    /// Only these have a button that closes them, which leaves room for more tabs.
    in_front: Vec<Tab>,
}

impl<F: FnMut(&mut egui::Ui, Tab)> TabViewer for Viewer<F> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> egui::Id {
        egui::Id::unique(*tab)
    }

    fn title(&mut self, tab: &mut Tab) -> egui::WidgetText {
        tab.title().into()
    }

    fn ui(&mut self, ui: &mut egui::Ui, tab: &mut Tab) {
        (self.draw)(ui, *tab);
    }

    fn is_closeable(&self, tab: &Tab) -> bool {
        self.in_front.contains(tab)
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
    }

    fn tab_style_override(&self, tab: &Tab, usual: &egui_dock::TabStyle) -> Option<egui_dock::TabStyle> {
        let is_a_picture = matches!(tab, Tab::Viewport | Tab::ZoneGraph | Tab::Play);
        if !is_a_picture {
            return None;
        }
        let mut style = usual.clone();
        style.tab_body.inner_margin = egui::Margin::ZERO;
        Some(style)
    }
}
