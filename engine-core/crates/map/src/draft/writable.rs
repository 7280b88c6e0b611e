//! Which text a map can hold.

use super::error::{EditError, Refusal};
use crate::map::Map;
use crate::syntax::reader::is_type_name;
use crate::syntax::type_name::Name;
use crate::syntax::uid::marked_text;

impl Map {
    /// Refuses text that would not stay one value, or that the file's encoding lacks.
    pub(super) fn check_writable(&self, text: &str) -> Result<(), EditError> {
        let text = marked_text(text).unwrap_or(text);
        let is_line_break = |letter| matches!(letter, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
        if text.contains(is_line_break) {
            return Err(EditError(Refusal::LineBreakInValue(text.to_owned())));
        }
        if text.contains(|letter: char| letter.is_control() && letter != '\t') {
            return Err(EditError(Refusal::ControlCharacterInValue(text.to_owned())));
        }
        self.check_encodable(text)
    }

    /// Refuses text with a character that the file's encoding lacks.
    pub(super) fn check_encodable(&self, text: &str) -> Result<(), EditError> {
        let Some(letter) = self.codec.first_unwritable(text) else { return Ok(()) };
        let line = text.lines().find(|line| line.contains(letter)).unwrap_or(text).trim();
        Err(EditError(Refusal::NotInEncoding { line: line.to_owned(), encoding: self.encoding(), letter }))
    }

    /// Refuses a name that would not read back as an object's type.
    pub(super) fn check_type_name(&self, type_name: &Name) -> Result<(), EditError> {
        if !is_type_name(type_name.as_str()) {
            return Err(EditError(Refusal::BadTypeName(type_name.clone())));
        }
        self.check_writable(type_name.as_str())
    }
}
