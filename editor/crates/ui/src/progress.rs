//! Showing how far a task has got.

use std::time::Duration;

use editor_session::task::TaskHandle;
use eframe::egui;

/// Work that ends sooner than this needs no word.
const UNNOTICED: Duration = Duration::from_millis(150);
/// The window is drawn less often as a task goes on, since with a software driver that takes the cores from it.
const REDRAW_INTERVALS: [Duration; 2] = [Duration::from_millis(120), Duration::from_secs(1)];

/// Whether a task has lasted long enough to be shown. Asking also keeps the window drawing.
pub fn is_noticeable(ctx: &egui::Context, task: &TaskHandle) -> bool {
    let [shortest, longest] = REDRAW_INTERVALS;
    ctx.request_repaint_after((task.elapsed() / 6).clamp(shortest, longest));
    task.elapsed() >= UNNOTICED
}

/// A task's progress bar. Where the task cannot say how far it has got, the bar shows its title and the time.
pub fn bar(task: &TaskHandle, title: &str) -> egui::ProgressBar {
    let stage = task.stage();
    let text = match stage {
        _ if task.is_cancelled() => "Stopping…".to_owned(),
        Some((name, share)) => format!("{name}: {:.0}%", share * 100.0),
        None => format!("{title}: {} s", task.elapsed().as_secs()),
    };
    egui::ProgressBar::new(stage.map_or(0.0, |(_, share)| share)).corner_radius(3).text(text)
}
