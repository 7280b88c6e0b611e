//! When each action applies, and whether a switch is on.

use editor_session::settings::Theme;
use editor_session::tools::{AxisView, GizmoKind, LandTool, Tool};
use engine_render::Quality;

use crate::Editor;
use crate::actions::{Action, Controls, Group, State};

impl Action {
    /// The tool that it switches to.
    pub(super) fn tool(self) -> Option<Tool> {
        match self {
            Self::SelectTool => Some(Tool::Select),
            Self::MoveTool => Some(Tool::Gizmo(GizmoKind::Move)),
            Self::RotateTool => Some(Tool::Gizmo(GizmoKind::Rotate)),
            Self::ScaleTool => Some(Tool::Gizmo(GizmoKind::Scale)),
            Self::SculptTool => Some(Tool::Land(LandTool::Sculpt)),
            Self::PaintTool => Some(Tool::Land(LandTool::Paint)),
            Self::LimitsTool => Some(Tool::Land(LandTool::Limits)),
            Self::ScatterTool => Some(Tool::Land(LandTool::Scatter)),
            Self::PathTool => Some(Tool::Land(LandTool::Path)),
            _ => None,
        }
    }

    /// The view that it switches to, of which `None` is perspective.
    pub(super) fn view(self) -> Option<Option<AxisView>> {
        match self {
            Self::ViewTop => Some(Some(AxisView::Top)),
            Self::ViewFront => Some(Some(AxisView::Front)),
            Self::ViewSide => Some(Some(AxisView::Right)),
            Self::ViewPerspective => Some(None),
            _ => None,
        }
    }
}

impl Editor {
    pub(crate) fn controls(&self) -> Controls {
        let history = self.document.history();
        let state = |&action: &Action| {
            let subject = match action {
                Action::Undo => history.undo_label(),
                Action::Redo => history.redo_label(),
                _ => None,
            };
            State {
                is_enabled: self.is_enabled(action),
                is_on: self.is_on(action),
                subject: subject.map(str::to_owned),
            }
        };
        Controls { keymap: self.keymap.clone(), states: Action::ALL.iter().map(state).collect() }
    }

    pub(super) fn is_enabled(&self, action: Action) -> bool {
        use Action::*;
        let (document, selected) = (&self.document, self.document.selection().len());
        let (mask, tool) = (document.scene().mask(), self.toolbox.tool());
        match action {
            Undo => document.history().undo_label().is_some(),
            Redo => document.history().redo_label().is_some(),
            Repeat | RepeatMany => document.can_repeat(),
            ExportSelectionGlb => selected > 0,
            CompareWithCommit => document.file().is_some(),
            CompareWithBeforeNews => self.panels.changes.before_news.is_some(),
            MarkSettled => document.is_unmerged_in_git(),
            Paste | PasteInPlace | ExportZoneGlb => document.current_zone().is_some(),
            Isolate | IsolateType => selected > 0 || mask.isolated.is_some(),
            ShowAll => !mask.is_empty(),
            UnlockAll => !document.locked().is_empty(),
            TurnLeft | TurnRight => selected > 0 || matches!(tool, Tool::Place(_)),
            ConstrainX | ConstrainY | ConstrainZ => self.toolbox.is_dragging(),
            EditType | Relink => self.type_in_hand().is_some(),
            ViewOpposite => self.viewport.axis_view().is_some(),
            Bookmark1 | Bookmark2 | Bookmark3 | Bookmark4 | Bookmark5 => {
                action as usize - (Bookmark1 as usize) < self.viewport.bookmarks.len()
            }
            Cut | Copy | Duplicate | Replace | SavePrefab | Delete | SelectType | Hide | HideType | Lock | LockType => {
                selected > 0
            }
            _ if action.group() == Group::Play => self.suits_play(action),
            _ if action.group() == Group::Land => self.suits_land(action),
            _ if action.group() == Group::Zone => self.suits_zone(action),
            _ if action.group() == Group::Arrange => selected >= action.fewest_objects(),
            _ => true,
        }
    }

    pub(super) fn is_on(&self, action: Action) -> Option<bool> {
        let settings = &self.settings;
        Some(match action {
            Action::FirstSteps => settings.first_steps,
            Action::ToggleGrid => settings.grid,
            Action::ToggleBorders => settings.zone_borders,
            Action::ToggleLimits => self.look().limits,
            Action::ToggleReach => settings.reach_overlay,
            Action::ToggleAnimations => settings.animations,
            Action::ToggleQuality => self.look().quality == Quality::High,
            Action::ToggleOwnFileChooser => settings.own_file_chooser,
            Action::ToggleSnap => settings.tools.snap,
            Action::ToggleLocalAxes => settings.tools.local_axes,
            Action::ToggleOwnOrigins => settings.tools.own_origins,
            Action::Isolate => self.document.scene().mask().isolated.as_ref().is_some_and(|it| it.types.is_empty()),
            Action::IsolateType => {
                self.document.scene().mask().isolated.as_ref().is_some_and(|it| !it.types.is_empty())
            }
            Action::DarkTheme => settings.theme == Theme::Dark,
            Action::LightTheme => settings.theme == Theme::Light,
            Action::SystemTheme => settings.theme == Theme::System,
            _ => {
                let is_tool = action.tool().map(|tool| tool == *self.toolbox.tool());
                return is_tool.or(action.view().map(|view| view == self.viewport.axis_view()));
            }
        })
    }
}
