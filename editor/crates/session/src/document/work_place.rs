//! Where new objects go: the open group, the current layer and the work height.

use editor_edit::commands::Command;
use editor_edit::commands::groups::Destination;
use editor_edit::commands::layers::layers_of;
use engine_map::Name;

use super::Document;

/// A floor tile may have its origin this far below its storey, and is still cut away with it.
const CUT_MARGIN: f64 = 0.25;
/// The ground is dug this far below the work height, so that it does not flicker through a floor there.
const DIG_MARGIN: f64 = 0.03;

/// A level plane that pieces are placed on, in place of whatever is below it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorkHeight {
    /// Its Y in the world.
    pub height: f64,
    /// With a cut-away, the height of a storey. Whatever stands that far above the plane, or further, is hidden, and
    /// the ground is dug down to the plane.
    pub cut_away: Option<f64>,
}

impl WorkHeight {
    /// The least height of an origin that belongs to a higher storey.
    pub fn ceiling(self, storey_height: f64) -> f64 {
        self.height + storey_height - CUT_MARGIN
    }
}

impl Document {
    /// The layer that new objects go to, as long as it exists.
    pub fn current_layer(&self) -> Option<Name> {
        let current = self.current_layer.as_ref()?;
        layers_of(&self.level).into_iter().map(|layer| layer.name).find(|name| name == current)
    }

    pub fn set_current_layer(&mut self, layer: Option<Name>) {
        self.current_layer = layer;
        self.view_version += 1;
        self.version += 1;
    }

    pub fn work_height(&self) -> Option<WorkHeight> {
        self.work_height
    }

    pub fn set_work_height(&mut self, work_height: Option<WorkHeight>) {
        self.work_height = work_height;
        let mut mask = self.scene.mask().clone();
        mask.cut_above = work_height.and_then(|work| Some(work.ceiling(work.cut_away?)));
        mask.ground_level = work_height.filter(|work| work.cut_away.is_some()).map(|work| work.height - DIG_MARGIN);
        self.scene.set_mask(mask);
        self.derive_selection();
    }

    /// A command whose new objects go into the open group, or else to the current layer.
    pub(super) fn directed(&self, command: &Command) -> Command {
        command
            .clone()
            .within(Destination { group: self.open_group().map(|open| open.id()), layer: self.current_layer() })
    }
}
