//! The three ways of cutting text into pages must find the same in any text.

use std::sync::Arc;

use engine_base::lines::{self, Span};
use engine_base::progress::Stage;

use super::parallel;
use super::sequential::{ZonePages, read_zones};
use super::sharing::SharingReader;
use crate::ids::ObjectId;

const LINES: [&str; 14] = [
    "[zone 1\\]\r\n",
    "[\\zone 1]\n",
    "[zone 2\\]\n",
    "[\\zone 2]\r",
    "[zone 2]\n",
    "[zone1\\]\n",
    "[rock\\]\n",
    "[\\rock]\n",
    "  Pos = 1; 2; 3;\n",
    "// ё\n",
    "[zoneobjects\\] mesh rock 'rock.x';\n",
    "prose [\\zone 1] ",
    "[rock\\] Pos = 4; 5; 6; [\\rock] ",
    "\n",
];

fn random_lines(rng: &mut fastrand::Rng, lines: usize) -> Vec<String> {
    let odd = rng.usize(2..60);
    let line = |at| match rng.usize(..odd) {
        0 => LINES[rng.usize(..LINES.len())].to_owned(),
        _ => format!("  [tree\\]\r\n    Pos = {at}; 0; 0;\r\n  [\\tree]\r\n"),
    };
    [LINES[0].to_owned()].into_iter().chain((0..lines).map(line)).collect()
}

/// All that was read, wherever the pages end.
fn meaning(zones: &ZonePages) -> Vec<String> {
    let mut start = 0;
    let mut found = Vec::new();
    for (zone, pages) in zones.iter().enumerate() {
        for content in pages.iter().map(|page| &page.content) {
            let at =
                |span: &Span| format!("{zone} {:?} {:?}", content.zone_number, start + span.start..start + span.end);
            for row in &content.rows {
                found.push(format!(
                    "{} {:?} {:?}",
                    at(&row.span()),
                    content.types[row.type_index as usize],
                    row.transform
                ));
            }
            found.extend(content.damage.iter().map(|damage| format!("{} {:?}", at(&damage.span), damage.fault)));
            found
                .extend(content.declarations.iter().map(|(span, declaration)| format!("{} {declaration:?}", at(span))));
            found.extend(content.zone_opening.iter().chain(&content.zone_closing).map(at));
            start += content.length;
        }
    }
    found.sort();
    found.push(start.to_string());
    found
}

#[test]
fn every_way_of_reading_finds_the_same() {
    let mut rng = fastrand::Rng::with_seed(2008);
    let mut shared = 0;
    for _ in 0..80 {
        let mut lines = random_lines(&mut rng, 700);
        let old = Arc::new(lines.concat());
        let mut next_id = 0;
        let known = parallel::read_zones(&old, 0, rng.usize(200..3000), &mut next_id).unwrap();
        assert_eq!(meaning(&known), meaning(&read_zones(&old, 0, |_| ObjectId(0))), "{old}");
        for _ in 0..3 {
            let at = rng.usize(1..690);
            let length = rng.usize(..3);
            lines.splice(at..at + length, (0..rng.usize(..3)).map(|_| LINES[rng.usize(..LINES.len())].to_owned()));
        }
        let new = Arc::new(lines.concat());
        let mut reader = SharingReader::new(known.iter().flatten(), next_id);
        let mut at = 0;
        let stage = Stage::begin("", 0);
        for end in (0..new.len()).step_by(rng.usize(100..9000)).map(|at| lines::next(&new, new.floor_char_boundary(at)))
        {
            at += reader.read(&new[at..end], false, &stage).unwrap();
        }
        reader.read(&new[at..], true, &stage).unwrap();
        let like = reader.zones;
        assert_eq!(meaning(&like), meaning(&read_zones(&new, 0, |_| ObjectId(0))), "{old}\n{new}");
        let ids: Vec<_> = like.iter().flatten().flat_map(|page| &page.ids).collect();
        assert_eq!(ids.iter().collect::<foldhash::HashSet<_>>().len(), ids.len());
        shared += like.iter().flatten().filter(|page| Arc::strong_count(page) > 1).count();
    }
    assert!(shared > 1000, "only {shared} pages were shared");
}
