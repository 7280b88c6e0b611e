//! Something that can be asked for by name: from a menu, a button, a shortcut or the command palette.

use editor_session::tools::Gesture;
use eframe::egui::os::OperatingSystem;
use eframe::egui::{KeyboardShortcut, Modifiers};

use super::Workbench;

/// Shortcuts, as actions spell them.
pub mod keys {
    use eframe::egui::{Key, KeyboardShortcut, Modifiers};

    pub const fn plain(key: Key) -> KeyboardShortcut {
        KeyboardShortcut::new(Modifiers::NONE, key)
    }

    /// With Ctrl, or on macOS with Cmd.
    pub const fn ctrl(key: Key) -> KeyboardShortcut {
        KeyboardShortcut::new(Modifiers::COMMAND, key)
    }

    pub const fn ctrl_shift(key: Key) -> KeyboardShortcut {
        KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
    }

    pub const fn shift(key: Key) -> KeyboardShortcut {
        KeyboardShortcut::new(Modifiers::SHIFT, key)
    }

    pub const fn alt(key: Key) -> KeyboardShortcut {
        KeyboardShortcut::new(Modifiers::ALT, key)
    }
}

/// The heading that an action is listed under, in the order of the lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    File,
    Versions,
    Edit,
    Select,
    Arrange,
    Groups,
    Tools,
    Land,
    Zone,
    Types,
    View,
    Play,
    Window,
    Panels,
    Help,
}

impl Group {
    pub fn title(self) -> String {
        format!("{self:?}")
    }
}

/// One use of an action.
#[derive(Clone, Copy)]
pub struct Press {
    pub action: Action,
    /// The key is being held.
    pub is_repeat: bool,
    pub modifiers: Modifiers,
}

#[derive(Clone, Copy)]
pub(super) enum Handler {
    Plain(fn(&mut Workbench)),
    /// It needs to know of Shift and Alt, or whether its key is being held.
    WithPress(fn(&mut Workbench, Press)),
}

/// What an action does to a gesture that is in progress.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum GestureRule {
    /// The gesture becomes a step as far as it has got, and then the action runs.
    Finish,
    /// The gesture is dropped in place of running the action: there is nothing settled yet to undo or delete.
    Cancel,
    /// The action runs, and the gesture goes on.
    Keep,
}

/// An action is a constant, built with `Action::new` and the methods that follow it.
#[derive(Clone, Copy)]
pub struct Action {
    name: &'static str,
    label: &'static str,
    search_words: &'static str,
    group: Group,
    shortcuts: &'static [KeyboardShortcut],
    mac_shortcuts: Option<&'static [KeyboardShortcut]>,
    pub(super) handler: Handler,
    pub(super) is_enabled: fn(&Workbench) -> bool,
    pub(super) is_on: Option<fn(&Workbench) -> bool>,
    pub(super) subject: fn(&Workbench) -> Option<&str>,
    keeps_gesture: fn(Gesture) -> bool,
    pub(super) repeats: bool,
    pub(super) is_global: bool,
    pub(super) takes_shift_and_alt: bool,
    pub(super) is_for_drags: bool,
    pub(super) removes_last_point: bool,
}

impl PartialEq for Action {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Action {
    /// Users' settings hold the name, so it must never change. The label is what they see.
    pub(crate) const fn new(group: Group, name: &'static str, label: &'static str, run: fn(&mut Workbench)) -> Self {
        Self::with_handler(group, name, label, Handler::Plain(run))
    }

    /// An action that is told how its key was pressed.
    pub(crate) const fn with_press(
        group: Group,
        name: &'static str,
        label: &'static str,
        run: fn(&mut Workbench, Press),
    ) -> Self {
        Self::with_handler(group, name, label, Handler::WithPress(run))
    }

    const fn with_handler(group: Group, name: &'static str, label: &'static str, handler: Handler) -> Self {
        Self {
            name,
            label,
            search_words: "",
            group,
            shortcuts: &[],
            mac_shortcuts: None,
            handler,
            is_enabled: |_| true,
            is_on: None,
            subject: |_| None,
            keeps_gesture: |_| false,
            repeats: false,
            is_global: false,
            takes_shift_and_alt: false,
            is_for_drags: false,
            removes_last_point: false,
        }
    }

    /// Gives it its usual shortcuts. The first is the one that menus show.
    pub(crate) const fn keys(self, shortcuts: &'static [KeyboardShortcut]) -> Self {
        Self { shortcuts, ..self }
    }

    /// Has the command search also find it by these words, which other editors use for it.
    pub(crate) const fn found_by(self, search_words: &'static str) -> Self {
        Self { search_words, ..self }
    }

    /// Gives it other shortcuts on macOS, where the system takes the usual ones or a laptop lacks them.
    pub(crate) const fn mac_keys(self, shortcuts: &'static [KeyboardShortcut]) -> Self {
        Self { mac_shortcuts: Some(shortcuts), ..self }
    }

    pub(crate) const fn enabled_when(self, is_enabled: fn(&Workbench) -> bool) -> Self {
        Self { is_enabled, ..self }
    }

    /// Makes it a switch, which menus tick and buttons highlight.
    pub(crate) const fn on_when(self, is_on: fn(&Workbench) -> bool) -> Self {
        Self { is_on: Some(is_on), ..self }
    }

    /// Has its label followed by what it would act on.
    pub(crate) const fn with_subject(self, subject: fn(&Workbench) -> Option<&str>) -> Self {
        Self { subject, ..self }
    }

    /// Lets these gestures go on while it runs.
    pub(crate) const fn keeps_gesture_when(self, keeps_gesture: fn(Gesture) -> bool) -> Self {
        Self { keeps_gesture, ..self }
    }

    /// Holding its key does it again and again.
    pub(crate) const fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }

    /// Its shortcut works while a text field, the flying camera or the game has the keyboard.
    pub(crate) const fn global(self) -> Self {
        Self { is_global: true, ..self }
    }

    /// Its shortcut also works with Shift or Alt added, which the action reads from its [`Press`].
    pub(crate) const fn with_shift_and_alt(self) -> Self {
        Self { takes_shift_and_alt: true, ..self }
    }

    /// It steers a drag. Its key works then with any modifier, since Ctrl is held to snap.
    pub(crate) const fn for_drags(self) -> Self {
        Self { is_for_drags: true, keeps_gesture: |_| true, ..self }
    }

    /// While points are being clicked one by one, it takes back the last of them instead.
    pub(crate) const fn removing_last_point(self) -> Self {
        Self { removes_last_point: true, ..self }
    }

    /// Its name in the settings.
    pub fn name(self) -> &'static str {
        self.name
    }

    pub fn label(self) -> &'static str {
        self.label
    }

    pub(crate) fn search_words(self) -> &'static str {
        self.search_words
    }

    pub fn group(self) -> Group {
        self.group
    }

    pub fn usual_shortcuts(self, os: OperatingSystem) -> &'static [KeyboardShortcut] {
        match self.mac_shortcuts {
            Some(shortcuts) if os.is_mac() => shortcuts,
            _ => self.shortcuts,
        }
    }

    pub(super) fn gesture_rule(self, gesture: Gesture) -> GestureRule {
        let only_looks_around = self.group == Group::View && gesture == Gesture::Drawing;
        if only_looks_around || (self.keeps_gesture)(gesture) {
            GestureRule::Keep
        } else if matches!(self.group, Group::Edit | Group::Select | Group::Arrange | Group::Groups | Group::Zone) {
            GestureRule::Cancel
        } else {
            GestureRule::Finish
        }
    }
}
