//! Carries a hosted game from a window whose graphics device has failed into the next.

use std::rc::Rc;

use editor_session::review::Trails;
use engine_net::Party;
use engine_runtime::{Play, PlayerId};

use super::super::tab::PlayTab;
use crate::features::review::Review;
use crate::workbench::Workbench;

/// All of a hosted game that does not belong to a device.
pub struct HostedGame {
    play: Play,
    party: Party,
    trails: Rc<Trails<PlayerId>>,
}

impl HostedGame {
    /// `None` unless a game is hosted.
    pub fn take_from(workbench: &mut Workbench) -> Option<Self> {
        let view = workbench.feature_mut::<PlayTab>().take_view()?;
        Some(Self { party: view.party?, play: view.play, trails: workbench.feature::<Review>().trails.clone() })
    }

    pub fn resume(self, workbench: &mut Workbench) {
        let ctx = workbench.ctx.clone();
        workbench.feature_mut::<PlayTab>().host(&ctx, self.play, self.party);
        workbench.feature_mut::<Review>().trails = self.trails;
    }
}
