//! Work in an open map: on a document alone, and in the editor's whole interface with no window.

use std::path::Path;

use anyhow::{Context, Result};
use editor_edit::commands::{Command, Motion};
use editor_session::document::{Document, Search, SelectionChange};
use engine_base::space::Ray;
use engine_map::ObjectId;
use glam::DVec3;

use crate::interface::Interface;
use crate::report::{Cell, heading, median, row, time, timed};
use crate::worlds::{COLUMNS, MILLION, OBJECTS_PER_ZONE, Worlds};

const SMALL_RUNS: usize = 501;
const LARGE_RUNS: usize = 7;
const MANY: usize = 100_000;

pub fn run(worlds: &Worlds) -> Result<()> {
    let mut columns = Vec::new();
    for per_zone in OBJECTS_PER_ZONE {
        columns.push(measure(worlds, per_zone)?.into_iter());
    }
    heading(&COLUMNS);
    let mut print = |work: &str, target: &str| row(&[work, target], columns.iter_mut().flat_map(Iterator::next));
    for work in ["one edit", "its undo", "one pick"] {
        print(work, "1 ms, and 2x that at 10,000");
    }
    for which in ["the first 100,000", "every tenth object"] {
        for work in [&format!("move {which}"), "undo that", "delete them", "undo that"] {
            print(work, "200 ms");
        }
    }
    print("select all", "200 ms");
    print("the panels, with all selected and the list filtered", "4 ms");
    Ok(())
}

/// One column of the table, from top to bottom.
fn measure(worlds: &Worlds, per_zone: usize) -> Result<Vec<Cell>> {
    let map = worlds.map(MILLION, per_zone)?;
    let mut documents = [open(&map)?, open(&worlds.map(10_000, per_zone)?)?];
    let mut cells = Vec::new();
    for [large, small] in small_work(&mut documents)? {
        let mut cell = Cell::relative(large, time, Some(small), 2.0);
        cell.is_missed |= large >= 1e-3;
        cells.push(cell);
    }
    for step in [1, MILLION / MANY] {
        cells.extend(large_work(&mut documents[0], step)?.map(|seconds| Cell::under(seconds, 0.2)));
    }
    drop(documents);
    let mut interface = Interface::open(&map)?;
    interface.filter_draw_list()?;
    cells.push(Cell::under(interface.time_select_all()?, 0.2));
    cells.push(Cell::under(interface.time_panels()?, 4e-3));
    Ok(cells)
}

pub fn open(map: &Path) -> Result<Document> {
    let mut document = Document::open(map, None)?;
    catch_up(&mut document);
    Ok(document)
}

pub fn catch_up(document: &mut Document) {
    while document.is_loading() || document.is_checking() {
        document.catch_up();
    }
}

/// The median seconds of an edit, its undo and a pick, for each of two documents. The documents take turns, and each
/// run is on another object anywhere in the map.
fn small_work(documents: &mut [Document; 2]) -> Result<[[f64; 2]; 3]> {
    let [mut edits, mut undos, mut picks] = <[[Vec<f64>; 2]; 3]>::default();
    let mut rng = fastrand::Rng::with_seed(1);
    for side in (0..SMALL_RUNS).flat_map(|_| 0..2) {
        let document = &mut documents[side];
        let zone = rng.choice(document.level().map.zones()).context("no zones")?.clone();
        let object = zone.object(rng.usize(1..zone.object_count())).context("no objects")?;
        let origin = object.world_transform().pos + DVec3::new(10.0, 20.0, 40.0);
        let target = object.world_transform().pos + DVec3::Y * 0.5;
        let ray = Ray { origin, direction: (target - origin).normalize() };
        picks[side].push(timed(|| document.scene().pick(&ray, 0.0).and_then(|hit| hit.object).context("a miss"))?);
        document.change_selection(SelectionChange::Only(vec![object.id()]));
        let mut search = Some(Search::of(&zone, "prop3", None));
        let mut update_panels = |document: &mut Document| {
            catch_up(document);
            search = Some(Search::of(document.current_zone().context("no zone")?, "prop3", search.take()));
            Ok(document.tally(None))
        };
        let nudge = Command::Arrange(vec![object.id()], Motion::Nudge(DVec3::X * 0.5));
        edits[side].push(timed(|| {
            document.execute(&nudge)?;
            update_panels(document)
        })?);
        undos[side].push(timed(|| {
            document.undo();
            update_panels(document)
        })?);
    }
    Ok([edits, undos, picks].map(|sides| sides.map(median)))
}

/// The median seconds of moving 100,000 objects that lie `step` apart in the file, its undo, deleting them, and its
/// undo. The checks that follow are not timed.
fn large_work(document: &mut Document, step: usize) -> Result<[f64; 4]> {
    let all = document.level().map.zones().iter().flat_map(|zone| zone.objects()).filter(|object| !object.is_terrain());
    let ids: Vec<ObjectId> = all.map(|object| object.id()).step_by(step).take(MANY).collect();
    document.change_selection(SelectionChange::Only(ids.clone()));
    let commands = [Command::Arrange(ids.clone(), Motion::by(DVec3::new(5.0, 0.0, 3.0))), Command::Remove(ids)];
    let mut samples = <[[Vec<f64>; 2]; 2]>::default();
    for _ in 0..LARGE_RUNS {
        for (command, [done, undone]) in commands.iter().zip(&mut samples) {
            done.push(timed(|| Ok(document.execute(command)?))?);
            catch_up(document);
            undone.push(timed(|| Ok(document.undo()))?);
            catch_up(document);
        }
    }
    let [[moving, undoing_move], [deleting, undoing_delete]] = samples.map(|pair| pair.map(median));
    Ok([moving, undoing_move, deleting, undoing_delete])
}
