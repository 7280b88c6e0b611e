//! Changes the shares of ground textures, which a zone may keep in several images.

use engine_assets::raster::Pixel;
use engine_base::space::Footprint;
use engine_level::prelude::*;
use engine_level::terrain::paint;
use engine_map::{EditError, ImageRole, ZoneId};
use glam::{DVec2, Vec4};

use super::canvas::{Canvas, Layer};
use super::canvas_set::CanvasSet;
use super::effect::check_texture;
use super::field::Field;
use crate::commands::edit::Planner;
use crate::commands::geometry::around_all;

/// A pixel of an image that has one value, which is grey so that image editors show it.
pub fn grey(value: f32) -> Pixel {
    paint::pixel(Vec4::new(value, value, value, 0.0))
}

impl Canvas {
    /// Changes the four shares of each pixel in an area. `change` is given its point, and may leave it alone.
    pub fn change_shares(&mut self, area: Footprint, change: impl Fn(DVec2, Vec4) -> Option<Vec4>) {
        let has_one_value = matches!(self.role, ImageRole::Texture(_) | ImageRole::Holes);
        self.update(area, |_, point, pixel| match change(point, paint::shares(pixel)) {
            Some(shares) if has_one_value => grey(shares.x),
            Some(shares) => paint::pixel(shares),
            None => pixel,
        });
    }
}

/// Sets the share of a texture in the canvases of one zone. Where it grows, the others make room.
///
/// `new_share` is given a point and the share there.
pub fn set_share(of_zone: &mut [Canvas], texture: usize, area: Footprint, new_share: impl Fn(DVec2, f32) -> f32) {
    let channel_in = |canvas: &Canvas| canvas.textures.iter().position(|own| *own == Some(texture));
    let Some((index, channel)) = of_zone.iter().enumerate().find_map(|(index, own)| Some((index, channel_in(own)?)))
    else {
        return;
    };
    let kept = |old: f32, new: f32| ((1.0 - new) / (1.0 - old).max(1e-6)).min(1.0);
    let (before, rest) = of_zone.split_at_mut(index);
    let Some((own, after)) = rest.split_first_mut() else { return };
    for other in before.iter_mut().chain(after) {
        other.change_shares(area, |point, shares| {
            if shares == Vec4::ZERO {
                return None;
            }
            let old = paint::shares_at(&own.wanted, own.lattice.uv(point))[channel];
            let new = new_share(point, old);
            (new > old).then(|| shares * kept(old, new))
        });
    }
    own.change_shares(area, |point, shares| {
        let old = shares[channel];
        let new = new_share(point, old);
        let mut shares = shares * if new > old { kept(old, new) } else { 1.0 };
        shares[channel] = new;
        (new != old).then_some(shares)
    });
}

impl CanvasSet {
    /// The canvases of each zone.
    pub fn by_zone(&mut self) -> impl Iterator<Item = &mut [Canvas]> {
        self.canvases.chunk_by_mut(|left, right| left.zone.id() == right.zone.id())
    }
}

/// Has a texture painted as a mask says, which covers the rectangle around some zones.
pub fn import(planner: &mut Planner<'_>, zones: &[ZoneId], texture: usize, mask: &Field) -> Result<String, EditError> {
    check_texture(texture, &planner.level.project.ground)?;
    let mut set = CanvasSet::of(planner.level, Layer::Paint(vec![texture]), zones)?;
    let area = around_all(set.canvases.iter().map(|canvas| canvas.lattice.footprint));
    let stage = engine_base::progress::Stage::begin("Painting", zones.len());
    for of_zone in set.by_zone() {
        let whole = of_zone[0].whole_area();
        set_share(of_zone, texture, whole, |point, _| {
            mask.sample((point - area.min) / area.size()).clamp(0.0, 1.0) as f32
        });
        for canvas in of_zone {
            canvas.wanted = canvas.image.deepened();
        }
        stage.advance(1).map_err(EditError::new)?;
    }
    set.plan(planner)?;
    Ok(format!("Import a mask of {}", planner.level.project.ground.textures[texture].name))
}
