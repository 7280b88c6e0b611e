//! Starting a game from what the session says, alone or as its host.

use std::net::SocketAddr;

use engine_net::{HostOptions, Invite, Party};
use engine_runtime::Behaviours;

use crate::game::Game;
use crate::launch::LaunchError;
use crate::play_view::PlayView;
use crate::session::Session;

/// What the launch has the window open on, unless that is the menu.
pub fn first_view(game: &mut dyn Game, session: &Session) -> Result<Option<PlayView>, LaunchError> {
    if let Some(invite) = &session.launch.join {
        invite.parse::<Invite>()?;
        Ok(None)
    } else if let Some(address) = session.launch.host {
        host(game, session, address).map(Some)
    } else if session.launch.map.is_some() {
        start(game, session).map(Some)
    } else {
        Ok(None)
    }
}

pub fn behaviours_of(game: &mut dyn Game) -> Behaviours {
    let mut behaviours = Behaviours::default();
    game.register(&mut behaviours);
    behaviours
}

pub fn start(game: &mut dyn Game, session: &Session) -> Result<PlayView, LaunchError> {
    session.launch.start(behaviours_of(game)).map(PlayView::new)
}

pub fn host(game: &mut dyn Game, session: &Session, address: SocketAddr) -> Result<PlayView, LaunchError> {
    let mut view = start(game, session)?;
    // Notes are for the editor, which has a list to put them in.
    let options =
        HostOptions { name: session.name(), has_player: true, allows_aids: game.has_aids(), takes_notes: false };
    view.party = Some(Party::host(address, &mut view.play, options)?);
    Ok(view)
}
