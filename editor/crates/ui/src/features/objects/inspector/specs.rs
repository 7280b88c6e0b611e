//! Which properties of an object are described, and so get a proper widget.

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Object;
use engine_map::project::{PropertyKind, PropertySpec};
use engine_map::syntax::relation::NAME;
use engine_runtime::{stock_of, stock_properties};

/// The properties of an object's part in gameplay, less those that are `described` already.
pub fn of_gameplay(level: &Level, object: &Object<'_>, described: &[PropertySpec]) -> Vec<PropertySpec> {
    let is_linked = object.relation().is_some_and(|relation| {
        let is_referred_to = relation.uid.as_ref().is_some_and(|uid| level.map.relations().referrers.contains(uid));
        is_referred_to || !relation.references.is_empty()
    });
    // Lists of wires call an object by its name.
    let needs_name = object.property(NAME).is_some()
        || level.is_for_gameplay(object)
        || stock_of(level, object.type_name()).is_some()
        || (is_linked && !level.is_group(object) && !level.is_for_shapes(object));
    let name = needs_name.then(|| PropertySpec::new(NAME.to_owned(), PropertyKind::Text));
    let mut specs: Vec<_> =
        name.into_iter().chain(stock_properties(level, object).iter().map(|own| own.spec())).collect();
    // Play also takes a list where text or an object is expected, such as the numbers of a patrol's `Route`.
    let is_a_list = |spec: &PropertySpec| {
        matches!(spec.kind, PropertyKind::Text | PropertyKind::Object)
            && spec.written(object).is_some_and(|values| spec.read(&values).is_err())
    };
    specs.retain(|spec| !is_a_list(spec) && described.iter().all(|own| !own.answers_to(&spec.name)));
    specs
}

/// What a stock behaviour takes one of an object's properties to mean.
pub fn hint(level: &Level, object: &Object<'_>, spec: &PropertySpec) -> Option<&'static str> {
    stock_properties(level, object).iter().find(|own| spec.answers_to(own.name)).map(|own| own.hint)
}
