//! Carrying the session from a window whose graphics device has failed into a new one.

use std::time::Duration;

use anyhow::Result;
use editor_edit::typed_text::TypedText;
use editor_session::Session;
use eframe::egui;
use eframe::egui_wgpu::RenderState;
use engine_host::device_failure;

use super::{Editor, waking};
use crate::features::play::HostedGame;
use crate::features::{files, source};
use crate::launch::Launch;
use crate::workbench::{Phase, Request, Workbench};

/// All that is worth keeping of an editor. None of it belongs to a device. Dropping it leaves the autosave for the next
/// start to offer.
pub struct Rescued {
    cause: String,
    /// `None` if the first map was still being opened.
    session: Option<Session>,
    typed: Option<TypedText>,
    hosted: Option<HostedGame>,
}

/// Makes steps of whatever is being typed or dragged, and hands all unsaved work to the autosave.
pub fn wrap_up(workbench: &mut Workbench) {
    if workbench.phase != Phase::Running {
        return;
    }
    workbench.finish_job();
    workbench.apply(Request::commit_typing());
    workbench.finish_job();
    workbench.finish_gesture();
    workbench.finish_job();
    workbench.cancel_gesture();
    while workbench.session.running_save().is_some() {
        workbench.session.wait_for_save(Duration::MAX);
        workbench.follow_session();
    }
    files::autosave(workbench);
}

impl Editor {
    /// `None` unless the device has failed under a user who meant to go on.
    pub fn rescue(self) -> Option<Rescued> {
        let mut workbench = self.workbench;
        let cause = device_failure(&workbench.ctx)?;
        wrap_up(&mut workbench);
        let typed = source::typed_text(&workbench);
        let hosted = HostedGame::take_from(&mut workbench);
        let session = match workbench.phase {
            Phase::Starting => None,
            Phase::Running => Some(workbench.session),
            Phase::Quitting => return None,
        };
        Some(Rescued { cause, session, typed, hosted })
    }

    /// Does as [`Editor::new`], but goes on where an earlier window left off.
    pub fn resume(ctx: &egui::Context, state: &RenderState, launch: Launch, rescued: Rescued) -> Result<Self> {
        let Rescued { cause, session, typed, hosted } = rescued;
        let Some(mut session) = session else { return Self::new(ctx, state, launch) };
        session.hand_over(waking(ctx));
        let mut editor = Self::assemble(ctx, state, &launch, |_| session);
        if let Some(text) = typed {
            source::restore(&mut editor.workbench, text);
        }
        if let Some(hosted) = hosted {
            hosted.resume(&mut editor.workbench);
        }
        let message = format!("It had to close, because {cause}.\n\nYour work and its history are as you left them.");
        editor.workbench.alert("The window was opened again", message);
        Ok(editor)
    }
}
