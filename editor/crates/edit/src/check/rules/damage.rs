//! Text that could not be understood.

use engine_base::lines::{self, Span};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::damage::Fault;
use engine_map::syntax::number;
use engine_map::syntax::scanner::{Scanner, is_name, is_name_letter};
use engine_map::syntax::splice::Splice;
use engine_map::{Map, TextSpan, Zone};

use crate::check::findings::Findings;
use crate::check::problem::{Anchor, Fix, Problem};
use crate::check::rule::{Check, Code, Rule};
use crate::commands::Command;
use crate::commands::text_diff::shifted;
use crate::wording::counted;

pub const RULE: Rule = Rule {
    codes: &[
        Code::error("syntax", "Text that fits no rule"),
        Code::error("unclosed-tag", "Tags that are not closed"),
        Code::error("mismatched-tag", "Closing tags that close nothing"),
        Code::error("bad-value", "Bad values"),
    ],
    checks: &[Check::Zone(check)],
    fixes,
};

/// The most problems reported for one zone. A file that is no map at all has one on every line, and each takes many
/// times the memory of its text.
const MOST_REPORTED: usize = 10_000;

fn check(zone: &Zone, findings: &mut Findings<'_>) {
    report(Some(zone), zone.damage(), findings);
}

/// Reports the damage of a zone, or that above the first.
pub fn report(zone: Option<&Zone>, mut damage: impl Iterator<Item = (TextSpan, Fault)>, findings: &mut Findings<'_>) {
    let map = &findings.level.map;
    let mut in_conflict = false;
    for (span, fault) in damage.by_ref().take(MOST_REPORTED) {
        // A conflict has three or four markers, and is one problem.
        let is_reported = fault == Fault::ConflictRest && in_conflict;
        if matches!(fault, Fault::ConflictStart | Fault::ConflictRest) {
            in_conflict = !map.text_at(&span).starts_with('>') && (in_conflict || fault == Fault::ConflictStart);
        }
        if !is_reported {
            let message = fault.message(map.text_at(&span));
            findings.error(fault.code(), zone, Anchor::Text(span), message);
        }
    }
    if let Some((span, _)) = damage.next() {
        let message =
            format!("{} from here on could not be understood either", counted(1 + damage.count(), "more place"));
        findings.error(
            "syntax",
            zone,
            Anchor::Text(TextSpan { bytes: span.bytes.start..span.bytes.start, ..span }),
            message,
        );
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let Anchor::Text(span) = &problem.anchor else { return None };
    let map = &level.map;
    let page = map.pages_of(span.zone).get(span.page)?;
    let text = page.text();
    let own = text.get(span.bytes.clone())?;
    let fix = |label: &str, splices: Vec<Splice>| Fix::new(label, in_page(map, span, splices));
    let replace = |text: String| vec![Splice { span: span.bytes.clone(), text }];
    if problem.code == "unclosed-tag" {
        return Some(vec![close(map, span)?]);
    }
    // The bad values of a terrain are not among the page's damage, and may have commas too.
    let damage = page.content.damage.iter().find(|damage| damage.span == span.bytes);
    let fault = damage.map_or(Fault::CommasBetweenValues, |damage| damage.fault);
    Some(match fault {
        Fault::MismatchedTag => {
            // Beside other damage, it may be all that is left of a lost opening tag.
            let mut all_damage = map.pages_of(span.zone).iter().flat_map(|page| &page.content.damage);
            let is_only_kind = all_damage.all(|damage| damage.fault == fault);
            vec![fix("Remove the tag", vec![Splice::remove(text, &span.bytes)]).safe_if(is_only_kind)]
        }
        Fault::CommasBetweenValues => {
            let (name, values) = own.split_once('=').filter(|(_, values)| values.contains(','))?;
            let mended = values.replace(if values.contains(", ") { ", " } else { "," }, "; ");
            let is_sure = mended.split_terminator(';').all(|value| number::parse(value.trim()).is_some())
                && values.contains(", ");
            vec![fix("Use semicolons", replace(format!("{name}={mended}"))).safe_if(is_sure)]
        }
        Fault::MalformedTag => vec![fix("Use a backslash", replace(with_backslash(own)?)).safe_if(true)],
        Fault::NotAProperty => {
            let (name, values) = own.split_once(lines::is_space).filter(|(name, _)| is_name(name))?;
            vec![fix("Put = after the name", replace(format!("{name} = {values}")))]
        }
        Fault::OutsideAnObject if lines::is_last_on_line(text, span.bytes.end) => {
            vec![fix("Make it a comment", replace(format!("// {own}")))]
        }
        Fault::ConflictStart => {
            let [ours, theirs] = sides_of_conflict(text, span.bytes.start)?;
            let keep = |side: &Span| {
                vec![Splice {
                    span: span.bytes.start..lines::next(text, theirs.end),
                    text: text[side.clone()].to_owned(),
                }]
            };
            vec![fix("Keep our side", keep(&ours)), fix("Keep their side", keep(&theirs))]
        }
        // The many other faults have no likely repair.
        _ => return None,
    })
}

/// A tag that was written with the other slash, put right.
fn with_backslash(tag: &str) -> Option<String> {
    let inner = tag.strip_prefix('[')?.strip_suffix(']')?.trim();
    let words = inner.strip_prefix('/').or(inner.strip_suffix('/'))?;
    let is_tag = !words.trim().is_empty() && words.split_whitespace().all(|word| word.chars().all(is_name_letter));
    if is_tag { Some(tag.replace('/', "\\")) } else { None }
}

/// The command that makes splices whose spans count from the start of the page of `span`.
fn in_page(map: &Map, span: &TextSpan, splices: Vec<Splice>) -> Command {
    let offset = map.page_offset(span);
    Command::Text(span.zone, splices.into_iter().map(|splice| shifted(splice, offset)).collect())
}

/// The fix for an unclosed tag. The closing tag goes after the last thing that the open one holds.
fn close(map: &Map, opening: &TextSpan) -> Option<Fix> {
    let zone = map.zone(opening.zone?)?;
    let opening_text = zone.pages()[opening.page].text();
    let indent = lines::indent(opening_text, opening.bytes.start);
    let tag = format!("[\\{}]", Scanner::new(opening_text, opening.bytes.start).tag().words);
    let (page, end) = end_of_contents(zone, opening)?;
    let text = zone.pages()[page].text();
    // A closing tag that is only misspelt is put right rather than left beside a new one.
    // That takes judgement, since the opening tag may be the wrong one, or two objects may have run together.
    let stray = zone.pages()[page].content.damage.iter().filter(|damage| damage.span.end == end).find(|damage| {
        let is_closing_tag = || with_backslash(&text[damage.span.clone()]).is_some_and(|tag| tag.starts_with("[\\"));
        damage.fault == Fault::MismatchedTag || (damage.fault == Fault::MalformedTag && is_closing_tag())
    });
    let line_break = lines::break_near(text, end).unwrap_or(map.usual_line_break());
    let splice = match stray {
        Some(stray) => Splice { span: stray.span.clone(), text: tag.clone() },
        None if lines::is_last_on_line(text, end) => {
            Splice::lines_after(text, end, &format!("{indent}{tag}{line_break}"), line_break)
        }
        None => Splice::insert(end, format!(" {tag}")),
    };
    let command = in_page(map, &TextSpan { page, ..opening.clone() }, vec![splice]);
    Some(Fix::new(format!("Close it with {tag}"), command).safe_if(stray.is_none()))
}

/// The page, and the offset in it, at which the contents of an unclosed object, zone or list of declarations end.
fn end_of_contents(zone: &Zone, opening: &TextSpan) -> Option<(usize, usize)> {
    if let Some(object) = zone.object_at(opening) {
        return Some((opening.page, opening.bytes.start + object.text().len()));
    }
    if *opening == zone.text_span() {
        // An open object would come to hold the zone's closing tag, so that must be closed first.
        let last = zone.pages().last()?;
        if last.content.damage.iter().any(|damage| damage.fault == Fault::UnclosedTag) {
            return None;
        }
        return Some((zone.pages().len() - 1, last.content.last_token_end));
    }
    let page = &zone.pages()[opening.page];
    let mut object_starts = page.content.rows.iter().map(|row| row.span().start);
    let next_object = object_starts.find(|start| *start > opening.bytes.start).unwrap_or(page.text().len());
    let mut declaration_ends = page.content.declarations.iter().map(|(span, _)| span.end);
    let last_declaration = declaration_ends.rfind(|end| (opening.bytes.end..=next_object).contains(end));
    Some((opening.page, last_declaration.unwrap_or(opening.bytes.end)))
}

/// The lines of each side, if the conflict ends within this text.
fn sides_of_conflict(text: &str, start: usize) -> Option<[Span; 2]> {
    let next_marked = |from: usize, marks: &[&str]| {
        let mut starts =
            std::iter::successors(Some(from), |at| Some(lines::next(text, *at)).filter(|next| *next < text.len()));
        starts.find(|at| marks.iter().any(|mark| text[*at..].starts_with(mark)))
    };
    let ours = lines::next(text, start)..next_marked(start, &["|||||||", "======="])?;
    let theirs = lines::next(text, next_marked(ours.end, &["======="])?);
    Some([ours, theirs..next_marked(theirs, &[">>>>>>>"])?])
}
