//! The properties of one object, read from its text on demand.

use engine_base::lines::{self, Span};

use super::damage::{Damage, Fault};
use super::name::same_word;
use super::number;
use super::scanner::{Scanner, Tag, Value};
use super::uid::{Uid, marked_as_text};

pub const POS: &str = "Pos";
pub const ROTATE: &str = "Rotate";
pub const SCALE: &str = "Scale";
pub const NEIGHBORS: &str = "Neighbors";
pub const LIM_TEX: &str = "LimTex";
pub const GROUND_TEX: &str = "GroundTex";
/// The ground textures that the channels of the GroundTex were painted with.
pub const GROUND_TEX_NAMES: &str = "GroundTexNames";
pub const SIZE: &str = "Size";
pub const HEIGHT_RANGE: &str = "HeightRange";
pub const LOCATION: &str = "Location";
pub const WAIVE: &str = "Waive";
/// The property of an animated object that names the clip to play.
pub const CLIP: &str = "Clip";
/// The parts of its model that an object is without, in place of those that its type is without.
pub const HIDDEN_PARTS: &str = "HiddenParts";

/// The properties that make up a transform, in the order that they are written.
pub const TRANSFORM: [&str; 3] = [POS, ROTATE, SCALE];

/// Where one `Name = values;` stands.
#[derive(Clone, Debug, Default)]
pub struct PropertyText {
    /// From the name to the last value or semicolon.
    pub span: Span,
    pub name: Span,
    /// Just after the `=`.
    pub(crate) values_start: usize,
    pub values: Vec<Value>,
}

impl PropertyText {
    /// Reads one statement over `self`, reusing its buffer. One that is no property gets an empty name.
    pub fn read(&mut self, scanner: &mut Scanner<'_>) {
        let start = scanner.at;
        self.name = scanner.property_name().unwrap_or(start..start);
        self.values_start = scanner.at;
        self.span = start..scanner.values(&mut self.values);
    }

    /// Whether it has this name, in any letter case.
    pub fn is_named(&self, text: &str, name: &str) -> bool {
        same_word(&text[self.name.clone()], name)
    }

    /// The values without their quotes.
    pub fn strings(&self, text: &str) -> Vec<String> {
        self.values.iter().map(|value| value.text(text).into_owned()).collect()
    }

    /// The values as a `Change` must have them in order to write the same, in which quoted text stays text.
    pub fn strings_to_copy(&self, text: &str) -> Vec<String> {
        let to_copy = |value: &Value| match value.text(text) {
            string if value.quote.is_some() && Uid::is_one(&string) => marked_as_text(&string),
            string => string.into_owned(),
        };
        self.values.iter().map(to_copy).collect()
    }

    /// Reads `N` numbers over `numbers`, leaving alone each one that is damaged. The error is the first damage.
    pub(crate) fn read_numbers<const N: usize>(&self, text: &str, numbers: &mut [f64; N]) -> Result<(), Damage> {
        if self.values.len() != N {
            let has_commas = |value: &Value| {
                let value = value.text(text);
                value.contains(',') && number::parse(&value).is_none()
            };
            let fault = if self.values.iter().any(has_commas) {
                Fault::CommasBetweenValues
            } else {
                Fault::WrongCount { expected: N as u8 }
            };
            return Err(Damage { span: self.span.clone(), fault });
        }
        let mut result = Ok(());
        for (value, slot) in self.values.iter().zip(numbers) {
            match number::parse(&value.text(text)) {
                Some(number) => *slot = number,
                None if value.span.is_empty() => {
                    let fault = Fault::WrongCount { expected: N as u8 };
                    result = result.and(Err(Damage { span: self.span.clone(), fault }));
                }
                None => result = result.and(Err(Damage { span: value.span.clone(), fault: Fault::NotANumber })),
            }
        }
        result
    }
}

/// One object's text, with its opening tag and properties found.
pub struct ObjectText<'a> {
    /// The text that all the spans count in.
    pub text: &'a str,
    pub span: Span,
    pub opening: Span,
    /// The type's name in the opening tag, then in the closing one if there is one.
    pub type_names: (Span, Option<Span>),
    /// In file order, repeats included.
    pub properties: Vec<PropertyText>,
}

impl<'a> ObjectText<'a> {
    /// Scans the object that fills `span`.
    pub fn scan(text: &'a str, span: Span) -> Self {
        let mut scanner = Scanner::new(text, span.start);
        let opening = scanner.tag();
        let mut properties = Vec::new();
        let mut closing = None;
        while scanner.skip_to_token() && scanner.at < span.end {
            if scanner.peek() == Some(b'[') {
                let tag = scanner.tag();
                closing = if same_word(tag.words, opening.words) { Some(tag) } else { None };
            } else if conflict_marker(&mut scanner).is_none() {
                let mut property = PropertyText::default();
                property.read(&mut scanner);
                if !property.name.is_empty() {
                    properties.push(property);
                }
            }
        }
        let name_in = |tag: &Tag<'_>| {
            let start = tag.words.as_ptr().addr() - text.as_ptr().addr();
            start..start + tag.words.len()
        };
        let type_names = (name_in(&opening), closing.as_ref().map(name_in));
        Self { text, span, opening: opening.span, type_names, properties }
    }

    /// The property that counts: the last of that name.
    pub fn find(&self, name: &str) -> Option<&PropertyText> {
        self.properties.iter().rfind(|property| property.is_named(self.text, name))
    }
}

/// Steps over one of Git's conflict markers, if one starts the line here.
pub(crate) fn conflict_marker(scanner: &mut Scanner<'_>) -> Option<Damage> {
    let fault = match scanner.rest().as_bytes().get(..7)? {
        b"<<<<<<<" => Fault::ConflictStart,
        b"=======" | b">>>>>>>" | b"|||||||" => Fault::ConflictRest,
        _ => return None,
    };
    let start = scanner.at;
    if start > 0 && !scanner.text[..start].ends_with(['\r', '\n']) {
        return None;
    }
    scanner.at = lines::end(scanner.text, start);
    Some(Damage { span: start..scanner.at, fault })
}

/// How many values a terrain's property must have, if the format gives that name a meaning.
pub fn terrain_value_count(name: &str) -> Option<usize> {
    let counts = [
        (NEIGHBORS, 4),
        (LIM_TEX, 1),
        (GROUND_TEX, 1),
        (SIZE, 2),
        (HEIGHT_RANGE, 2),
        (LOCATION, 1),
        (GROUND_TEX_NAMES, 4),
    ];
    counts.into_iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, count)| count)
}
