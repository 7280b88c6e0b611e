//! Lays out new objects as their neighbours are laid out.

use engine_base::lines::{self, Span};

use super::properties::ObjectText;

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
        let property_indent = if one_line { None } else { Some(neighbour.property_indent_or_deeper()) };
        Self { indent: indent.to_owned(), property_indent, line_break }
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
    pub fn reindent(&self, text: &str, span: &Span) -> String {
        let old_indent = lines::indent(text, span.start);
        let owns_line = lines::start_if_first(text, span.start).is_some() && lines::is_last_on_line(text, span.end);
        let end = if owns_line { lines::end(text, span.end) } else { span.end };
        let block = text[span.start..end].trim_end_matches('\u{1a}').replace("\r\n", "\n");
        let mut result = String::new();
        for (index, line) in block.split(['\r', '\n']).enumerate() {
            if index == 0 {
                result.extend([&self.indent, line]);
            } else if let Some(rest) = line.strip_prefix(old_indent)
                && !rest.is_empty()
            {
                result.extend([&self.indent, rest]);
            } else {
                result.push_str(line);
            }
            result.push_str(self.line_break);
        }
        result
    }
}
