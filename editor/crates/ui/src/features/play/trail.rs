//! The path that a player who is alone has walked, which stays drawn in the viewport.

use std::rc::Rc;

use editor_session::review::{Sample, Trail};
use eframe::egui::Color32;
use engine_runtime::{Participant, Play};

use crate::features::review::paint_trail;
use crate::overlay_painter::OverlayPainter;
use crate::workbench::Overlay;

const COLOUR: Color32 = Color32::from_rgb(255, 90, 200);

/// How one of a game's players is now. `is_away` says that nobody is at their controls.
pub fn sample_of(play: &Play, player: &Participant, is_away: bool) -> Sample {
    Sample {
        time: play.world().time(),
        feet: player.feet,
        yaw: player.yaw,
        is_falling: !player.is_standing && !player.is_flying,
        is_flying: player.is_flying,
        is_away,
        arrivals: player.arrivals,
        deaths: player.deaths,
        last_death_at: player.last_death_at,
    }
}

impl Overlay for Rc<Trail> {
    fn paint(&self, painter: &OverlayPainter) {
        paint_trail(painter, self, COLOUR, &mut Vec::new());
    }
}
