//! The sign on the button with which egui's colour picker copies a colour. It is an emoji, which none of our fonts has.

use eframe::egui::{self, Color32, ColorImage, GlyphBitmap, GlyphRasterizer, GlyphRasterizerRequest, RasterizedGlyph};

const CLIPBOARD: &str = "\u{1f4cb}";

/// Has the sign drawn on systems that have no font for it.
pub fn install(ctx: &egui::Context) {
    ctx.add_glyph_rasterizer(GlyphRasterizer::new("copy glyph", two_sheets));
}

/// Draws the outline of a sheet, and the corner of another behind it.
fn two_sheets(request: &GlyphRasterizerRequest<'_>) -> Option<RasterizedGlyph> {
    if request.cluster != CLIPBOARD {
        return None;
    }
    let line = (request.font_size_px / 12.0).round().max(1.0) as usize;
    let shift = 3 * line;
    let side = ((request.font_size_px * 0.9) as usize).max(2 * shift);
    let sheet = side - shift;
    let mut image = ColorImage::filled([side, side], Color32::TRANSPARENT);
    for along in 0..sheet {
        for across in 0..line {
            let edges = [(along, across), (shift + along, shift + across), (shift + along, side - 1 - across)];
            for (x, y) in edges {
                image[(x, y)] = Color32::WHITE;
                image[(y, x)] = Color32::WHITE;
            }
        }
    }
    let offset_px = egui::vec2(0.0, line as f32 - side as f32);
    Some(RasterizedGlyph { bitmap: GlyphBitmap { image, offset_px, is_color: false }, advance_px: side as f32 })
}
