//! The actions on the ground.

use editor_edit::commands::scatter::Spread;
use editor_edit::commands::{Command, LandEdit};
use editor_session::tools::{Intent, LandTool, Tool};
use engine_map::ZoneId;

use crate::Editor;
use crate::actions::Action;
use crate::dock::Tab;
use crate::notices::Tone;
use crate::popups::{LandForm, Popup};

const BRUSH_STEP: f64 = 1.2;

impl Editor {
    pub(super) fn suits_land(&self, action: Action) -> bool {
        use Action::*;
        let zone = self.document.current_zone().filter(|zone| zone.terrain().is_some());
        let is_modelled = zone
            .and_then(|zone| self.document.level().map.declaration(zone.id(), &zone.terrain()?.type_name))
            .is_some();
        match action {
            SmallerBrush | LargerBrush => self.brush_tool().is_some() && !self.toolbox.is_dragging(),
            FinishPath => self.toolbox.is_drawing_path(),
            BakeLimTex | MakeSculptable => is_modelled,
            ImportHeightmap | ChangeHeightRange => zone.is_some() && !is_modelled,
            BlockSlopes | BlockSlopesOfLocation | FillZone | ExportHeightmap => zone.is_some(),
            _ => true,
        }
    }

    fn brush_tool(&self) -> Option<LandTool> {
        let &Tool::Land(tool) = self.toolbox.tool() else { return None };
        self.settings.tools.land.brush(tool).map(|_| tool)
    }

    /// A path is drawn between clicks, so anything can come in its way.
    pub(super) fn abandon_path(&mut self) {
        if self.toolbox.is_drawing_path() {
            self.abandon_drag();
        }
    }

    pub(super) fn act_on_land(&mut self, action: Action) {
        use Action::*;
        if let Some(tool) = action.tool() {
            self.toolbox.set_tool(tool);
            return self.layout.reveal(Tab::Land);
        }
        match (action, self.document.current_zone().map(|zone| zone.id())) {
            (SmallerBrush | LargerBrush, _) => {
                let factor = if action == LargerBrush { BRUSH_STEP } else { BRUSH_STEP.recip() };
                self.brush_tool().into_iter().for_each(|tool| self.settings.tools.land.resize_brush(tool, factor));
            }
            (FinishPath, _) => self.toolbox.finish_path(),
            (ToggleLimits, _) => self.settings.limits_overlay ^= true,
            (ToggleReach, _) => self.settings.reach_overlay ^= true,
            (AddGrid, _) => self.popup = Some(Popup::Land(LandForm::another_grid(self.document.level()))),
            (ImportHeightmap | ExportHeightmap, Some(zone)) => {
                self.popup =
                    Some(Popup::Land(LandForm::heightmap(self.document.level(), zone, action == ImportHeightmap)));
            }
            (ChangeHeightRange, Some(zone)) => {
                self.popup = Some(Popup::Land(LandForm::height_range(&self.document, zone)))
            }
            (_, Some(zone)) => match self.land_command(action, zone) {
                Ok(command) => self.intend(Intent::Edit(command)),
                Err(lack) => self.notices.add(Tone::Error, lack),
            },
            (_, None) => {}
        }
    }

    fn land_command(&self, action: Action, zone: ZoneId) -> Result<Command, &'static str> {
        let (level, options) = (self.document.level(), &self.settings.tools.land);
        let block = |zones| LandEdit::BlockSlopes { zones, degrees: options.steepest, frees_the_rest: false };
        Ok(Command::Land(match action {
            Action::FillZone => return options.scatter(level, Spread::Fill(vec![zone], options.habitat_in(level))),
            Action::BakeLimTex => LandEdit::Bake(zone),
            Action::MakeSculptable => LandEdit::Convert(zone),
            Action::BlockSlopes => block(vec![zone]),
            _ => block(editor_edit::commands::zones_of_location(&level.map, zone)),
        }))
    }
}
