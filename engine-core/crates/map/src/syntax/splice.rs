//! Works out the smallest changes to text that give an object new values, in the style around them.

use engine_base::lines::{self, Span};

use super::number::{self, DecimalMark};
use super::properties::{ObjectText, PropertyText, TRANSFORM};

/// Text to put in place of a span.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    pub span: Span,
    pub text: String,
}

impl Splice {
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
    let mut result = String::with_capacity(text.len() + splices.iter().map(|it| it.text.len()).sum::<usize>());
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

/// A value as it must be written to read back the same. It keeps the `quote` of the value that it replaces.
pub fn written_value(value: &str, quote: Option<char>) -> String {
    let is_plain = |letter: char| !lines::is_space(letter) && !";=[]'\"".contains(letter);
    match quote {
        None if !value.is_empty() && value.chars().all(is_plain) && !value.contains("//") && !value.ends_with('/') => {
            value.to_owned()
        }
        _ => quoted(value, quote.unwrap_or('\'')),
    }
}

/// `Name = a; b;` for values that are already in their written form.
pub fn written_property(name: &str, values: &[String]) -> String {
    format!("{name} = {};", values.join("; "))
}

/// Gives a property these values, leaving alone each one for which `new_value` gives `None`.
/// `new_value` gets the value's place and its present text, and answers in written form.
fn replace_values(
    text: &str,
    property: &PropertyText,
    count: usize,
    new_value: impl Fn(usize, Option<(&str, Option<char>)>) -> Option<String>,
) -> Vec<Splice> {
    let mut splices = Vec::new();
    for (index, value) in property.values.iter().enumerate().take(count) {
        let new = new_value(index, Some((&value.text(text), value.quote)));
        splices.extend(new.map(|text| Splice { span: value.span.clone(), text }));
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
        replace_values(self.text, property, strings.len(), |index, old| match old {
            Some((old, _)) if old == strings[index] && property.values[index].fault.is_none() => None,
            _ => Some(written_value(&strings[index], old.and_then(|(_, quote)| quote))),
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
        let whole = property.values.len() == 3;
        replace_values(self.text, property, 3, |index, old| {
            let new = numbers[index].or((!whole).then_some(shown[index]))?;
            let old = old.and_then(|(old, _)| number::parse(old));
            old.is_none_or(|old| !number::same_when_written(old, new)).then(|| number::write(new, mark))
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
            let indent =
                self.property_indent().map_or_else(|| deeper(lines::indent(text, self.span.start)), Into::into);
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
        let (wrong, right) = if mark == DecimalMark::Comma { ('.', ",") } else { (',', ".") };
        let values = TRANSFORM.iter().filter_map(|name| self.find(name)).flat_map(|property| &property.values);
        let marks = values.filter_map(|value| Some(value.span.start + self.text[value.span.clone()].find(wrong)?));
        marks.map(|at| Splice { span: at..at + 1, text: right.to_owned() }).collect()
    }

    /// The indentation of the first property that starts a line.
    pub(crate) fn property_indent(&self) -> Option<&str> {
        let first = self.properties.iter().find(|it| lines::start_if_first(self.text, it.span.start).is_some())?;
        Some(lines::indent(self.text, first.span.start))
    }
}

/// One level of indentation more.
pub fn deeper(indent: &str) -> String {
    format!("{indent}{}", if indent.contains('\t') { "\t" } else { "  " })
}

/// How the objects around a new one are laid out.
pub(crate) struct ObjectStyle {
    pub indent: String,
    /// `None` where objects take one line each.
    pub property_indent: Option<String>,
    pub line_break: &'static str,
}

impl ObjectStyle {
    /// The style of `neighbour`.
    pub fn of(neighbour: &ObjectText<'_>, line_break: &'static str) -> Self {
        let indent = lines::indent(neighbour.text, neighbour.span.start);
        let one_line = lines::is_one_line(neighbour.text, &neighbour.span) && !neighbour.properties.is_empty();
        let property_indent = neighbour.property_indent().map_or_else(|| deeper(indent), Into::into);
        Self { indent: indent.to_owned(), property_indent: (!one_line).then_some(property_indent), line_break }
    }

    /// The lines of a new object, from properties in their written form.
    pub fn write(&self, type_name: &str, properties: &[String]) -> String {
        let Self { indent, line_break, .. } = self;
        let (before_property, before_closing) = match &self.property_indent {
            Some(inner) => (format!("{line_break}{inner}"), format!("{line_break}{indent}")),
            None => (" ".to_owned(), " ".to_owned()),
        };
        let body: String = properties.iter().flat_map(|property| [before_property.as_str(), property]).collect();
        format!("{indent}[{type_name}\\]{body}{before_closing}[\\{type_name}]{line_break}")
    }

    /// The lines of an object that comes from elsewhere, with its comments, in this indentation and line break.
    pub fn adopt(&self, text: &str, span: &Span) -> String {
        let old_indent = lines::indent(text, span.start);
        let owns_line = lines::start_if_first(text, span.start).is_some() && lines::is_last_on_line(text, span.end);
        let end = if owns_line { lines::end(text, span.end) } else { span.end };
        let block = text[span.start..end].trim_end_matches('\u{1a}').replace("\r\n", "\n");
        let mut result = String::new();
        for (index, line) in block.split(['\r', '\n']).enumerate() {
            match if index == 0 { Some(line) } else { line.strip_prefix(old_indent).filter(|it| !it.is_empty()) } {
                Some(line) => result.extend([&self.indent, line, self.line_break]),
                None => result.extend([line, self.line_break]),
            }
        }
        result
    }
}
