//! Saves the options of a shape in `project.toml` under a name, and reads them back.
//!
//! A style is copied into a shape, and not linked to it. So a map never depends on one.

use engine_level::prelude::*;
use engine_map::project::Style;
use engine_map::syntax::number::DecimalMark;
use engine_map::{EditError, Name, ObjectId};

use super::drafting::{OptionChange, existing_shape};
use crate::commands::edit::{Edit, Planner};
use crate::commands::refusal::require;
use crate::commands::types::ProjectText;
use crate::commands::types::number;
use crate::shape::catalogue::{CLOSED, LEVEL, ORDER};
use crate::shape::{Kind, ShapeOption, Value};

/// Whether an option says what a shape is like, and not where this one is.
fn is_of_style(option: &ShapeOption) -> bool {
    ![CLOSED.key, LEVEL.key, ORDER.key].contains(&option.key)
}

/// The changes that give a shape of some kind a style. What the style does not name goes back to its default.
pub fn options_of_style(style: &Style, kind: Kind) -> Result<Vec<OptionChange>, EditError> {
    let name = &style.name;
    require(Kind::named(&style.shape) == Some(kind), &format!("the style `{name}` is for a {}", style.shape))?;
    let mut changes: Vec<_> =
        kind.options().iter().filter(|option| is_of_style(option)).map(|option| (option, None)).collect();
    for (key, values) in &style.options {
        let wrong = |why: String| EditError::new(format!("the style `{name}` has a wrong `{key}`: {why}"));
        let option = kind.option(key).ok_or_else(|| wrong(format!("a {} has no such option", kind.word())))?;
        changes.push((option, Some(option.read(values).map_err(|rule| wrong(rule.to_string()))?)));
    }
    Ok(changes)
}

fn in_toml(value: &Value) -> toml_edit::Value {
    match value {
        Value::Number(own) => number(*own),
        Value::Flag(flag) => (*flag).into(),
        Value::Span(ends) => ends.iter().map(|end| number(*end)).collect(),
        Value::Unset | Value::Names(_) | Value::Mix(_) => match &value.written(DecimalMark::Point)[..] {
            [only] => only.into(),
            several => several.iter().collect(),
        },
    }
}

/// Saves a shape's options as a style, in place of any that has the name.
#[derive(Clone, Debug, PartialEq)]
pub struct SaveStyle {
    pub source: ObjectId,
    pub name: Name,
}

impl Edit for SaveStyle {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let project = &planner.level.project;
        let (shape, _) = existing_shape(planner.level, self.source)?;
        require(!self.name.as_str().trim().is_empty(), "a style needs a name")?;
        let mut keys = vec![("name", Some(self.name.as_str().into())), ("shape", Some(shape.kind.word().into()))];
        let own = shape.options.all().filter(|(option, value)| is_of_style(option) && **value != option.usual());
        keys.extend(own.map(|(option, value)| (option.key, Some(in_toml(value)))));
        let mut text = ProjectText::open(project)?;
        text.set_style(&self.name, Some(keys));
        planner.project = text.finish()?;
        Ok(format!("Save the style {}", self.name))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct RemoveStyle(pub Name);

impl Edit for RemoveStyle {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let project = &planner.level.project;
        require(project.styles().iter().any(|style| style.name == self.0), &format!("there is no style `{}`", self.0))?;
        let mut text = ProjectText::open(project)?;
        text.set_style(&self.0, None);
        planner.project = text.finish()?;
        Ok(format!("Remove the style {}", self.0))
    }
}
