//! Works out the smallest changes to text that give an object new values, in the style around them.

use engine_base::lines::{self, Span};

use super::number::{self, DecimalMark};
use super::properties::{ObjectText, PropertyText, TRANSFORM};
use super::scanner::Value;
use super::uid::{Uid, marked_text};

/// Text to put in place of a span.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    pub span: Span,
    pub text: String,
}

impl Splice {
    /// Puts text at an offset, and removes nothing.
    pub fn insert(at: usize, text: String) -> Self {
        Self { span: at..at, text }
    }

    /// Removes a tag, property or object: with its lines and their comment, if it has them to itself.
    pub fn remove(text: &str, span: &Span) -> Self {
        let span = match (lines::start_if_first(text, span.start), lines::is_last_on_line(text, span.end)) {
            (Some(line_start), true) => line_start..lines::next(text, span.end),
            (None, true) => text[..span.start].trim_end_matches(lines::is_space).len()..span.end,
            (_, false) => span.start..text.len() - text[span.end..].trim_start_matches(lines::is_space).len(),
        };
        Self { span, text: String::new() }
    }

    /// Puts whole lines, each ending in `line_break`, after the token that ends at `end`.
    pub fn lines_after(text: &str, end: usize, new_lines: &str, line_break: &str) -> Self {
        if !lines::is_last_on_line(text, end) {
            Self::insert(end, format!("{line_break}{new_lines}"))
        } else if lines::break_after(text, end).is_empty() {
            // Ctrl+Z must stay the file's last byte.
            Self::insert(text.trim_end_matches('\u{1a}').len(), format!("{line_break}{new_lines}"))
        } else {
            Self::insert(lines::next(text, end), new_lines.to_owned())
        }
    }

    /// Puts whole lines before the token that starts at `start`.
    pub(crate) fn lines_before(text: &str, start: usize, new_lines: &str, line_break: &str) -> Self {
        match lines::start_if_first(text, start) {
            Some(line_start) => Self::insert(line_start, new_lines.to_owned()),
            None => Self::insert(start, format!("{line_break}{new_lines}")),
        }
    }
}

/// The text with every splice made. Insertions at one place keep their order; overlapping removals join.
pub fn apply(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|splice| (splice.span.start, splice.span.end));
    let mut result = String::with_capacity(text.len() + splices.iter().map(|splice| splice.text.len()).sum::<usize>());
    let mut copied = 0;
    for splice in splices {
        result.push_str(&text[copied..splice.span.start.max(copied)]);
        result.push_str(&splice.text);
        copied = copied.max(splice.span.end);
    }
    result + &text[copied..]
}

/// The value inside quotes, with the quotes that it holds doubled.
pub fn quoted(value: &str, quote: char) -> String {
    format!("{quote}{}{quote}", value.replace(quote, &format!("{quote}{quote}")))
}

/// A value as it must be written to read back the same. It keeps the `quote` of the value that it replaces, unless
/// it is an id, which quotes would turn into text.
pub fn written_value(value: &str, quote: Option<char>) -> String {
    if let Some(text) = marked_text(value) {
        return quoted(text, quote.unwrap_or('\''));
    }
    if Uid::is_one(value) {
        return value.to_owned();
    }
    let is_plain = |letter: char| !lines::is_space(letter) && !";=[]'\"".contains(letter);
    let needs_quotes = value.is_empty() || !value.chars().all(is_plain) || value.contains("//") || value.ends_with('/');
    match quote {
        Some(quote) => quoted(value, quote),
        None if needs_quotes => quoted(value, '\''),
        None => value.to_owned(),
    }
}

/// `Name = a; b;` for values that are already in their written form.
pub fn written_property(name: &str, values: &[String]) -> String {
    format!("{name} = {};", values.join("; "))
}

/// Gives a property `count` values, leaving alone each one for which `new_value` gives `None`.
/// `new_value` gets the value's index and the value that is there, and answers in written form.
fn replace_values(
    property: &PropertyText,
    count: usize,
    new_value: impl Fn(usize, Option<&Value>) -> Option<String>,
) -> Vec<Splice> {
    let mut splices = Vec::new();
    for (index, value) in property.values.iter().enumerate().take(count) {
        if let Some(text) = new_value(index, Some(value)) {
            splices.push(Splice { span: value.span.clone(), text });
        }
    }
    let kept = count.min(property.values.len());
    let kept_end = property.values[..kept].last().map_or(property.values_start, |value| value.span.end);
    if let Some(last) = property.values.get(count..).and_then(<[_]>::last) {
        splices.push(Splice { span: kept_end..last.span.end, text: String::new() });
    }
    let added: Vec<String> = (kept..count).filter_map(|index| new_value(index, None)).collect();
    if !added.is_empty() {
        let text = format!("{}{}", if kept == 0 { " " } else { "; " }, added.join("; "));
        splices.push(Splice::insert(kept_end, text));
    }
    splices
}

impl ObjectText<'_> {
    /// Gives an existing property these strings.
    pub fn replace_strings(&self, property: &PropertyText, strings: &[String]) -> Vec<Splice> {
        replace_values(property, strings.len(), |index, old| match old {
            Some(old) if old.text(self.text) == strings[index] && old.fault.is_none() => None,
            Some(old) => Some(written_value(&strings[index], old.quote)),
            None => Some(written_value(&strings[index], None)),
        })
    }

    /// Gives an existing three-number property the numbers that are `Some`. Where it does not have three
    /// values, all are written, the others from `shown`.
    pub(crate) fn replace_numbers(
        &self,
        property: &PropertyText,
        numbers: [Option<f64>; 3],
        shown: [f64; 3],
        mark: DecimalMark,
    ) -> Vec<Splice> {
        let has_three = property.values.len() == 3;
        replace_values(property, 3, |index, old| {
            let new = match numbers[index] {
                Some(number) => number,
                None if has_three => return None,
                None => shown[index],
            };
            match old.and_then(|old| number::parse(&old.text(self.text))) {
                Some(old) if number::same_when_written(old, new) => None,
                _ => Some(number::write(new, mark)),
            }
        })
    }

    /// Adds a property: `Pos`, `Rotate` and `Scale` in that order, any other at the end.
    pub fn add_property(&self, name: &str, values: &[String]) -> Splice {
        let text = self.text;
        let anchor = match TRANSFORM.iter().position(|known| known.eq_ignore_ascii_case(name)) {
            Some(rank) => TRANSFORM[..rank].iter().rev().find_map(|earlier| self.find(earlier)),
            None => self.properties.last(),
        };
        let end = anchor.map_or(self.opening.end, |anchor| anchor.span.end);
        let written = written_property(name, values);
        let line_break = lines::break_after(text, end);
        if lines::is_last_on_line(text, end) && !line_break.is_empty() {
            let indent = self.property_indent_or_deeper();
            Splice::lines_after(text, end, &format!("{indent}{written}{line_break}"), line_break)
        } else {
            let needs_semicolon = anchor.is_some() && !text[..end].ends_with(';');
            Splice::insert(end, format!("{} {written}", if needs_semicolon { ";" } else { "" }))
        }
    }

    /// Gives both tags another type name.
    pub fn rename(&self, type_name: &str) -> Vec<Splice> {
        let (opening, closing) = self.type_names.clone();
        std::iter::once(opening).chain(closing).map(|span| Splice { span, text: type_name.to_owned() }).collect()
    }

    /// Gives the numbers of `Pos`, `Rotate` and `Scale` a decimal mark.
    pub(crate) fn respell_numbers(&self, mark: DecimalMark) -> Vec<Splice> {
        let (wrong, right) = match mark {
            DecimalMark::Comma => ('.', ","),
            DecimalMark::Point => (',', "."),
        };
        let mut splices = Vec::new();
        for property in TRANSFORM.iter().filter_map(|name| self.find(name)) {
            for value in &property.values {
                if let Some(offset) = self.text[value.span.clone()].find(wrong) {
                    let at = value.span.start + offset;
                    splices.push(Splice { span: at..at + 1, text: right.to_owned() });
                }
            }
        }
        splices
    }

    /// The indentation of the first property that starts a line, or else one level more than the object's own.
    pub(crate) fn property_indent_or_deeper(&self) -> String {
        let starts_line = |property: &&PropertyText| lines::start_if_first(self.text, property.span.start).is_some();
        match self.properties.iter().find(starts_line) {
            Some(first) => lines::indent(self.text, first.span.start).to_owned(),
            None => deeper(lines::indent(self.text, self.span.start)),
        }
    }
}

/// One level of indentation more.
pub fn deeper(indent: &str) -> String {
    format!("{indent}{}", if indent.contains('\t') { "\t" } else { "  " })
}
