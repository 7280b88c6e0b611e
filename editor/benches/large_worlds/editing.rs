//! Work in an open map: on a document alone, and in the editor's whole interface with no window.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use editor_edit::commands::{Command, Motion};
use editor_session::document::{Choose, Document, Search};
use editor_session::settings::SettingsFolder;
use editor_ui::{Editor, Launch};
use eframe::egui::{Event, Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use engine_base::space::Ray;
use engine_map::ObjectId;
use glam::DVec3;

use crate::report::{Cell, heading, median, row, time, timed};
use crate::worlds::{COLUMNS, CROWDINGS, MILLION, Worlds};

const SMALL_RUNS: usize = 501;
const LARGE_RUNS: usize = 7;
const MANY: usize = 100_000;

pub fn run(worlds: &Worlds) -> Result<()> {
    let mut columns = Vec::new();
    for per_zone in CROWDINGS {
        let (map, mut cells) = (worlds.map(MILLION, per_zone)?, Vec::new());
        let mut documents = [open(&map)?, open(&worlds.map(10_000, per_zone)?)?];
        for (large, small) in small_work(&mut documents)? {
            let Cell(text, is_met) = Cell::relative(large, time, Some(small), 2.0);
            cells.push(Cell(text, is_met.map(|it| it && large < 1e-3)));
        }
        for step in [1, MILLION / MANY] {
            cells.extend(large_work(&mut documents[0], step)?.map(|seconds| Cell::under(seconds, 0.2)));
        }
        drop(documents);
        let [select_all, panels] = interface(&map)?;
        columns.push(cells.into_iter().chain([Cell::under(select_all, 0.2), Cell::under(panels, 4e-3)]));
    }
    heading(&COLUMNS);
    let small = ["one edit", "its undo", "one pick"].map(|work| (work.to_owned(), "1 ms, and 2x that at 10,000"));
    let large = ["the first 100,000", "every tenth object"].map(|which| {
        [format!("move {which}"), "undo that".to_owned(), "delete them".to_owned(), "undo that".to_owned()]
            .map(|it| (it, "200 ms"))
    });
    let rest = [
        ("select all".to_owned(), "200 ms"),
        ("the panels, with all selected and the list filtered".to_owned(), "4 ms"),
    ];
    for (work, target) in small.into_iter().chain(large.into_iter().flatten()).chain(rest) {
        row(&[&work, target], columns.iter_mut().flat_map(Iterator::next));
    }
    Ok(())
}

fn open(map: &Path) -> Result<Document> {
    let mut document = Document::open(map, None)?;
    catch_up(&mut document);
    Ok(document)
}

fn catch_up(document: &mut Document) {
    while document.is_loading() || document.is_checking() {
        document.catch_up();
    }
}

/// An edit, its undo and a pick, each of another object anywhere in the map, in both documents in turn.
fn small_work(documents: &mut [Document; 2]) -> Result<[(f64, f64); 3]> {
    let (mut samples, mut chance) = (<[[Vec<f64>; 2]; 3]>::default(), fastrand::Rng::with_seed(1));
    for side in (0..SMALL_RUNS).flat_map(|_| 0..2) {
        let document = &mut documents[side];
        let zone = chance.choice(document.level().map.zones()).context("no zones")?.clone();
        let object = zone.object(chance.usize(1..zone.object_count())).context("no objects")?;
        let (origin, target) = (
            object.world_transform().pos + DVec3::new(10.0, 20.0, 40.0),
            object.world_transform().pos + DVec3::Y * 0.5,
        );
        let ray = Ray { origin, direction: (target - origin).normalize() };
        samples[2][side].push(timed(|| document.scene().pick(&ray, 0.0).and_then(|hit| hit.object).context("a miss"))?);
        document.choose(Choose::Only(vec![object.id()]));
        let mut search = Some(Search::of(&zone, "prop3", None));
        let mut follow = |document: &mut Document| {
            catch_up(document);
            search = Some(Search::of(document.current_zone().context("no zone")?, "prop3", search.take()));
            Ok(document.tally(None))
        };
        let nudge = Command::Arrange(vec![object.id()], Motion::Nudge(DVec3::X * 0.5));
        samples[0][side].push(timed(|| document.execute(&nudge).map_err(Into::into).and_then(|_| follow(document)))?);
        samples[1][side].push(timed(|| {
            document.undo();
            follow(document)
        })?);
    }
    Ok(samples.map(|sides| sides.map(median).into()))
}

/// Moving 100,000 that lie `step` apart in the file, its undo, deleting them, and its undo. The checks follow later.
fn large_work(document: &mut Document, step: usize) -> Result<[f64; 4]> {
    let all = document.level().map.zones().iter().flat_map(|zone| zone.objects()).filter(|it| !it.is_terrain());
    let ids: Vec<ObjectId> = all.map(|object| object.id()).step_by(step).take(MANY).collect();
    document.choose(Choose::Only(ids.clone()));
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
    let [[moving, unmoving], [deleting, undeleting]] = samples.map(|pair| pair.map(median));
    Ok([moving, unmoving, deleting, undeleting])
}

/// From Ctrl+A to the end of the frame that shows it, less drawing the viewport, and then a frame that does not draw it.
fn interface(map: &Path) -> Result<[f64; 2]> {
    let launch = Launch {
        map: Some(map.to_owned()),
        root: None,
        settings: SettingsFolder(None),
        safekeeping: None,
        manual: Default::default(),
    };
    let (builder, device) =
        (Harness::builder().with_accessibility_check(false).with_size([1920.0, 1080.0]), std::cell::OnceCell::new());
    let mut harness = builder.wgpu().build_eframe(|it| {
        let state = it.wgpu_render_state.as_ref().expect("the harness was asked for wgpu");
        device.get_or_init(|| state.device.clone());
        Editor::new(&it.egui_ctx, state, launch).expect("a blank map needs nothing that can fail")
    });
    let settle = |harness: &mut Harness<'_, Editor>| {
        while {
            harness.run_steps(3);
            harness.state().is_busy()
        } {}
        anyhow::Ok(device.get().context("no device")?.poll(eframe::wgpu::PollType::wait_indefinitely())?)
    };
    settle(&mut harness)?;
    harness.get_by_label("Search by type, index or property").click();
    settle(&mut harness)?;
    harness.event(Event::Text("prop3".to_owned()));
    let mut selecting = Vec::new();
    for _ in 0..LARGE_RUNS {
        harness.key_press(Key::Enter);
        harness.key_press(Key::Escape);
        settle(&mut harness)?;
        ensure!(harness.state().document().selection().is_empty());
        let press = |pressed| Event::Key {
            key: Key::A,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::COMMAND,
        };
        harness.input_mut().events.extend([true, false].map(press));
        let before = harness.state().time_drawing();
        let frames = timed(|| {
            harness.run_steps(2);
            Ok(())
        })?;
        selecting.push(frames - (harness.state().time_drawing() - before).as_secs_f64());
        settle(&mut harness)?;
        ensure!(harness.state().document().selection().len() == MILLION);
    }
    ensure!(harness.query_by_label("Select them").is_some(), "the list is not filtered");
    let frame = |_| {
        timed(|| {
            harness.step();
            Ok(harness.ctx.tessellate(harness.output().shapes.clone(), 1.0))
        })
    };
    Ok([median(selecting), median((0..101).map(frame).collect::<Result<_>>()?)])
}
