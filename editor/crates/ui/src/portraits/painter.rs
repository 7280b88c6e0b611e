//! The thread that loads models and draws their thumbnails, with a renderer of its own on the window's device.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use anyhow::Context;
use eframe::egui;
use engine_assets::{Additions, AssetError, Assets, LoadMode};
use engine_base::space::{Bounds, facing};
use engine_level::prelude::*;
use engine_level::scene::{Batch, Camera, Placed, Shape};
use engine_render::{Content, Gpu, Quality, Renderer, Target, View};
use glam::{DAffine3, DVec3};
use image::RgbaImage;

use super::Subject;
use super::cache::{Cache, Facts, fingerprint};

/// The side of a thumbnail in pixels. It is twice the size shown, which smooths its edges.
const SIDE: u32 = 144;
const SIDE_BESIDE_FIGURE: u32 = 520;

pub struct Job {
    pub subject: Subject,
    /// The facts of the picture that the asker has already.
    pub known: Option<Facts>,
    pub epoch: u64,
}

pub enum Outcome {
    Painted(RgbaImage, Facts),
    Unchanged,
    Failed(String),
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Job>,
    in_hand: Option<Subject>,
    done: Vec<(Job, Outcome)>,
    is_closed: bool,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    has_work: Condvar,
}

impl Shared {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Painter {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Painter {
    pub fn start(ctx: egui::Context, cache_folder: Option<PathBuf>) -> Self {
        let shared = Arc::<Shared>::default();
        let theirs = shared.clone();
        let thread = std::thread::spawn(move || {
            editor_session::task::lower_own_priority();
            let mut easel = Easel { renderer: None, cache: cache_folder.map(Cache::open), last_reader: None };
            while let Some(job) = next_job(&theirs) {
                let outcome = easel.work(&job);
                let mut queue = theirs.queue();
                queue.in_hand = None;
                queue.done.push((job, outcome));
                ctx.request_repaint();
            }
        });
        Self { shared, thread: Some(thread) }
    }

    pub fn ask(&self, job: Job) {
        let mut queue = self.shared.queue();
        let is_done = queue.done.iter().any(|(done, _)| done.subject == job.subject);
        if !is_done && queue.in_hand.as_ref() != Some(&job.subject) {
            queue.waiting.push_back(job);
            self.shared.has_work.notify_one();
        }
    }

    /// Forgets the jobs that have not begun, since they may be out of sight by now, and gives those that are done.
    pub fn restart_queue(&self) -> Vec<(Job, Outcome)> {
        let mut queue = self.shared.queue();
        queue.waiting.clear();
        std::mem::take(&mut queue.done)
    }

    pub fn is_busy(&self) -> bool {
        let queue = self.shared.queue();
        let is_alive = self.thread.as_ref().is_some_and(|thread| !thread.is_finished());
        is_alive && (queue.in_hand.is_some() || !queue.waiting.is_empty())
    }
}

impl Drop for Painter {
    /// Waits for the thread, which must not be drawing while the graphics driver is unloaded.
    fn drop(&mut self) {
        self.shared.queue().is_closed = true;
        self.shared.has_work.notify_one();
        if self.thread.take().is_some_and(|thread| thread.join().is_err()) {
            log::error!("the thread that makes thumbnails had stopped");
        }
    }
}

fn next_job(shared: &Shared) -> Option<Job> {
    let waited = shared.has_work.wait_while(shared.queue(), |queue| queue.waiting.is_empty() && !queue.is_closed);
    let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
    let job = queue.waiting.pop_front().filter(|_| !queue.is_closed)?;
    queue.in_hand = Some(job.subject.clone());
    Some(job)
}

/// What the thread keeps from one picture to the next.
struct Easel {
    /// It is made when the cache first lacks a picture. Its device is its own, since wgpu cannot resize a window while
    /// another thread submits work to that window's device.
    renderer: Option<(Gpu, Renderer)>,
    cache: Option<Cache>,
    /// It serves each piece of a pack, and is held until the next has loaded, so that a kit's atlas is decoded once.
    last_reader: Option<Reader>,
}

/// A cache that holds one model as its files were at some time.
#[derive(Clone)]
struct Reader {
    assets: Arc<Assets>,
    model: String,
    additions: Additions,
    facts: Facts,
}

impl Reader {
    fn new(Subject { root, model, settings, .. }: &Subject) -> Result<Self, AssetError> {
        let assets = Arc::new(Assets::new(root.clone()));
        let files = [assets.files_of_model(model)?, settings.added_files(&assets)].concat();
        let facts = Facts { triangles: 0, size: [0.0; 3], lacks_files: false, fingerprint: fingerprint(&files), files };
        Ok(Self { assets, model: model.clone(), additions: settings.additions(), facts })
    }

    fn serves(&self, Subject { root, model, settings, .. }: &Subject) -> bool {
        self.assets.root() == root
            && self.model == *model
            && self.additions == settings.additions()
            && self.facts.are_current()
    }
}

impl Easel {
    fn work(&mut self, Job { subject, known, .. }: &Job) -> Outcome {
        if known.as_ref().is_some_and(Facts::are_current) {
            return Outcome::Unchanged;
        }
        if let Some((image, facts)) = self.cache_for(subject).and_then(|cache| cache.read(subject)) {
            return Outcome::Painted(image, facts);
        }
        match self.paint(subject) {
            Ok((image, facts)) => {
                if let Some(cache) = self.cache_for(subject) {
                    cache.write(subject, &image, &facts);
                }
                Outcome::Painted(image, facts)
            }
            Err(error) => Outcome::Failed(format!("{error:#}")),
        }
    }

    fn cache_for(&self, subject: &Subject) -> Option<&Cache> {
        self.cache.as_ref().filter(|_| subject.is_lasting)
    }

    fn paint(&mut self, subject: &Subject) -> anyhow::Result<(RgbaImage, Facts)> {
        let Subject { model: path, settings, clip, .. } = subject;
        let mut reader = match &self.last_reader {
            Some(last) if last.serves(subject) => last.clone(),
            _ => Reader::new(subject)?,
        };
        let model = reader.assets.ask_fitted_model(path, &settings.fit, &reader.additions, LoadMode::Wait);
        let model = model.context("it is not loaded")??.without_parts(&settings.hidden_parts);
        anyhow::ensure!(model.triangle_count() > 0, "{path} has no triangles");
        reader.facts.triangles = model.triangle_count();
        reader.facts.size = (model.bounds().max - model.bounds().min).to_array();
        reader.facts.lacks_files = !model.warnings.is_empty();
        let facts = self.last_reader.insert(reader).facts.clone();

        let shape = match clip {
            Some(clip) => Shape::playing(model, Some(clip), None),
            None => Shape::still(model),
        };
        let (things, side) = match subject.scale_beside_figure {
            Some(scale) => (beside_figure(shape, f64::from_bits(scale)), SIDE_BESIDE_FIGURE),
            None => (vec![(shape, DAffine3::IDENTITY)], SIDE),
        };
        let bounds =
            things.iter().map(|(shape, matrix)| shape.bounds().transformed(matrix)).fold(Bounds::EMPTY, Bounds::union);
        let place =
            |(shape, matrix)| Placed { batch: Arc::new(Batch::single(shape, matrix)), matrix: DAffine3::IDENTITY };
        let placed: Vec<_> = things.into_iter().map(place).collect();
        let view = View { sky: false, lod: false, ..View::new(portrait_camera(bounds, 1.0)) };
        let (gpu, renderer) = match &mut self.renderer {
            Some(made) => made,
            absent => {
                let gpu = Gpu::headless()?;
                absent.insert((gpu.clone(), Renderer::for_thumbnails(gpu)))
            }
        };
        let target = Target::new(gpu, [side; 2], Quality::Low)?;
        renderer.try_draw(&target, &view, Content { placed: &placed, ..Content::default() })?;
        Ok((target.read(gpu)?, facts))
    }
}

/// A shape at a scale, and a person who stands to its left at the height of its origin.
fn beside_figure(shape: Shape, scale: f64) -> Vec<(Shape, DAffine3)> {
    let matrix = DAffine3::from_scale(DVec3::splat(scale));
    let bounds = shape.bounds().transformed(&matrix);
    let feet = DAffine3::from_translation(DVec3::new(bounds.min.x - 0.7, 0.0, bounds.min.z.midpoint(bounds.max.z)));
    let person = engine_runtime::figure().map(|figure| (Shape::still(figure), feet));
    person.into_iter().chain([(shape, matrix)]).collect()
}

/// Frames a box from afar through a narrow lens, which distorts less.
pub fn portrait_camera(bounds: Bounds, aspect: f64) -> Camera {
    let bounds = if bounds.is_empty() { Bounds::around([DVec3::ZERO]) } else { bounds };
    let camera = Camera { vertical_view: 0.4, ..Camera::new(bounds.centre(), facing(0.55, 0.35)) };
    let distance = camera.distance_to_fit(&bounds, aspect).max(1e-6);
    Camera { eye: camera.eye - camera.forward() * distance, near: distance / 100.0, far: distance * 10.0, ..camera }
}
