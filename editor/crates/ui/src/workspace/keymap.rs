//! Which keys do what: the usual shortcuts, but for those that the user has changed.

use std::collections::BTreeMap;

use eframe::egui::{self, Event, Key, KeyboardShortcut, Modifiers};

use super::action::{Action, Press};

/// Who has the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyboard {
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

/// Every action, with its shortcuts.
#[derive(Clone, PartialEq)]
pub struct Keymap(Vec<(Action, Vec<KeyboardShortcut>)>);

impl Keymap {
    /// The usual shortcuts with the user's changes, and the changes that meant nothing.
    pub fn from_settings(actions: &[Action], changed: &BTreeMap<String, Vec<String>>) -> (Self, Vec<UnknownBinding>) {
        let mut keymap = Self(actions.iter().map(|&action| (action, action.usual_shortcuts().to_vec())).collect());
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

    pub fn to_settings(&self) -> BTreeMap<String, Vec<String>> {
        let changed = self.0.iter().filter(|(action, shortcuts)| shortcuts != action.usual_shortcuts());
        changed.map(|(action, shortcuts)| (action.name().to_owned(), shortcuts.iter().map(write).collect())).collect()
    }

    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.0.iter().map(|(action, _)| *action)
    }

    pub fn shortcuts(&self, action: Action) -> &[KeyboardShortcut] {
        self.0.iter().find(|(own, _)| *own == action).map_or(&[], |(_, shortcuts)| shortcuts)
    }

    /// Gives an action these shortcuts and no others. Gives back the actions that had to part with one.
    pub fn bind(&mut self, action: Action, shortcuts: &[KeyboardShortcut]) -> Vec<Action> {
        let mut losers = Vec::new();
        for (other, own) in &mut self.0 {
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
        for (action, shortcuts) in &mut self.0 {
            *shortcuts = action.usual_shortcuts().to_vec();
        }
    }

    /// The actions whose shortcuts were pressed during this frame.
    pub fn pressed(&self, ctx: &egui::Context, keyboard: Keyboard) -> Vec<Press> {
        let of_event = |event: &Event| {
            let (shortcut, physical_key, is_repeat) = Self::stroke(event)?;
            // Digits and punctuation move about between layouts, so their places count too.
            let by_place = physical_key.filter(|_| !is_letter(shortcut.logical_key));
            let axis = self
                .action_of(KeyboardShortcut { modifiers: Modifiers::NONE, ..shortcut })
                .filter(|action| action.is_for_drags);
            let action = (axis.filter(|_| keyboard == Keyboard::Dragging))
                .or_else(|| self.action_of(shortcut))
                .or_else(|| self.action_of(KeyboardShortcut { logical_key: by_place?, ..shortcut }))?;
            let is_live = match keyboard {
                Keyboard::Free | Keyboard::Dragging => true,
                Keyboard::Taken => action.is_global && !could_be_typed(shortcut),
                Keyboard::Blocked => false,
            };
            (is_live && (!is_repeat || action.repeats)).then_some(Press {
                action,
                is_repeat,
                modifiers: shortcut.modifiers,
            })
        };
        ctx.input(|input| input.events.iter().filter_map(of_event).collect())
    }

    /// The shortcut that an event is, its key's place, and whether it repeats.
    pub fn stroke(event: &Event) -> Option<(KeyboardShortcut, Option<Key>, bool)> {
        let clipboard = |key| Some((KeyboardShortcut::new(Modifiers::COMMAND, key), None, false));
        match *event {
            Event::Key { key, physical_key, pressed: true, repeat, modifiers } if !is_modifier(key) => {
                let command = modifiers.command || modifiers.ctrl;
                let modifiers = Modifiers { command, shift: modifiers.shift, alt: modifiers.alt, ..Modifiers::NONE };
                Some((KeyboardShortcut::new(modifiers, key), physical_key, repeat))
            }
            Event::Cut => clipboard(Key::X),
            Event::Copy => clipboard(Key::C),
            Event::Paste(_) => clipboard(Key::V),
            _ => None,
        }
    }

    fn action_of(&self, pressed: KeyboardShortcut) -> Option<Action> {
        let owner = |shortcut| self.0.iter().find(|(_, own)| own.contains(&shortcut)).map(|(action, _)| *action);
        // Shift and Alt change the size of a nudge.
        let bare = KeyboardShortcut::new(
            Modifiers { command: pressed.modifiers.command, ..Modifiers::NONE },
            pressed.logical_key,
        );
        owner(pressed).or_else(|| owner(bare).filter(|action| action.takes_shift_and_alt))
    }
}

/// As this system writes it, with a punctuation key as its sign.
pub fn shortcut_text(ctx: &egui::Context, shortcut: &KeyboardShortcut) -> String {
    let (text, key) = (ctx.format_shortcut(shortcut), shortcut.logical_key);
    let sign = if key == Key::Minus { "-" } else { key.symbol_or_name() };
    text.strip_suffix(key.name()).filter(|_| sign.is_ascii()).map_or(text.clone(), |held| format!("{held}{sign}"))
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

fn write(shortcut: &KeyboardShortcut) -> String {
    let Modifiers { command, shift, alt, .. } = shortcut.modifiers;
    let held =
        [(command, "Ctrl+"), (shift, "Shift+"), (alt, "Alt+")].into_iter().filter_map(|(is, name)| is.then_some(name));
    held.chain([shortcut.logical_key.name()]).collect()
}

fn parse(text: &str) -> Option<KeyboardShortcut> {
    let mut words = text.rsplit('+').map(str::trim);
    let key = Key::from_name(words.next()?)?;
    let held = words.try_fold(Modifiers::NONE, |held, word| match word.to_lowercase().as_str() {
        "ctrl" | "cmd" => Some(held | Modifiers::COMMAND),
        "shift" => Some(held | Modifiers::SHIFT),
        "alt" => Some(held | Modifiers::ALT),
        _ => None,
    });
    Some(KeyboardShortcut::new(held?, key))
}
