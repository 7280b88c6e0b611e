//! What people type, made fit to show to others. Each end does this to whatever it is sent.

use engine_transport::is_printable;

/// The most characters of a name, a line of chat and a note.
pub const LONGEST_NAME: usize = 24;
pub const LONGEST_CHAT: usize = 300;
pub const LONGEST_NOTE: usize = 2000;

const NAMELESS: &str = "Player";

/// The name that the user has logged in with.
pub fn usual_name() -> String {
    name(&std::env::var("USER").or_else(|_| std::env::var("USERNAME")).unwrap_or_default())
}

/// A name, which is never empty.
pub fn name(typed: &str) -> String {
    Some(line(typed, LONGEST_NAME)).filter(|name| !name.is_empty()).unwrap_or_else(|| NAMELESS.to_owned())
}

/// One line of at most so many characters.
pub fn line(typed: &str, longest: usize) -> String {
    cleaned(typed, longest, ' ')
}

/// The text of a note, which keeps its line breaks.
pub fn paragraphs(typed: &str) -> String {
    cleaned(typed, LONGEST_NOTE, '\n')
}

fn cleaned(typed: &str, longest: usize, line_break: char) -> String {
    let shown = |character| match character {
        '\n' => Some(line_break),
        '\t' => Some(' '),
        other => is_printable(other).then_some(other),
    };
    typed.trim().chars().filter_map(shown).take(longest).collect::<String>().trim().to_owned()
}
