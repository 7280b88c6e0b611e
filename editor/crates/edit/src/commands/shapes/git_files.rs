//! Laying shapes in a merge by Git, which lets us write only the images that both sides changed.

use std::sync::Arc;

use engine_assets::Raster;
use engine_level::Level;
use engine_map::ImageRole;

use crate::commands::land::Canvas;
use crate::commands::underlay::{Underlay, underlay_path};

/// What becomes of an image's file.
pub enum FileFate {
    /// It gets what we make of it.
    Written,
    /// It is one side's, or there is none.
    Fixed(Option<Arc<Raster>>),
}

/// Says what becomes of the file at a path.
pub type Files<'a> = &'a (dyn Fn(&str) -> FileFate + Sync);

/// Changes an image or its underlay, where Git will leave the other as one side has it, so that the two still give the
/// merged ground beneath the shapes. The finished ground is then out of date, and `check` says so.
pub fn fit_to_files(canvas: &mut Canvas, underlay: &mut Underlay, level: &Level, files: Files<'_>) {
    let (path, _) = canvas.destination(level);
    let lifted = underlay.lifted(&canvas.image);
    let size = lifted.size();
    let fixed_underlay = |image: Option<Arc<Raster>>| match image {
        Some(image) => Underlay::fitted(&image, &canvas.role, size),
        None => Underlay::blank(size, &canvas.role),
    };
    let (image, fitted) = match [files(&path), files(&underlay_path(&path))] {
        [FileFate::Written, FileFate::Written] => return,
        [FileFate::Fixed(None), _] => (lifted.clone(), fixed_underlay(None)),
        [FileFate::Fixed(Some(image)), _] if image.size() != size => return,
        [FileFate::Fixed(Some(image)), FileFate::Written] => {
            (Raster::clone(&image), Underlay::between(&lifted, &image, &canvas.role))
        }
        [FileFate::Fixed(Some(image)), FileFate::Fixed(own)] => (Raster::clone(&image), fixed_underlay(own)),
        [FileFate::Written, FileFate::Fixed(own)] => {
            let fitted = fixed_underlay(own);
            (fitted.laid_on(&lifted), fitted)
        }
    };
    // Paint that is just what a shape left there cannot be told from it. Anything else that is lost stops the merge.
    if canvas.role != ImageRole::Heights || fitted.lifted(&image) == lifted {
        canvas.image = image;
        *underlay = fitted;
    }
}
