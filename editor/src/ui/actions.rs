//! The one table of what can be asked for by name. It feeds the menus, the shortcuts and the list of keys.

use eframe::egui::{self, Event, Key, KeyboardShortcut, Modifiers};

/// Declares the enum and its table together, so that no action can lack a row.
macro_rules! actions {
    ($($action:ident $label:literal [$($modifiers:ident $key:ident),*];)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Action { $($action),* }

        impl Action {
            pub const ALL: &[Self] = &[$(Self::$action),*];

            pub fn label(self) -> &'static str {
                match self { $(Self::$action => $label),* }
            }

            /// The first is the one that menus show.
            pub fn shortcuts(self) -> &'static [KeyboardShortcut] {
                match self { $(Self::$action => const { &[$(KeyboardShortcut::new($modifiers, Key::$key)),*] }),* }
            }
        }
    };
}

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
const SHIFT: Modifiers = Modifiers::SHIFT;

actions! {
    New "New" [CTRL N];
    Open "Open…" [CTRL O];
    OpenSample "Open the sample world" [];
    Save "Save" [CTRL S];
    SaveAs "Save As…" [CTRL_SHIFT S];
    Quit "Quit" [CTRL Q];
    Undo "Undo" [CTRL Z];
    Redo "Redo" [CTRL Y, CTRL_SHIFT Z];
    Delete "Delete" [PLAIN Delete, PLAIN Backspace];
    Cancel "Cancel or deselect" [PLAIN Escape];
    SelectTool "Select" [PLAIN Q];
    MoveTool "Move" [PLAIN W];
    RotateTool "Rotate" [PLAIN E];
    ScaleTool "Scale" [PLAIN R];
    Frame "Frame the selection or zone" [PLAIN F];
    FrameLocation "Frame the location" [SHIFT F];
    ToggleGrid "Grid" [PLAIN G];
    ToggleBorders "Zone borders" [];
    ToggleAnimations "Play animations" [];
    ToggleQuality "Shadows and anti-aliasing" [];
    ToggleOwnFileChooser "Use the built-in file chooser" [];
    ShowProblems "Show problems" [];
    ResetLayout "Reset layout" [];
    Play "Play the zone" [PLAIN F5];
    PlayFromCursor "Play from the cursor" [PLAIN F6];
    Stop "Stop" [PLAIN F8];
    Help "Keys and mouse" [PLAIN F1];
}

/// Who has the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyboard {
    Free,
    /// A text field, a menu, the flying camera or the game, which leave only a few shortcuts working.
    Taken,
    /// A dialog, which leaves none.
    Blocked,
}

impl Action {
    /// The actions whose shortcuts were pressed during this frame.
    pub fn pressed(ctx: &egui::Context, keyboard: Keyboard) -> Vec<Self> {
        let is_live = |action: &Self| match keyboard {
            Keyboard::Free => true,
            Keyboard::Taken => {
                matches!(
                    action,
                    Self::New
                        | Self::Open
                        | Self::Save
                        | Self::SaveAs
                        | Self::Quit
                        | Self::Play
                        | Self::Stop
                        | Self::Help
                )
            }
            Keyboard::Blocked => false,
        };
        let of_event = |event: &Event| {
            let &Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { return None };
            let fits = |it: &KeyboardShortcut| it.logical_key == key && modifiers.matches_exact(it.modifiers);
            let action = Self::ALL.iter().copied().find(|action| action.shortcuts().iter().any(fits));
            action.filter(|action| is_live(action) && (!repeat || matches!(action, Self::Undo | Self::Redo)))
        };
        ctx.input(|input| input.events.iter().filter_map(of_event).collect())
    }

    /// Its first shortcut as this system writes it, or nothing.
    pub fn shortcut_text(self, ctx: &egui::Context) -> String {
        self.shortcuts().first().map(|shortcut| ctx.format_shortcut(shortcut)).unwrap_or_default()
    }
}
