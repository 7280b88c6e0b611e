//! Merges lists of pieces, and the pieces of one object, keeping each side's spelling and comments.

use engine_map::syntax::properties::{NEIGHBORS, ObjectText, POS, PropertyText};
use engine_map::syntax::scanner::Scanner;
use engine_map::syntax::splice;
use foldhash::HashMap;

use super::judge::{Judge, OURS, THEIRS};
use crate::compare::Subject;
use crate::compare::listing::Meaning;
use crate::compare::pieces::{self, Kind, Mark, Piece};
use crate::compare::sequence::merged_order;

/// One thing, as each version has it. An object is found by its key instead, since it may be in another zone.
pub type Versions<'a> = [Option<Piece<'a>>; 3];

/// Every piece of either side, in their merged order.
pub fn line_up<'a>(
    mut lists: [Vec<Piece<'a>>; 3],
    follows_theirs: impl Fn(Mark, bool) -> bool,
) -> Vec<(Mark, Versions<'a>)> {
    pieces::tell_apart(&mut lists);
    let marks = lists.each_ref().map(|list| list.iter().map(|piece| piece.mark).collect::<Vec<_>>());
    let by_mark = lists.map(|list| {
        let others = list.into_iter().filter(|piece| matches!(piece.mark, Mark::Other(..)));
        others.map(|piece| (piece.mark, piece)).collect::<HashMap<_, _>>()
    });
    let versions = |mark| by_mark.each_ref().map(|pieces| pieces.get(&mark).cloned());
    merged_order(marks.each_ref().map(Vec::as_slice), follows_theirs)
        .into_iter()
        .map(|mark| (mark, versions(mark)))
        .collect()
}

/// The side whose body to take, given what each body means.
pub fn side_by_meaning<T: PartialEq>(
    judge: &Judge<'_>,
    subject: &Subject,
    pieces: &Versions<'_>,
    meaning: impl Fn(&str) -> T,
) -> usize {
    let bodies = pieces.each_ref().map(|piece| piece.as_ref().map(|piece| piece.parts()[1]));
    let meanings = bodies.map(|body| body.map(&meaning));
    if meanings[OURS] == meanings[THEIRS] { judge.spelling(subject, bodies) } else { judge.side(subject, meanings) }
}

/// One side's body, in the merged indentation and with the merged comment. Nothing, if that side lacks it.
pub fn written(judge: &Judge<'_>, subject: &Subject, pieces: &Versions<'_>, side: usize) -> String {
    let Some(own) = pieces[side].as_ref().map(Piece::parts) else { return String::new() };
    let part = |index: usize| pieces.each_ref().map(|piece| piece.as_ref().map_or(own[index], |it| it.parts()[index]));
    let (indents, rests) = (part(0), part(2));
    let comments = rests.map(str::trim);
    let rest = match judge.uncontested(subject, &comments) {
        _ if comments[OURS] == comments[THEIRS] => rests[judge.spelling(subject, rests)].to_owned(),
        Some(side) => rests[side].to_owned(),
        None if comments[OURS].is_empty() => rests[THEIRS].to_owned(),
        // Two remarks are no conflict.
        None => rests[OURS].replacen(comments[OURS], format!("{} {}", comments[OURS], comments[THEIRS]).trim_end(), 1),
    };
    [indents[judge.spelling(subject, indents)], own[1], &rest].concat()
}

/// A piece that is only ever there or not.
pub fn line(judge: &Judge<'_>, subject: &Subject, pieces: &Versions<'_>) -> String {
    written(judge, subject, pieces, side_by_meaning(judge, subject, pieces, |_| ()))
}

/// Text that holds no objects.
pub fn loose_lines(judge: &Judge<'_>, subject: &Subject, texts: [&str; 3]) -> String {
    let (lists, mut out) = (texts.map(|text| pieces::loose(text).collect()), String::new());
    for (_, pieces) in line_up(lists, |_, is_contested| !is_contested && judge.takes(subject)) {
        let line = line(judge, subject, &pieces);
        // Each side may have added a last line with no end.
        if !line.is_empty() && !out.is_empty() && !out.ends_with(['\r', '\n']) {
            out += texts.into_iter().find_map(|text| engine_base::lines::break_near(text, 0)).unwrap_or("\n");
        }
        out += &line;
    }
    out
}

/// `placed_by` is the side whose `Pos` must be taken, since it goes with the zone. The `deferred` properties are never
/// a conflict here, since the caller sets their values afterwards.
pub fn object(
    judge: &Judge<'_>,
    subject: &Subject,
    whole: [&Piece<'_>; 3],
    placed_by: Option<usize>,
    deferred: &[&str],
) -> String {
    let unchanged = judge.uncontested(subject, &whole.map(|piece| piece.text));
    if let Some(side) = unchanged.filter(|side| placed_by.is_none_or(|it| it == *side)) {
        return whole[side].text.to_owned();
    }
    let mut out = String::new();
    for (mark, pieces) in line_up(whole.map(Piece::inner), |_, is_contested| !is_contested && judge.takes(subject)) {
        let side = match (mark, placed_by) {
            (_, Some(side)) if mark == Mark::of_property(POS) => side,
            _ if deferred.iter().any(|name| mark == Mark::of_property(name)) => {
                judge.spelling(subject, pieces.each_ref().map(|it| it.as_ref().map(|it| it.parts()[1])))
            }
            (Mark::Other(Kind::Property, _), _) => side_by_meaning(judge, subject, &pieces, property_values),
            (Mark::Other(Kind::Opening | Kind::Closing, _), _) => {
                side_by_meaning(judge, subject, &pieces, |tag| Scanner::new(tag, 0).tag().words.to_lowercase())
            }
            _ => side_by_meaning(judge, subject, &pieces, |_| ()),
        };
        let is_property = pieces[side].as_ref().is_some_and(|piece| piece.is(Kind::Property));
        if is_property && !out.ends_with([';', ']', '\r', '\n']) {
            out.push(';');
        }
        out += &written(judge, subject, &pieces, side);
    }
    out
}

fn property_values(statement: &str) -> Vec<Meaning> {
    let mut property = PropertyText::default();
    property.read(&mut Scanner::new(statement, 0));
    property.strings(statement).iter().map(|value| Meaning::of(value)).collect()
}

/// A terrain's text with these `Neighbors`.
pub fn with_links(text: String, links: [i64; 4]) -> String {
    with_values(text, NEIGHBORS, &links.map(|link| Some(link.to_string())), links != [-1; 4])
}

/// An object's text with these numbers in a property. One that is `None`, or that is there already, keeps its spelling.
/// A property that the object lacks is added only if `is_needed`, with 0 for each `None`.
pub fn with_values(text: String, name: &str, wanted: &[Option<String>], is_needed: bool) -> String {
    let Some(start) = text.find('[') else { return text };
    let object = ObjectText::scan(&text, start..text.len());
    let property = object.find(name);
    let old = property.map(|property| property.strings(&text)).unwrap_or_default();
    let value = |(index, new): (usize, &Option<String>)| {
        let kept = old.get(index).filter(|old| new.as_ref().is_none_or(|new| Meaning::of(old) == Meaning::of(new)));
        kept.or(new.as_ref()).map_or("0", String::as_str).to_owned()
    };
    let values: Vec<_> = wanted.iter().enumerate().map(value).collect();
    let splices = match property {
        Some(property) => object.replace_strings(property, &values),
        None if is_needed => vec![object.add_property(name, &values)],
        None => Vec::new(),
    };
    splice::apply(&text, splices)
}
