//! Carrying out requests in order, around typed text, gestures and jobs.

use editor_session::tools::{Tool, ToolContext};

use super::Workbench;
use super::action::{GestureRule, Handler, Press};
use super::request::Request;

impl Workbench {
    /// Carries out a request, or has it wait if a job is running or is started on the way.
    pub fn apply(&mut self, request: impl Into<Request>) {
        let request = request.into();
        let mut has_text_changed = false;
        if !matches!(request, Request::Immediate(_)) {
            // What is being typed belongs to the objects selected now, and to the save that may come next.
            has_text_changed = self.commit_typing();
        }
        if matches!(request, Request::AfterGesture(_)) && !self.session.is_job_running() {
            self.finish_gesture();
        }
        if self.session.is_job_running() {
            return self.waiting.push(request);
        }
        match request {
            Request::Intent(intent) => self.carry_out(intent),
            Request::Action(press) => self.press(press),
            Request::AtText { is_edit, .. } if has_text_changed => {
                if is_edit {
                    self.notices.warn("Your typing was applied instead: ask for that fix again");
                }
            }
            Request::AtText { run, .. } | Request::Run(run) | Request::AfterGesture(run) | Request::Immediate(run) => {
                run(self)
            }
        }
        self.follow_session();
    }

    /// Carries out the requests that were waiting for a job, once it has ended. False if there were none.
    pub fn apply_waiting(&mut self) -> bool {
        let waiting = std::mem::take(&mut self.waiting);
        let were_any = !waiting.is_empty();
        for request in waiting {
            self.apply(request);
        }
        were_any
    }

    pub fn has_waiting_requests(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// True if that changed the map's text in a way that requests could not foresee.
    fn commit_typing(&mut self) -> bool {
        let mut has_text_changed = false;
        for commit in &self.registry.clone().typing_hooks {
            if !self.session.is_job_running() {
                has_text_changed |= commit(self);
            }
        }
        has_text_changed
    }

    fn press(&mut self, press: Press) {
        let action = press.action;
        if action.removes_last_point && self.toolbox.is_drawing() {
            return self.toolbox.remove_last_point();
        }
        match action.gesture_rule(self.toolbox.gesture()) {
            GestureRule::Keep => {}
            GestureRule::Cancel => {
                if self.cancel_gesture() {
                    return;
                }
            }
            GestureRule::Finish => {
                self.finish_gesture();
                if self.session.is_job_running() {
                    return self.waiting.push(Request::Action(press));
                }
                self.cancel_gesture();
            }
        }
        if (action.is_enabled)(self) {
            match action.handler {
                Handler::Plain(run) => run(self),
                Handler::WithPress(run) => run(self, press),
            }
        }
    }

    /// Makes a step of the drag, stroke or drawing in progress, as far as it has got. That may start a job.
    pub fn finish_gesture(&mut self) {
        let document = self.session.document();
        let projection = self.camera.projection();
        let context = ToolContext { document, projection, time: self.camera.time, options: &self.settings.tools };
        let mut requests: Vec<_> = self.toolbox.finish_gesture(&context).into_iter().map(Request::Intent).collect();
        requests.extend(self.features.iter_mut().filter_map(|feature| feature.finish_drag(document)));
        for request in requests {
            self.apply(request);
        }
    }

    /// Drops the gesture in progress, in the viewport or in a panel, and its preview. True if there was one.
    pub fn cancel_gesture(&mut self) -> bool {
        let mut was_any = self.toolbox.is_mid_gesture();
        for feature in &mut self.features {
            was_any |= feature.cancel_drag();
        }
        self.toolbox.cancel_gesture();
        self.session.cancel_preview();
        was_any
    }

    /// Drops a drawing in progress. It lasts between clicks, so anything can come in its way.
    pub fn cancel_drawing(&mut self) {
        if self.toolbox.is_drawing() {
            self.cancel_gesture();
        }
    }

    /// Switches to a tool, and lets `set_up` choose its mode.
    pub fn use_tool<T: Tool + Default>(&mut self, set_up: impl FnOnce(&mut T)) {
        self.cancel_drawing();
        self.toolbox.activate(set_up);
    }
}
