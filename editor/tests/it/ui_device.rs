//! A graphics device that runs out of memory, or is lost.

use editor_testing::{Project, YARD};
use eframe::egui::Key;
use eframe::wgpu;
use engine_level::scene::{Camera, Scene};
use engine_render::{Content, Gpu, Quality, RenderError, Renderer, Target, View};
use glam::{DQuat, DVec3};

use crate::support::driver::Driver;
use crate::support::window::{CTRL, delete_the_well, lose, type_in_source, yard};

/// Asks for the largest texture that the limits allow, which takes hundreds of gigabytes.
fn exhaust(device: &wgpu::Device) {
    let limits = device.limits();
    let side = limits.max_texture_dimension_2d;
    let depth_or_array_layers = limits.max_texture_array_layers;
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba32Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    texture.create_view(&Default::default());
}

#[test]
fn a_lack_of_memory_is_an_error_after_which_the_device_still_works() {
    let gpu = Gpu::headless().unwrap();
    assert!(matches!(gpu.guarded(|| exhaust(&gpu.device)), Err(RenderError::OutOfMemory)));
    Target::new(&gpu, [8, 8], Quality::Low).unwrap().read(&gpu).unwrap();
}

#[test]
fn drawing_on_a_device_that_can_make_no_more_buffers_is_an_error_and_no_panic() {
    let gpu = Gpu::headless().unwrap();
    let project = Project::new(YARD);
    let placed: Vec<_> = Scene::of(&project.level()).placed().collect();
    let view = View::new(Camera::new(DVec3::new(0.0, 5.0, -20.0), DQuat::IDENTITY));
    let target = Target::new(&gpu, [64, 64], Quality::Low).unwrap();
    let mut renderer = Renderer::new(gpu.clone());
    let mut picture = || {
        renderer.try_draw(&target, &view, Content { placed: &placed, ..Content::default() })?;
        target.read(&gpu)
    };
    picture().unwrap();
    lose(&gpu.device);
    assert!(picture().is_err());
}

#[test]
fn after_the_device_fails_a_new_window_has_the_work_its_history_and_the_cause() {
    let failures: [(fn(&wgpu::Device), _); 2] = [(lose, "device was lost"), (exhaust, "ran out of memory")];
    for (fail, cause) in failures {
        // It has no folder for a recovery copy, so the work can only come across in memory.
        let (mut driver, project) = yard();
        delete_the_well(&mut driver);
        type_in_source(&mut driver, "6; 0; 5", "7; 0; 5");
        let camera = driver.editor().viewport().1.camera.eye;
        fail(&driver.device);
        driver.harness.step();
        let rescued = driver.harness.into_state().rescue();
        let mut driver = Driver::start_with(Some(project.map.clone()), None, [1200.0, 800.0], rescued);
        driver.show_tab("Draw list");
        assert!(driver.shows(cause), "{cause}");
        driver.click("OK");
        assert!(driver.text().contains("7; 0; 5") && !driver.text().contains("[well") && project.text() == YARD);
        assert!(driver.editor().viewport().1.camera.eye.abs_diff_eq(camera, 1e-6));
        driver.press_with(CTRL, Key::Z);
        driver.assert_undoes_to(YARD);
    }
}
