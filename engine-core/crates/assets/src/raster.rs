//! An image that is data, such as a LimTex: held in shared tiles, and written back in its own format and depth.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use engine_base::content_hash::ContentHash;
use glam::UVec2;
use image::{ColorType, DynamicImage, ImageBuffer, ImageFormat, Rgba};

use crate::image_file::{self, ImageError};

/// Red, green, blue and alpha at 16 bits, whatever the file holds.
pub type Pixel = [u16; 4];

/// An image in copy-on-write tiles, which a clone shares. Pixels count from the bottom left, so that both axes run the
/// world's way.
#[derive(Clone)]
pub struct Raster {
    size: UVec2,
    tiles: Vec<Arc<Tile>>,
    format: ImageFormat,
    colour: ColorType,
}

/// A square of a raster's pixels.
#[derive(Clone)]
pub struct Tile {
    /// Row by row. A tile at the right or top edge holds only the pixels that there are.
    pixels: Vec<Pixel>,
    width: u32,
    red_range: OnceLock<[u16; 2]>,
}

impl Tile {
    /// The width and height of a whole tile, in pixels.
    pub const SIDE: u32 = 64;

    fn new(pixels: Vec<Pixel>, width: u32) -> Arc<Self> {
        Arc::new(Self { pixels, width, red_range: OnceLock::new() })
    }

    fn row(&self, from: UVec2, to_x: u32) -> &[Pixel] {
        &self.pixels[(from.y * self.width + from.x) as usize..=(from.y * self.width + to_x) as usize]
    }
}

/// The part of an area that lies in one tile.
struct TileArea {
    /// The tile's index in the raster's list.
    index: usize,
    /// The tile's first pixel in the raster.
    corner: UVec2,
    /// The part's first pixel, counted from `corner`.
    from: UVec2,
    /// The part's last pixel, counted from `corner`.
    to: UVec2,
}

impl Raster {
    /// A new image, which is saved as a PNG of this colour type.
    pub fn from_fn(size: UVec2, colour: ColorType, pixel: impl Fn(UVec2) -> Pixel) -> Self {
        Self::from_exact(size, colour, |at| quantised(pixel(at), colour))
    }

    /// [`Raster::from_fn`] for pixels that need no rounding. Tiles of one colour are shared, as most of any paint is.
    fn from_exact(size: UVec2, colour: ColorType, pixel: impl Fn(UVec2) -> Pixel) -> Self {
        let mut plain_tiles = HashMap::new();
        let tile = |corner: UVec2| {
            let own = (size - corner).min(UVec2::splat(Tile::SIDE));
            let mut pixels = Vec::with_capacity(own.element_product() as usize);
            for y in 0..own.y {
                pixels.extend((0..own.x).map(|x| pixel(corner + UVec2::new(x, y))));
            }
            if pixels.iter().any(|pixel| *pixel != pixels[0]) {
                return Tile::new(pixels, own.x);
            }
            plain_tiles.entry((own, pixels[0])).or_insert_with(|| Tile::new(pixels, own.x)).clone()
        };
        let corners = grid(size.map(|side| side.div_ceil(Tile::SIDE))).map(|at| at * Tile::SIDE);
        Self { size, tiles: corners.map(tile).collect(), format: ImageFormat::Png, colour }
    }

    /// A new image of one colour, whose tiles share their pixels until they are changed.
    pub fn filled(size: UVec2, colour: ColorType, pixel: Pixel) -> Self {
        let pixel = quantised(pixel, colour);
        let mut by_size = HashMap::new();
        let mut tiles = Vec::new();
        for area in Self::split_by_tile(size, [UVec2::ZERO, size - 1]) {
            let tile_size = area.to + 1;
            let new_tile = || Tile::new(vec![pixel; tile_size.element_product() as usize], tile_size.x);
            tiles.push(by_size.entry(tile_size).or_insert_with(new_tile).clone());
        }
        Self { size, tiles, format: ImageFormat::Png, colour }
    }

    /// Reads the bytes of an image file. Its values are data, so no gamma is applied.
    pub fn decode(bytes: &[u8]) -> Result<Self, ImageError> {
        let image = image_file::decode(bytes)?;
        let colour = image.color();
        let size = UVec2::new(image.width(), image.height());
        let index = |at: UVec2| (size.y - 1 - at.y) as usize * size.x as usize + at.x as usize;
        // Widening an 8-bit image as a whole would take as long as decoding it.
        let raster = if is_16_bit(colour) {
            let image = image.into_rgba16();
            let (pixels, _) = image.as_chunks::<4>();
            Self::from_exact(size, colour, |at| pixels[index(at)])
        } else {
            let image = image.into_rgba8();
            let (pixels, _) = image.as_chunks::<4>();
            Self::from_exact(size, colour, |at| pixels[index(at)].map(|byte| u16::from(byte) * 257))
        };
        Ok(Self { format: image_file::format_of(bytes), ..raster })
    }

    /// The bytes of its file. A grey image becomes colour only if it must.
    pub fn encode(&self) -> Result<Vec<u8>, ImageError> {
        let pixel = |x, y| Rgba(self.get(UVec2::new(x, self.size.y - 1 - y)));
        let full = DynamicImage::from(ImageBuffer::from_fn(self.size.x, self.size.y, pixel));
        let is_grey = self.is_grey()
            && self
                .tiles
                .iter()
                .flat_map(|tile| &tile.pixels)
                .all(|[red, green, blue, _]| red == green && green == blue);
        let image: DynamicImage = match (is_grey, self.colour.has_alpha(), self.is_16_bit()) {
            (true, false, false) => full.into_luma8().into(),
            (true, true, false) => full.into_luma_alpha8().into(),
            (true, false, true) => full.into_luma16().into(),
            (true, true, true) => full.into_luma_alpha16().into(),
            (false, false, false) => full.into_rgb8().into(),
            (false, true, false) => full.into_rgba8().into(),
            (false, false, true) => full.into_rgb16().into(),
            (false, true, true) => full,
        };
        let mut bytes = Cursor::new(Vec::new());
        image.write_to(&mut bytes, self.format).map_err(ImageError::NotEncoded)?;
        Ok(bytes.into_inner())
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// A hash of its size and pixels, whatever the format of its file.
    pub fn content_hash(&self) -> ContentHash {
        let size = self.size.to_array().map(u32::to_le_bytes);
        let tiles = self.tiles.iter().map(|tile| bytemuck::cast_slice::<Pixel, u8>(&tile.pixels));
        ContentHash::of_pieces(std::iter::once(size.as_flattened()).chain(tiles))
    }

    /// Whether its file has 16 bits a channel.
    pub fn is_16_bit(&self) -> bool {
        is_16_bit(self.colour)
    }

    /// Whether its file has an alpha channel.
    pub fn has_alpha(&self) -> bool {
        self.colour.has_alpha()
    }

    /// Whether its file is greyscale.
    pub fn is_grey(&self) -> bool {
        !self.colour.has_color()
    }

    /// Whether its format can be written without loss.
    pub fn is_writable(&self) -> bool {
        matches!(self.format, ImageFormat::Png | ImageFormat::Bmp | ImageFormat::Tga)
    }

    /// The usual extension of its file's format.
    pub fn extension(&self) -> &'static str {
        self.format.extensions_str().first().unwrap_or(&"png")
    }

    /// The same pixels, for a file of another format and colour type.
    pub fn converted(&self, format: ImageFormat, colour: ColorType) -> Self {
        Self { format, ..Self::from_fn(self.size, colour, |at| self.get(at)) }
    }

    /// A pixel. Past an edge, it is the nearest one.
    #[inline]
    pub fn get(&self, at: UVec2) -> Pixel {
        let at = at.min(self.size - 1);
        let tile = &self.tiles[self.tile_index(at)];
        tile.pixels[(at.y % Tile::SIDE * tile.width + at.x % Tile::SIDE) as usize]
    }

    /// Sets a pixel, rounded to the file's depth. A shared tile is copied only if that leaves a change.
    pub fn set(&mut self, at: UVec2, pixel: Pixel) {
        let pixel = quantised(pixel, self.colour);
        if at.cmplt(self.size).all() && self.get(at) != pixel {
            let index = self.tile_index(at);
            let tile = Arc::make_mut(&mut self.tiles[index]);
            tile.pixels[(at.y % Tile::SIDE * tile.width + at.x % Tile::SIDE) as usize] = pixel;
            tile.red_range = OnceLock::new();
        }
    }

    /// Changes the pixels from `first` to `last` as [`Raster::set`] does, a tile at a time.
    pub fn update(&mut self, [first, last]: [UVec2; 2], mut change: impl FnMut(UVec2, Pixel) -> Pixel) {
        for TileArea { index, corner, from, to } in Self::split_by_tile(self.size, [first, last]) {
            let tile = &mut self.tiles[index];
            let mut buffer = [[0; 4]; Tile::SIDE as usize];
            for y in from.y..=to.y {
                let span = (y * tile.width + from.x) as usize..=(y * tile.width + to.x) as usize;
                let old = &tile.pixels[span.clone()];
                let row = &mut buffer[..=(to.x - from.x) as usize];
                for ((new, old), x) in row.iter_mut().zip(old).zip(from.x..) {
                    *new = quantised(change(corner + UVec2::new(x, y), *old), self.colour);
                }
                if row != old {
                    let tile = Arc::make_mut(tile);
                    tile.pixels[span].copy_from_slice(row);
                    tile.red_range = OnceLock::new();
                }
            }
        }
    }

    /// The pixels from `first` to `last`, row by row.
    pub fn region(&self, [first, last]: [UVec2; 2]) -> Vec<Pixel> {
        let size = last - first + 1;
        let mut pixels = Vec::with_capacity(size.element_product() as usize);
        for y in first.y..=last.y {
            let row = [first.with_y(y), last.with_y(y)].map(|at| at.min(self.size - 1));
            let end = pixels.len() + size.x as usize;
            for area in Self::split_by_tile(self.size, row) {
                pixels.extend(self.tiles[area.index].row(area.from, area.to.x));
            }
            pixels.resize(end, self.get(row[1]));
        }
        pixels
    }

    /// Whether another image of its size has the same pixels from `first` to `last`.
    pub fn matches_in(&self, other: &Self, area: [UVec2; 2]) -> bool {
        Self::split_by_tile(self.size, area).all(|TileArea { index, from, to, .. }| {
            let own = &self.tiles[index];
            let other = &other.tiles[index];
            Arc::ptr_eq(own, other)
                || (from.y..=to.y).all(|y| own.row(from.with_y(y), to.x) == other.row(from.with_y(y), to.x))
        })
    }

    /// The first and last pixel of each tile that is not the very one in `other`, an image of its size.
    pub fn tiles_changed_from(&self, other: Option<&Self>) -> Vec<[UVec2; 2]> {
        let mut changed = Vec::new();
        for TileArea { index, corner, to, .. } in Self::split_by_tile(self.size, [UVec2::ZERO, self.size - 1]) {
            if other.is_none_or(|other| !Arc::ptr_eq(&other.tiles[index], &self.tiles[index])) {
                changed.push([corner, corner + to]);
            }
        }
        changed
    }

    /// How many bytes its tiles take that `other` does not share.
    pub fn unshared_bytes(&self, other: Option<&Self>) -> usize {
        let mut seen = HashSet::new();
        if let Some(other) = other {
            seen.extend(other.tiles.iter().map(Arc::as_ptr));
        }
        let alone = self.tiles.iter().filter(|tile| seen.insert(Arc::as_ptr(tile)));
        size_of_val(&self.tiles[..]) + alone.map(|tile| size_of_val(&tile.pixels[..])).sum::<usize>()
    }

    /// The same tiles in an image that rounds nothing, to gather small changes in.
    pub fn deepened(&self) -> Self {
        Self { format: ImageFormat::Png, colour: ColorType::Rgba16, ..self.clone() }
    }

    /// Splits the area from `first` to `last` of a raster of this size among the tiles under it.
    fn split_by_tile(size: UVec2, [first, last]: [UVec2; 2]) -> impl Iterator<Item = TileArea> {
        let last = last.min(size - 1);
        let first_tile = first / Tile::SIDE;
        let count = if first.cmple(last).all() { last / Tile::SIDE + 1 - first_tile } else { UVec2::ZERO };
        grid(count).map(move |step| {
            let tile = first_tile + step;
            let corner = tile * Tile::SIDE;
            TileArea {
                index: (tile.y * size.x.div_ceil(Tile::SIDE) + tile.x) as usize,
                corner,
                from: first.max(corner) - corner,
                to: (last - corner).min(UVec2::splat(Tile::SIDE - 1)),
            }
        })
    }

    /// Its tiles, row by row. A tile never changes while it is shared, so its address tells whether it has.
    pub fn tiles(&self) -> &[Arc<Tile>] {
        &self.tiles
    }

    /// The lowest and the highest red of its pixels.
    pub(crate) fn red_range(&self) -> [u16; 2] {
        let widen = |[low, high]: [u16; 2], [least, most]: [u16; 2]| [low.min(least), high.max(most)];
        let of_tile = |tile: &Arc<Tile>| {
            *tile.red_range.get_or_init(|| tile.pixels.iter().map(|pixel| [pixel[0]; 2]).fold([u16::MAX, 0], widen))
        };
        self.tiles.iter().map(of_tile).fold([u16::MAX, 0], widen)
    }

    fn tile_index(&self, at: UVec2) -> usize {
        (at.y / Tile::SIDE * self.size.x.div_ceil(Tile::SIDE) + at.x / Tile::SIDE) as usize
    }
}

impl std::fmt::Debug for Raster {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} x {} {:?} {:?}", self.size.x, self.size.y, self.colour, self.format)
    }
}

impl PartialEq for Raster {
    fn eq(&self, other: &Self) -> bool {
        let same = |(own, other): (&Arc<Tile>, &Arc<Tile>)| Arc::ptr_eq(own, other) || own.pixels == other.pixels;
        self.size == other.size && self.tiles.iter().zip(&other.tiles).all(same)
    }
}

/// Every place below `size`, row by row.
pub fn grid(size: UVec2) -> impl Iterator<Item = UVec2> + Clone {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}

#[inline]
fn is_16_bit(colour: ColorType) -> bool {
    !matches!(colour, ColorType::L8 | ColorType::La8 | ColorType::Rgb8 | ColorType::Rgba8)
}

#[inline]
fn quantised(pixel: Pixel, colour: ColorType) -> Pixel {
    if is_16_bit(colour) { pixel } else { pixel.map(|value| ((u32::from(value) + 128) / 257 * 257) as u16) }
}
