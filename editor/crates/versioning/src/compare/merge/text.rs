//! Merges lists of pieces, and the pieces of one object, keeping each side's spelling and comments.

use engine_base::lines;
use engine_map::syntax::properties::{ObjectText, POS, PropertyText};
use engine_map::syntax::scanner::Scanner;
use engine_map::syntax::splice;
use foldhash::HashMap;

use super::resolver::ConflictResolver;
use super::sides::{OURS, THEIRS};
use crate::compare::Subject;
use crate::compare::pieces::{self, Kind, Piece, PieceId};
use crate::compare::sequence::merged_order;
use crate::compare::values::NormalizedValue;

/// One piece in each version that has it.
pub type PieceVersions<'a> = [Option<Piece<'a>>; 3];

/// One entry of a merged list.
pub struct AlignedPiece<'a> {
    pub id: PieceId,
    /// These are all `None` for an object, which is found by its key instead, since it may be in another zone.
    pub versions: PieceVersions<'a>,
}

/// Every piece of either side, in their merged order. `takes_their_move` is as for [`merged_order`].
pub fn align<'a>(
    mut lists: [Vec<Piece<'a>>; 3],
    takes_their_move: impl Fn(PieceId, bool) -> bool,
) -> Vec<AlignedPiece<'a>> {
    pieces::make_ids_unique(&mut lists);
    let ids = lists.each_ref().map(|list| list.iter().map(|piece| piece.id).collect::<Vec<_>>());
    let by_id = lists.map(|list| {
        let others = list.into_iter().filter(|piece| matches!(piece.id, PieceId::Other(..)));
        others.map(|piece| (piece.id, piece)).collect::<HashMap<_, _>>()
    });
    let aligned = |id| AlignedPiece { id, versions: by_id.each_ref().map(|pieces| pieces.get(&id).cloned()) };
    merged_order(ids.each_ref().map(Vec::as_slice), takes_their_move).into_iter().map(aligned).collect()
}

fn bodies<'a>(versions: &PieceVersions<'a>) -> [Option<&'a str>; 3] {
    versions.each_ref().map(|piece| piece.as_ref().map(Piece::body))
}

/// The side whose body to take. Bodies that have one `meaning` differ only in spelling, which is never a conflict.
pub fn choose_by_meaning<T: PartialEq>(
    resolver: &ConflictResolver<'_>,
    subject: &Subject,
    versions: &PieceVersions<'_>,
    meaning: impl Fn(&str) -> T,
) -> usize {
    let bodies = bodies(versions);
    let meanings = bodies.map(|body| body.map(&meaning));
    if meanings[OURS] == meanings[THEIRS] {
        resolver.choose_silently(subject, bodies)
    } else {
        resolver.choose(subject, meanings)
    }
}

/// One side's body, with the merged indentation and the merged comment. Empty if that side lacks the piece.
pub fn with_body_of(
    side: usize,
    resolver: &ConflictResolver<'_>,
    subject: &Subject,
    versions: &PieceVersions<'_>,
) -> String {
    let Some(chosen) = &versions[side] else { return String::new() };
    let pieces = versions.each_ref().map(|piece| piece.as_ref().unwrap_or(chosen));
    let indents = pieces.map(Piece::indent);
    let indent = indents[resolver.choose_silently(subject, indents)];
    [indent, chosen.body(), &merge_tails(resolver, subject, pieces.map(Piece::tail))].concat()
}

/// Merges what follows a piece on its line. Two comments are no conflict, and are both kept.
fn merge_tails(resolver: &ConflictResolver<'_>, subject: &Subject, tails: [&str; 3]) -> String {
    let comments @ [_, ours, theirs] = tails.map(str::trim);
    if ours == theirs {
        return tails[resolver.choose_silently(subject, tails)].to_owned();
    }
    match resolver.choose_trivially(subject, &comments) {
        Some(side) => tails[side].to_owned(),
        None if ours.is_empty() => tails[THEIRS].to_owned(),
        None => tails[OURS].replacen(ours, format!("{ours} {theirs}").trim_end(), 1),
    }
}

/// Merges a piece that has no value, and so is only ever there or not.
pub fn merge_by_presence(resolver: &ConflictResolver<'_>, subject: &Subject, versions: &PieceVersions<'_>) -> String {
    with_body_of(choose_by_meaning(resolver, subject, versions, |_| ()), resolver, subject, versions)
}

/// Merges text that holds no objects, line by line.
pub fn merge_trivia(resolver: &ConflictResolver<'_>, subject: &Subject, texts: [&str; 3]) -> String {
    let lists = texts.map(|text| pieces::trivia(text).collect());
    let mut merged = String::new();
    for piece in align(lists, |_, both_moved| !both_moved && resolver.includes(subject)) {
        let line = merge_by_presence(resolver, subject, &piece.versions);
        // Each side may have added a last line with no end.
        if !line.is_empty() && !merged.is_empty() && !merged.ends_with(['\r', '\n']) {
            merged += texts.into_iter().find_map(|text| lines::break_near(text, 0)).unwrap_or("\n");
        }
        merged += &line;
    }
    merged
}

/// Merges an object's text, property by property.
///
/// `position_from` is the side whose `Pos` must be taken, since it goes with the zone. The `deferred` properties are
/// never a conflict here, since the caller sets their values afterwards.
pub fn merge_object(
    resolver: &ConflictResolver<'_>,
    subject: &Subject,
    object: [&Piece<'_>; 3],
    position_from: Option<usize>,
    deferred: &[&str],
) -> String {
    if let Some(side) = resolver.choose_trivially(subject, &object.map(|piece| piece.text))
        && position_from.is_none_or(|position_from| position_from == side)
    {
        return object[side].text.to_owned();
    }
    let mut merged = String::new();
    let aligned = align(object.map(Piece::inner), |_, both_moved| !both_moved && resolver.includes(subject));
    for AlignedPiece { id, versions } in aligned {
        let side = if let Some(side) = position_from
            && id == PieceId::of_property(POS)
        {
            side
        } else if deferred.iter().any(|name| id == PieceId::of_property(name)) {
            resolver.choose_silently(subject, bodies(&versions))
        } else if matches!(id, PieceId::Other(Kind::Property, _)) {
            choose_by_meaning(resolver, subject, &versions, property_values)
        } else if matches!(id, PieceId::Other(Kind::Opening | Kind::Closing, _)) {
            choose_by_meaning(resolver, subject, &versions, |tag| Scanner::new(tag, 0).tag().words.to_lowercase())
        } else {
            choose_by_meaning(resolver, subject, &versions, |_| ())
        };
        // The property before this one may have been the last on its side, and have no semicolon.
        let is_property = versions[side].as_ref().is_some_and(|piece| piece.is(Kind::Property));
        if is_property && !merged.ends_with([';', ']', '\r', '\n']) {
            merged.push(';');
        }
        merged += &with_body_of(side, resolver, subject, &versions);
    }
    merged
}

fn property_values(statement: &str) -> Vec<NormalizedValue> {
    let mut property = PropertyText::default();
    property.read(&mut Scanner::new(statement, 0));
    property.strings(statement).iter().map(|value| NormalizedValue::of(value)).collect()
}

/// An object's text with these numbers in a property. One that is `None`, or that is there already, keeps its spelling.
/// A property that the object lacks is added only if `is_needed`, with 0 for each `None`.
pub fn with_values(text: String, name: &str, wanted: &[Option<String>], is_needed: bool) -> String {
    let Some(start) = text.find('[') else { return text };
    let object = ObjectText::scan(&text, start..text.len());
    let property = object.find(name);
    let old_values = property.map(|property| property.strings(&text)).unwrap_or_default();
    let mut values = Vec::new();
    for (index, new) in wanted.iter().enumerate() {
        values.push(match (old_values.get(index), new) {
            (Some(old), Some(new)) if NormalizedValue::of(old) == NormalizedValue::of(new) => old.clone(),
            (_, Some(value)) | (Some(value), None) => value.clone(),
            (None, None) => "0".to_owned(),
        });
    }
    let splices = match property {
        Some(property) => object.replace_strings(property, &values),
        None if is_needed => vec![object.add_property(name, &values)],
        None => Vec::new(),
    };
    splice::apply(&text, splices)
}
