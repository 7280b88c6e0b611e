//! Carries a hosted game from a window whose graphics device has failed into the next.

use std::rc::Rc;

use editor_session::review::Trails;
use engine_net::Party;
use engine_runtime::{Play, PlayerId};

use super::super::tab::PlayTab;
use crate::features::review::Review;
use crate::workspace::Workspace;

/// All of a hosted game that does not belong to a device.
pub struct HostedGame {
    play: Play,
    party: Party,
    trails: Rc<Trails<PlayerId>>,
}

impl HostedGame {
    /// `None` unless a game is hosted.
    pub fn take_from(workspace: &mut Workspace) -> Option<Self> {
        let view = workspace.feature_mut::<PlayTab>().take_view()?;
        Some(Self { party: view.party?, play: view.play, trails: workspace.feature::<Review>().trails.clone() })
    }

    pub fn resume(self, workspace: &mut Workspace) {
        let ctx = workspace.ctx.clone();
        workspace.feature_mut::<PlayTab>().host(&ctx, self.play, self.party);
        workspace.feature_mut::<Review>().trails = self.trails;
    }
}
