//! Showing how far a task has got.

use std::time::Duration;

use editor_session::task::TaskHandle;
use eframe::egui;

/// Work that ends sooner than this needs no word.
const UNNOTICED: Duration = Duration::from_millis(150);
const REDRAW_INTERVAL: Duration = Duration::from_millis(120);

/// Whether a task has lasted long enough to be shown. Asking also keeps the window drawing.
pub fn is_noticeable(ctx: &egui::Context, task: &TaskHandle) -> bool {
    ctx.request_repaint_after(REDRAW_INTERVAL);
    task.elapsed() >= UNNOTICED
}

/// A task's progress bar. Where the task cannot say how far it has got, the bar shows its title and the time.
pub fn bar(task: &TaskHandle, title: &str) -> egui::ProgressBar {
    let stage = task.stage();
    let text = match stage {
        _ if task.is_cancelled() => "Stopping…".to_owned(),
        Some((name, share)) => format!("{name}: {:.0}%", share * 100.0),
        None => format!("{title}: {:.1} s", task.elapsed().as_secs_f32()),
    };
    egui::ProgressBar::new(stage.map_or(0.0, |(_, share)| share)).corner_radius(3).text(text)
}
