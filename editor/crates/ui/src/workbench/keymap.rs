//! Which keys do what: the usual shortcuts, but for those that the user has changed.

use std::collections::BTreeMap;

use eframe::egui::os::OperatingSystem;
use eframe::egui::{self, Event, Key, KeyboardShortcut, ModifierNames, Modifiers};

use super::action::{Action, Press};

/// Who has the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyboard {
    /// Nothing has it, so every shortcut works.
    Free,
    /// A drag, in which Ctrl snaps, so that a key with it may still mean an axis.
    Dragging,
    /// A text field, a menu, the flying camera or the game, which leave only a few shortcuts working.
    Taken,
    /// A dialog, which leaves none.
    Blocked,
}

/// An entry of the settings that names no action, or no key.
#[derive(Debug, thiserror::Error)]
#[error("In the settings, the keys {keys:?} for `{action}` are not understood")]
pub struct UnknownBinding {
    action: String,
    keys: Vec<String>,
}

/// A key going down, or repeating, with the modifiers that were held.
pub struct Keystroke {
    pub shortcut: KeyboardShortcut,
    physical_key: Option<Key>,
    is_repeat: bool,
}

/// Every action, with its shortcuts.
#[derive(Clone, PartialEq)]
pub struct Keymap {
    bindings: Vec<(Action, Vec<KeyboardShortcut>)>,
    os: OperatingSystem,
}

impl Keymap {
    /// The usual shortcuts with the user's changes, and the changes that meant nothing.
    pub fn from_settings(
        os: OperatingSystem,
        actions: &[Action],
        changed: &BTreeMap<String, Vec<String>>,
    ) -> (Self, Vec<UnknownBinding>) {
        let bindings = actions.iter().map(|&action| (action, action.usual_shortcuts(os).to_vec())).collect();
        let mut keymap = Self { bindings, os };
        let mut unknown = Vec::new();
        for (name, keys) in changed {
            let action = actions.iter().find(|action| action.name() == name);
            let shortcuts: Option<Vec<_>> = keys.iter().map(|text| parse(text)).collect();
            if let (Some(&action), Some(shortcuts)) = (action, shortcuts) {
                keymap.bind(action, &shortcuts);
            } else {
                unknown.push(UnknownBinding { action: name.clone(), keys: keys.clone() });
            }
        }
        (keymap, unknown)
    }

    /// The shortcuts that differ from the usual ones, by the name of their action.
    pub fn to_settings(&self) -> BTreeMap<String, Vec<String>> {
        let changed = self.bindings.iter().filter(|(action, shortcuts)| shortcuts != action.usual_shortcuts(self.os));
        changed.map(|(action, shortcuts)| (action.name().to_owned(), shortcuts.iter().map(write).collect())).collect()
    }

    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.bindings.iter().map(|(action, _)| *action)
    }

    pub fn shortcuts(&self, action: Action) -> &[KeyboardShortcut] {
        match self.bindings.iter().find(|(own, _)| *own == action) {
            Some((_, shortcuts)) => shortcuts,
            None => &[],
        }
    }

    /// Gives an action these shortcuts and no others. Gives back the actions that had to part with one.
    pub fn bind(&mut self, action: Action, shortcuts: &[KeyboardShortcut]) -> Vec<Action> {
        let mut losers = Vec::new();
        for (other, own) in &mut self.bindings {
            if *other == action {
                *own = shortcuts.to_vec();
            } else if own.iter().any(|shortcut| shortcuts.contains(shortcut)) {
                own.retain(|shortcut| !shortcuts.contains(shortcut));
                losers.push(*other);
            }
        }
        losers
    }

    /// Gives every action its usual shortcuts again.
    pub fn reset(&mut self) {
        for (action, shortcuts) in &mut self.bindings {
            *shortcuts = action.usual_shortcuts(self.os).to_vec();
        }
    }

    /// The actions whose shortcuts were pressed during this frame.
    pub fn pressed(&self, ctx: &egui::Context, keyboard: Keyboard) -> Vec<Press> {
        ctx.input(|input| input.events.iter().filter_map(|event| self.press_of(event, keyboard)).collect())
    }

    /// The keystroke that an event is, if any. The system turns the clipboard's keys into events of their own.
    pub fn keystroke(event: &Event) -> Option<Keystroke> {
        let clipboard = |key| {
            let shortcut = KeyboardShortcut::new(Modifiers::COMMAND, key);
            Some(Keystroke { shortcut, physical_key: None, is_repeat: false })
        };
        match *event {
            Event::Key { key, physical_key, pressed: true, repeat, modifiers } if !is_modifier(key) => {
                // A Mac's Control is in no shortcut: it is held to look around, while the letters fly.
                if modifiers.ctrl && !modifiers.command {
                    return None;
                }
                let modifiers = Modifiers { ctrl: false, mac_cmd: false, ..modifiers };
                Some(Keystroke { shortcut: KeyboardShortcut::new(modifiers, key), physical_key, is_repeat: repeat })
            }
            Event::Cut => clipboard(Key::X),
            Event::Copy => clipboard(Key::C),
            Event::Paste(_) => clipboard(Key::V),
            _ => None,
        }
    }

    fn press_of(&self, event: &Event, keyboard: Keyboard) -> Option<Press> {
        let keystroke = Self::keystroke(event)?;
        let action = self.action_of_keystroke(&keystroke, keyboard)?;
        let is_allowed = match keyboard {
            Keyboard::Free | Keyboard::Dragging => true,
            Keyboard::Taken => action.is_global && !could_be_typed(keystroke.shortcut),
            Keyboard::Blocked => false,
        };
        if !is_allowed || (keystroke.is_repeat && !action.repeats) {
            return None;
        }
        Some(Press { action, is_repeat: keystroke.is_repeat, modifiers: keystroke.shortcut.modifiers })
    }

    fn action_of_keystroke(&self, keystroke: &Keystroke, keyboard: Keyboard) -> Option<Action> {
        let shortcut = keystroke.shortcut;
        if keyboard == Keyboard::Dragging
            && let Some(action) = self.action_of(KeyboardShortcut { modifiers: Modifiers::NONE, ..shortcut })
            && action.is_for_drags
        {
            return Some(action);
        }
        if let Some(action) = self.action_of(shortcut) {
            return Some(action);
        }
        if is_letter(shortcut.logical_key) {
            return None;
        }
        // Digits and punctuation move about between layouts, so their physical keys count too.
        self.action_of(KeyboardShortcut { logical_key: keystroke.physical_key?, ..shortcut })
    }

    fn action_of(&self, pressed: KeyboardShortcut) -> Option<Action> {
        if let Some(action) = self.owner_of(pressed) {
            return Some(action);
        }
        // Shift and Alt change the size of a nudge.
        let modifiers = Modifiers { command: pressed.modifiers.command, ..Modifiers::NONE };
        self.owner_of(KeyboardShortcut { modifiers, ..pressed }).filter(|action| action.takes_shift_and_alt)
    }

    fn owner_of(&self, shortcut: KeyboardShortcut) -> Option<Action> {
        self.bindings.iter().find(|(_, own)| own.contains(&shortcut)).map(|(action, _)| *action)
    }
}

/// A shortcut as this system writes it, with a punctuation key as its sign.
pub fn shortcut_text(ctx: &egui::Context, shortcut: &KeyboardShortcut) -> String {
    // The hints name the keys in words, and so can the search for a key.
    let text = shortcut.format(&ModifierNames::NAMES, ctx.os().is_mac());
    let key = shortcut.logical_key;
    let sign = if key == Key::Minus { "-" } else { key.symbol_or_name() };
    match text.strip_suffix(key.name()) {
        Some(modifiers) if sign.is_ascii() => format!("{modifiers}{sign}"),
        _ => text,
    }
}

fn could_be_typed(shortcut: KeyboardShortcut) -> bool {
    let is_function_key = matches!(shortcut.logical_key.name().as_bytes(), [b'F', b'0'..=b'9', ..]);
    !shortcut.modifiers.command && !shortcut.modifiers.alt && !is_function_key
}

fn is_letter(key: Key) -> bool {
    matches!(key.name().as_bytes(), [b'A'..=b'Z'])
}

fn is_modifier(key: Key) -> bool {
    ["Shift", "Control", "Alt", "Super"].iter().any(|name| key.name().starts_with(name))
}

/// A shortcut as the settings store it, which is the same on every system.
fn write(shortcut: &KeyboardShortcut) -> String {
    let Modifiers { command, shift, alt, .. } = shortcut.modifiers;
    let mut text = String::new();
    for (is_held, name) in [(command, "Ctrl+"), (shift, "Shift+"), (alt, "Alt+")] {
        if is_held {
            text += name;
        }
    }
    text + shortcut.logical_key.name()
}

fn parse(text: &str) -> Option<KeyboardShortcut> {
    let mut words = text.rsplit('+').map(str::trim);
    let key = Key::from_name(words.next()?)?;
    let mut modifiers = Modifiers::NONE;
    for word in words {
        modifiers |= match word.to_lowercase().as_str() {
            "ctrl" | "cmd" => Modifiers::COMMAND,
            "shift" => Modifiers::SHIFT,
            "alt" => Modifiers::ALT,
            _ => return None,
        };
    }
    Some(KeyboardShortcut::new(modifiers, key))
}
