//! An image that is data, such as a LimTex: held in shared tiles, and written back in its own format and depth.

use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use glam::UVec2;
use image::{ColorType, DynamicImage, ImageBuffer, ImageFormat, Rgba};

/// Red, green, blue and alpha at 16 bits, whatever the file holds.
pub type Pixel = [u16; 4];

/// Pixels count from the bottom left, so that both axes run the world's way. A clone shares every tile.
#[derive(Clone)]
pub struct Raster {
    size: UVec2,
    tiles: Vec<Arc<Tile>>,
    format: ImageFormat,
    colour: ColorType,
}

#[derive(Clone)]
pub struct Tile {
    /// Row by row. A tile at the right or top edge holds only the pixels that there are.
    pixels: Vec<Pixel>,
    width: u32,
    red_range: OnceLock<[u16; 2]>,
}

impl Tile {
    pub const SIDE: u32 = 64;
}

impl Raster {
    /// A new image, which is saved as a PNG of this colour type.
    pub fn from_fn(size: UVec2, colour: ColorType, pixel: impl Fn(UVec2) -> Pixel) -> Self {
        let tile = |corner: UVec2| {
            let own = (size - corner).min(UVec2::splat(Tile::SIDE));
            let pixels = grid(own).map(|at| quantised(pixel(corner + at), colour)).collect();
            Arc::new(Tile { pixels, width: own.x, red_range: OnceLock::new() })
        };
        let tiles = grid(size.map(|side| side.div_ceil(Tile::SIDE))).map(|at| tile(at * Tile::SIDE)).collect();
        Self { size, tiles, format: ImageFormat::Png, colour }
    }

    /// Values are data, so no gamma is applied.
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        let image = super::picture::decode(bytes)?;
        let (colour, image) = (image.color(), image.into_rgba16());
        let size = UVec2::from(image.dimensions());
        let raster = Self::from_fn(size, colour, |at| image.get_pixel(at.x, size.y - 1 - at.y).0);
        Ok(Self { format: image::guess_format(bytes).unwrap_or(ImageFormat::Tga), ..raster })
    }

    /// The bytes of its file. A grey image becomes colour only if it must.
    pub fn encode(&self) -> Result<Vec<u8>, String> {
        let pixel = |x, y| Rgba(self.get(UVec2::new(x, self.size.y - 1 - y)));
        let full = DynamicImage::from(ImageBuffer::from_fn(self.size.x, self.size.y, pixel));
        let is_grey = self.is_grey()
            && self.tiles.iter().flat_map(|tile| &tile.pixels).all(|it| it[0] == it[1] && it[1] == it[2]);
        let image: DynamicImage = match (is_grey, self.colour.has_alpha(), self.is_deep()) {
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
        image.write_to(&mut bytes, self.format).map_err(|error| error.to_string())?;
        Ok(bytes.into_inner())
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Whether its file has 16 bits a channel.
    pub fn is_deep(&self) -> bool {
        is_deep(self.colour)
    }

    pub fn is_grey(&self) -> bool {
        !self.colour.has_color()
    }

    /// Whether its format can be written without loss.
    pub fn is_writable(&self) -> bool {
        matches!(self.format, ImageFormat::Png | ImageFormat::Bmp | ImageFormat::Tga)
    }

    pub fn extension(&self) -> &'static str {
        self.format.extensions_str().first().unwrap_or(&"png")
    }

    /// The same pixels, for a file of another format and colour type.
    pub fn converted(&self, format: ImageFormat, colour: ColorType) -> Self {
        Self { format, ..Self::from_fn(self.size, colour, |at| self.get(at)) }
    }

    /// Past an edge, the nearest pixel.
    pub fn get(&self, at: UVec2) -> Pixel {
        let at = at.min(self.size - 1);
        let tile = &self.tiles[self.tile_index(at)];
        tile.pixels[(at.y % Tile::SIDE * tile.width + at.x % Tile::SIDE) as usize]
    }

    /// Rounds to the file's depth, and copies a shared tile only if that leaves a change.
    pub fn set(&mut self, at: UVec2, pixel: Pixel) {
        let (pixel, index) = (quantised(pixel, self.colour), self.tile_index(at.min(self.size - 1)));
        if at.cmplt(self.size).all() && self.get(at) != pixel {
            let tile = Arc::make_mut(&mut self.tiles[index]);
            tile.pixels[(at.y % Tile::SIDE * tile.width + at.x % Tile::SIDE) as usize] = pixel;
            tile.red_range = OnceLock::new();
        }
    }

    /// The tile that holds a pixel. A tile never changes while it is shared, so its address tells whether it has.
    pub fn tile(&self, at: UVec2) -> &Arc<Tile> {
        &self.tiles[self.tile_index(at.min(self.size - 1))]
    }

    pub fn tiles(&self) -> &[Arc<Tile>] {
        &self.tiles
    }

    pub fn red_range(&self) -> [u16; 2] {
        let widen = |[low, high]: [u16; 2], [least, most]: [u16; 2]| [low.min(least), high.max(most)];
        let of_tile = |tile: &Arc<Tile>| {
            *tile.red_range.get_or_init(|| tile.pixels.iter().map(|it| [it[0]; 2]).fold([u16::MAX, 0], widen))
        };
        self.tiles.iter().map(of_tile).fold([u16::MAX, 0], widen)
    }

    fn tile_index(&self, at: UVec2) -> usize {
        (at.y / Tile::SIDE * self.size.x.div_ceil(Tile::SIDE) + at.x / Tile::SIDE) as usize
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

fn is_deep(colour: ColorType) -> bool {
    colour.bytes_per_pixel() > colour.channel_count()
}

fn quantised(pixel: Pixel, colour: ColorType) -> Pixel {
    if is_deep(colour) { pixel } else { pixel.map(|value| ((u32::from(value) + 128) / 257 * 257) as u16) }
}
