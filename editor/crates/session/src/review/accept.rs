//! The edit that puts a note from a play-test into the map.

use editor_edit::commands::{Edit, Planner};
use engine_level::prelude::*;
use engine_map::syntax::relation::NOTE;
use engine_map::{Change, EditError, Map, Name, Uid, marked_as_text};
use glam::Vec3Swizzles;

use super::note::Remark;

const TEXT: &str = "Text";
const AUTHOR: &str = "Author";
/// What stands for a line break, which a value cannot hold.
const LINE_BREAK: &str = " / ";

/// Adds an object of the built-in type `note` at a remark's spot, with its text and its author.
#[derive(Clone, Debug, PartialEq)]
pub struct AcceptNote(pub Remark);

#[derive(Debug, thiserror::Error)]
#[error("{0} lacks some characters of the note, which are written as codes such as <U+1F600>")]
struct SpeltAsCodes(&'static str);

impl Edit for AcceptNote {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let Self(remark) = self;
        let level = planner.level;
        let map = &level.map;
        let type_name = Name::new(NOTE);
        if !map.is_built_in(&level.project, &type_name) {
            return Err(EditError::new("`note` has a model here, so it is not the built-in type for remarks"));
        }
        let authors_zone = remark.zone.and_then(|number| map.zone_numbered(number));
        let home = authors_zone.or_else(|| level.zone_at(remark.at.xz())).or(map.zones().first());
        let home = home.ok_or_else(|| EditError::new("the map has no zone to put the note in"))?;
        let zone = planner.survey.zone_for(home, remark.at.xz());

        let pos = (remark.at - zone.centre()).to_array().map(|number| Some((number * 100.0).round() / 100.0));
        let mut values = Change { pos, ..Change::default() };
        let mut has_codes = false;
        for (name, text) in [(TEXT, &remark.text), (AUTHOR, &remark.author)] {
            let line = on_one_line(text);
            let spelt = spelt_for(map, &line);
            has_codes |= spelt != line;
            let value = if Uid::is_one(&spelt) { marked_as_text(&spelt) } else { spelt };
            values.properties.push((name.to_owned(), Some(vec![value])));
        }
        if has_codes {
            planner.warn(SpeltAsCodes(map.encoding()));
        }
        planner.outcome.added = planner.draft.add(zone.id(), &[(type_name, values)])?;
        Ok("Accept a note".to_owned())
    }

    fn is_slight(&self) -> bool {
        true
    }
}

/// The text without line breaks or other control characters.
fn on_one_line(text: &str) -> String {
    let lines = text.split(['\n', '\r', '\u{2028}', '\u{2029}']).map(|line| line.replace(char::is_control, " "));
    let lines: Vec<_> = lines.map(|line| line.trim().to_owned()).filter(|line| !line.is_empty()).collect();
    lines.join(LINE_BREAK)
}

/// The text with a code for each character that the map's encoding lacks, so that nothing of it is lost.
fn spelt_for(map: &Map, text: &str) -> String {
    let mut spelt = String::new();
    for letter in text.chars() {
        if map.can_encode(letter) {
            spelt.push(letter);
        } else {
            spelt += &format!("<U+{:04X}>", u32::from(letter));
        }
    }
    spelt
}
