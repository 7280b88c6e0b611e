//! The options of shapes, as styles and scripts write them.

use editor_edit::shape::{OptionKind, ShapeOption};
use schemars::Schema;

use super::values::{choice, colour, exactly, flag, number, one_or_list, text, whole};

/// The values of an option, as a style has them.
pub fn values_of(option: &ShapeOption) -> Schema {
    match option.kind {
        OptionKind::Number(limits) => number(limits),
        OptionKind::Whole(limits) => whole(limits),
        OptionKind::Span(limits) => exactly(2, number(limits)),
        OptionKind::Flag => flag(),
        OptionKind::Choice(words) => choice(words),
        OptionKind::Colour => colour(),
        OptionKind::Texture => text(),
        OptionKind::Textures | OptionKind::Mix | OptionKind::Categories => one_or_list(text()),
    }
}

/// What an option means, with its default.
pub fn help_of(option: &ShapeOption) -> String {
    match option.default {
        [] => option.help.to_owned(),
        default => format!("{}. By default {}", option.help, default.join(" to ")),
    }
}
