//! Gives problems their lines and columns.

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Locator, Map, Name, Object, TextSpan, Zone, ZoneId};
use foldhash::HashMap;

use super::problem::{Anchor, Problem};

/// A problem with its place in its file.
#[derive(Clone, Debug, PartialEq)]
pub struct Located {
    pub problem: Problem,
    pub line: usize,
    pub column: usize,
    /// Its place in the map's text, or `None` outside the map.
    pub span: Option<TextSpan>,
}

/// Finds the place of each problem, and sorts them into file order.
pub fn locate<'a>(level: &Level, problems: impl Iterator<Item = &'a Problem>) -> Vec<Located> {
    let map = &level.map;
    let mut cache = TextSpanCache::default();
    let mut with_spans: Vec<_> = problems.map(|problem| (problem, cache.span(map, &problem.anchor))).collect();
    with_spans.sort_by_cached_key(|(problem, span)| (span.as_ref().map(|span| map.file_order(span)), problem.code));
    let mut locator = Locator::new(map);
    let mut located = Vec::new();
    for (problem, span) in with_spans {
        let (line, column) = if let Anchor::Project { line, column } = problem.anchor {
            (line, column)
        } else if let Some(place) = span.as_ref().and_then(|span| locator.place(span)) {
            (place.line, place.column)
        } else {
            (0, 0)
        };
        located.push(Located { problem: problem.clone(), line, column, span });
    }
    located
}

/// Finds what [`Anchor::span`] does, but searches a zone once rather than for each of its problems.
#[derive(Default)]
struct TextSpanCache<'a> {
    declarations: HashMap<ZoneId, Vec<TextSpan>>,
    first_uses: HashMap<ZoneId, HashMap<&'a Name, Object<'a>>>,
}

impl<'a> TextSpanCache<'a> {
    fn span(&mut self, map: &'a Map, anchor: &Anchor) -> Option<TextSpan> {
        match anchor {
            Anchor::Declaration(id, index) => {
                let all = map.zone(*id)?.placed_declarations().map(|(span, _)| span);
                self.declarations.entry(*id).or_insert_with(|| all.collect()).get(*index).cloned()
            }
            Anchor::Use(id, name) => {
                let zone = map.zone(*id)?;
                let firsts = self.first_uses.entry(*id).or_insert_with(|| first_uses(zone));
                Some(firsts.get(name)?.text_span(None))
            }
            Anchor::Project { .. } | Anchor::Text(_) | Anchor::Zone(_) | Anchor::Object(..) => anchor.span(map),
        }
    }
}

/// The first object of each type in a zone.
fn first_uses(zone: &Zone) -> HashMap<&Name, Object<'_>> {
    let mut firsts = HashMap::default();
    for object in zone.objects().filter(|object| !object.is_terrain()) {
        firsts.entry(object.type_name()).or_insert(object);
    }
    firsts
}
