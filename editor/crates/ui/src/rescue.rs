//! Carrying the open map, with its history, from a window whose graphics device has failed into a new one.

use std::time::Duration;

use editor_edit::typed_text::TypedText;
use editor_session::document::Document;
use editor_session::keeping::Recorder;
use editor_session::tools::CameraPose;
use eframe::egui;
use eframe::egui_wgpu::RenderState;
use engine_host::device_failure;

use super::dock::Tab;
use super::files::Dialog;
use super::{Editor, Launch, Request};

/// All that is worth keeping of an editor. None of it belongs to a device.
pub struct Rescued {
    cause: String,
    /// `None` if the first map was still being opened.
    document: Option<Document>,
    typed: Option<TypedText>,
    camera: CameraPose,
    /// It holds the recovery copy, which dropping it leaves for the next start to offer.
    recorder: Option<Recorder>,
}

impl Editor {
    /// Makes steps of whatever is being typed or dragged, and hands all unsaved work to the recovery copy.
    pub(super) fn wrap_up(&mut self) {
        let ctx = self.ctx.clone();
        if self.may_close || self.is_blank {
            return;
        }
        self.await_job(Duration::MAX);
        self.apply(&ctx, Request::ApplySource);
        self.await_job(Duration::MAX);
        self.finish_gesture(&ctx);
        self.await_job(Duration::MAX);
        self.abandon_drag();
        self.await_save(&ctx);
        self.keep_work_safe();
    }

    /// `None` unless the device has failed under a designer who meant to go on.
    pub fn rescue(mut self) -> Option<Rescued> {
        let cause = device_failure(&self.ctx)?;
        self.wrap_up();
        (!self.may_close).then(|| Rescued {
            cause,
            typed: self.panels.source.typed(),
            camera: self.viewport.pose(),
            recorder: self.safekeeping.recorder.take(),
            document: (!self.is_blank).then_some(self.document),
        })
    }

    /// [`Editor::new`], but going on where an earlier window left off.
    pub fn resume(ctx: &egui::Context, state: &RenderState, launch: Launch, rescued: Rescued) -> Result<Self, String> {
        let Rescued { cause, document, typed, camera, recorder } = rescued;
        let Some(document) = document else { return Self::new(ctx, state, launch) };
        let mut editor = Self::showing(document, ctx, state, &launch);
        editor.safekeeping.recorder = recorder;
        editor.greet_document();
        editor.viewport.start_at(camera);
        if let Some(text) = typed {
            editor.panels.source.restore(text);
            editor.layout.reveal(Tab::Source);
        }
        let message = format!("It had to close, because {cause}.\n\nYour work and its history are as you left them.");
        editor.dialog = Some(Dialog::Message { title: "The window was opened again", message });
        Ok(editor)
    }
}
