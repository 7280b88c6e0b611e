//! Text that could not be understood.

use engine_base::lines::{self, Span};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::damage::Fault;
use engine_map::syntax::number;
use engine_map::syntax::scanner::{Scanner, is_name, is_name_letter};
use engine_map::syntax::splice::Splice;
use engine_map::{Map, Spot, Zone};

use super::{Rule, Scope};
use crate::check::findings::Findings;
use crate::check::{Anchor, Fix, Problem};
use crate::commands::Command;
use crate::wording::counted;

pub const RULE: Rule = Rule {
    codes: &[
        ("syntax", "Text that fits no rule"),
        ("unclosed-tag", "Tags that are not closed"),
        ("mismatched-tag", "Closing tags that close nothing"),
        ("bad-value", "Bad values"),
    ],
    scope: Scope::Zone(|zone, findings| report(Some(zone), zone.damage(), findings)),
    fixes,
};

/// Of one zone. A file that is no map at all has one on every line, and each takes many times the memory of its text.
const MOST_REPORTED: usize = 10_000;

pub fn report(zone: Option<&Zone>, mut damage: impl Iterator<Item = (Spot, Fault)>, findings: &mut Findings<'_>) {
    let map = &findings.level.map;
    let mut in_conflict = false;
    for (spot, fault) in damage.by_ref().take(MOST_REPORTED) {
        // A conflict has three or four markers, and is one problem.
        let is_reported = fault == Fault::ConflictRest && in_conflict;
        if matches!(fault, Fault::ConflictStart | Fault::ConflictRest) {
            in_conflict = !map.text_at(&spot).starts_with('>') && (in_conflict || fault == Fault::ConflictStart);
        }
        if !is_reported {
            let message = fault.message(map.text_at(&spot));
            findings.error(fault.code(), zone, Anchor::Text(spot), message);
        }
    }
    if let Some((spot, _)) = damage.next() {
        let message =
            format!("{} from here on could not be understood either", counted(1 + damage.count(), "more place"));
        findings.error("syntax", zone, Anchor::Text(Spot { span: spot.span.start..spot.span.start, ..spot }), message);
    }
}

fn fixes(problem: &Problem, level: &Level) -> Option<Vec<Fix>> {
    let (Anchor::Text(spot), map) = (&problem.anchor, &level.map) else { return None };
    let page = map.pages_of(spot.zone).get(spot.page)?;
    let (text, own) = (page.text(), page.text().get(spot.span.clone())?);
    let fix = |label: &str, splices: Vec<Splice>| Fix::new(label, in_page(map, spot, splices));
    let replace = |text: String| vec![Splice { span: spot.span.clone(), text }];
    if problem.code == "unclosed-tag" {
        return Some(vec![close(map, spot)?]);
    }
    let fault = page
        .content
        .damage
        .iter()
        .find(|damage| damage.span == spot.span)
        .map_or(Fault::CommasBetweenValues, |it| it.fault);
    Some(match fault {
        Fault::MismatchedTag => {
            // Beside other damage, it may be all that is left of a lost opening tag.
            let mut damage = map.pages_of(spot.zone).iter().flat_map(|page| &page.content.damage);
            vec![
                fix("Remove the tag", vec![Splice::remove(text, &spot.span)])
                    .safe_if(damage.all(|it| it.fault == fault)),
            ]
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
        Fault::OutsideAnObject if lines::is_last_on_line(text, spot.span.end) => {
            vec![fix("Make it a comment", replace(format!("// {own}")))]
        }
        Fault::ConflictStart => {
            let [ours, theirs] = sides_of_conflict(text, spot.span.start)?;
            let keep = |side: &Span| {
                vec![Splice {
                    span: spot.span.start..lines::next(text, theirs.end),
                    text: text[side.clone()].to_owned(),
                }]
            };
            vec![fix("Keep our side", keep(&ours)), fix("Keep their side", keep(&theirs))]
        }
        _ => return None,
    })
}

/// A tag that was written with the other slash, put right.
fn with_backslash(tag: &str) -> Option<String> {
    let inner = tag.strip_prefix('[')?.strip_suffix(']')?.trim();
    let words = inner.strip_prefix('/').or(inner.strip_suffix('/'))?;
    (!words.trim().is_empty() && words.split_whitespace().all(|word| word.chars().all(is_name_letter)))
        .then(|| tag.replace('/', "\\"))
}

fn in_page(map: &Map, spot: &Spot, splices: Vec<Splice>) -> Command {
    let offset = map.page_offset(spot);
    let shifted = splices.into_iter().map(|it| Splice { span: it.span.start + offset..it.span.end + offset, ..it });
    Command::Text(spot.zone, shifted.collect())
}

/// The closing tag goes after the last thing that the open one holds.
fn close(map: &Map, opening: &Spot) -> Option<Fix> {
    let zone = map.zone(opening.zone?)?;
    let (text, content) = (zone.pages()[opening.page].text(), &zone.pages()[opening.page].content);
    let (page, end) = match zone.object_at(opening) {
        Some(object) => (opening.page, opening.span.start + object.text().len()),
        None if *opening == zone.spot() => {
            // An open object would come to hold the zone's closing tag, so that is closed first.
            let last = zone.pages().last()?;
            let is_clear = last.content.damage.iter().all(|damage| damage.fault != Fault::UnclosedTag);
            is_clear.then_some((zone.pages().len() - 1, last.content.last_token_end))?
        }
        None => {
            let next = content
                .rows
                .iter()
                .map(|row| row.span().start)
                .find(|start| *start > opening.span.start)
                .unwrap_or(text.len());
            let declared = content
                .declarations
                .iter()
                .map(|(span, _)| span.end)
                .rfind(|end| (opening.span.end..=next).contains(end));
            (opening.page, declared.unwrap_or(opening.span.end))
        }
    };
    let (indent, words) = (lines::indent(text, opening.span.start), Scanner::new(text, opening.span.start).tag().words);
    let (text, tag) = (zone.pages()[page].text(), format!("[\\{words}]"));
    // A closing tag that is only misspelt is put right rather than left beside a new one.
    // That takes judgement, since the opening tag may be the wrong one, or two objects may have run together.
    let damage = zone.pages()[page].content.damage.iter();
    let stray = damage.filter(|it| it.span.end == end).find(|it| match it.fault {
        Fault::MalformedTag => with_backslash(&text[it.span.clone()]).is_some_and(|it| it.starts_with("[\\")),
        fault => fault == Fault::MismatchedTag,
    });
    let line_break = lines::break_near(text, end).unwrap_or(map.usual_line_break());
    let splice = match stray {
        Some(stray) => Splice { span: stray.span.clone(), text: tag.clone() },
        None if lines::is_last_on_line(text, end) => {
            Splice::lines_after(text, end, &format!("{indent}{tag}{line_break}"), line_break)
        }
        None => Splice::insert(end, format!(" {tag}")),
    };
    Some(
        Fix::new(format!("Close it with {tag}"), in_page(map, &Spot { page, ..opening.clone() }, vec![splice]))
            .safe_if(stray.is_none()),
    )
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
