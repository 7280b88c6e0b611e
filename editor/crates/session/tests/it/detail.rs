//! Levels of detail must leave the picture as it was.

use editor_testing::pictures::share_wrong;
use editor_testing::{Project, forest};
use engine_level::scene::{Camera, Placed, Scene};
use engine_render::{Content, Gpu, Quality, Renderer, Stats, Target, View};
use glam::DVec3;
use image::RgbaImage;

struct Studio {
    renderer: Renderer,
    target: Target,
    all: Vec<Placed>,
    grounds: Vec<Placed>,
}

impl Studio {
    fn new(map: &str, quality: Quality) -> Self {
        let project = Project::new(map);
        let gpu = Gpu::headless().unwrap();
        let all = Scene::of(&project.level()).placed().collect::<Vec<_>>();
        let grounds = all.iter().filter(|placed| placed.batch.ground.is_some()).cloned().collect();
        Self { target: Target::new(&gpu, [480, 272], quality).unwrap(), renderer: Renderer::new(gpu), all, grounds }
    }

    fn draw(&mut self, camera: Camera, placed: &[Placed], lod: bool) -> (RgbaImage, Stats) {
        let view = View { lod, focus: 100.0, ..View::new(camera) };
        let stats = self.renderer.draw(&self.target, &view, Content { placed, ..Content::default() });
        (self.target.read(self.renderer.gpu()).unwrap(), stats)
    }

    /// With levels of detail, without them, and without any objects.
    fn pictures(&mut self, camera: Camera) -> [(RgbaImage, Stats); 3] {
        let all = self.all.clone();
        let grounds = self.grounds.clone();
        [(&all, true), (&all, false), (&grounds, false)].map(|(placed, lod)| self.draw(camera, placed, lod))
    }
}

fn along_the_row() -> Camera {
    Camera::looking_at(DVec3::new(100.0, 60.0, -230.0), DVec3::new(300.0, 0.0, 0.0))
}

fn mean_change(picture: &RgbaImage, bare: &RgbaImage) -> f64 {
    let change = |(own, bare): (&u8, &u8)| f64::from(own.abs_diff(*bare));
    picture.iter().zip(bare.iter()).map(change).sum::<f64>() / picture.len() as f64
}

#[test]
fn a_forest_looks_the_same_with_far_fewer_triangles_and_not_without_its_far_trees() {
    for quality in [Quality::Low, Quality::High] {
        // The edge of the ground is kept out of the picture, since its own levels of detail hang a skirt from it.
        let mut studio = Studio::new(&forest(4, 200).replace("Size = 200; 200;", "Size = 200; 3000;"), quality);
        let [(simple, spent), (full, all), (bare, _)] = studio.pictures(along_the_row());
        assert!(share_wrong(&simple, &full, &bare) <= 0.05, "{}", share_wrong(&simple, &full, &bare));
        assert!(spent.triangles * 3 < all.triangles, "{spent:?} against {all:?}");
        let near =
            studio.all.iter().filter(|placed| placed.batch.ground.is_some() || placed.matrix.translation.x == 0.0);
        let (dropped, _) = studio.draw(along_the_row(), &near.cloned().collect::<Vec<_>>(), false);
        assert!(share_wrong(&dropped, &full, &bare) > 0.05, "{}", share_wrong(&dropped, &full, &bare));
    }
}

#[test]
fn a_crowd_that_is_thinned_out_tints_the_ground_as_much() {
    let mut studio = Studio::new(&forest(12, 300), Quality::Low);
    let camera = Camera::looking_at(DVec3::new(1100.0, 2500.0, -1500.0), DVec3::new(1100.0, 0.0, 0.0));
    let camera = Camera { far: 1e5, ..camera };
    let [(thinned, drawn), (full, all), (bare, _)] = studio.pictures(camera);
    assert!(drawn.instances * 2 < all.instances, "{drawn:?} against {all:?}");
    // The ground has levels of detail of its own.
    let (under_thinned, _) = studio.draw(camera, &studio.grounds.clone(), true);
    let ratio = mean_change(&thinned, &under_thinned) / mean_change(&full, &bare);
    assert!((0.8..1.25).contains(&ratio), "{ratio}");
}

#[test]
fn no_model_pops_on_the_way_to_it() {
    for name in ["oak", "pine", "rock", "cottage", "bridge"] {
        let map = forest(1, 0)
            .replace("mesh oak", "mesh bridge 'Models/bridge.glb'; mesh oak")
            .replace("[\\zone ", &format!("[{name}\\] Rotate = 0; 0.6; 0; [\\{name}] [\\zone "));
        let mut studio = Studio::new(&map, Quality::Low);
        let mut counts = std::collections::BTreeSet::new();
        let object: Vec<_> = studio.all.iter().filter(|placed| placed.batch.ground.is_none()).cloned().collect();
        for step in 0..14 {
            let eye = DVec3::new(0.0, 0.3, -1.0) * 15.0 * 1.35_f64.powi(step);
            let camera = Camera { far: 1e5, ..Camera::looking_at(eye, DVec3::ZERO) };
            let [(simple, stats), (full, _), (bare, _)] = [(&object[..], true), (&object, false), (&[], false)]
                .map(|(placed, lod)| studio.draw(camera, placed, lod));
            counts.insert(stats.triangles);
            let covered = |picture: &RgbaImage| -> Vec<_> {
                let own = picture.enumerate_pixels().filter(|(x, y, pixel)| *pixel != bare.get_pixel(*x, *y));
                own.map(|(x, y, _)| (x, y)).collect()
            };
            let outlines = [covered(&simple), covered(&full)];
            for (own, other) in [(0, 1), (1, 0)].map(|(own, other)| (&outlines[own], &outlines[other])) {
                let is_near =
                    |(x, y): &(u32, u32)| other.iter().any(|pixel| pixel.0.abs_diff(*x).max(pixel.1.abs_diff(*y)) <= 2);
                // A trunk that is thinner than a pixel comes and goes at any level.
                assert!(
                    own.iter().filter(|pixel| !is_near(pixel)).count() <= 2,
                    "the outline of the {name} jumps at {eye}"
                );
            }
        }
        assert!(counts.len() >= 3, "the {name} was only drawn with {counts:?} triangles");
    }
}
