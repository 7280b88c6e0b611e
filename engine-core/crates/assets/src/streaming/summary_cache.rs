//! The summaries of one root's terrain images, in a folder outside the project.
//!
//! Any of them may be missing, out of date or damaged, and is then made again. So a failure here is logged, and costs
//! only time.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};
use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use engine_base::content_hash::{ContentHash, FileStamp};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use glam::UVec2;

use super::outline::Outline;
use super::summary::{Detail, Summary, of_rows};

/// The end of each file's name. It changes with what the files hold.
const EXTENSION: &str = "summary1";
/// The summaries of a root are removed when none has been added for this long.
const KEPT_FOR: Duration = Duration::from_hours(60 * 24);

/// What a file starts with. Its hash follows, and then the deflated pixels.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Header {
    stamp: [u8; 16],
    content: [u8; 16],
    size: [u32; 2],
    extremes: [f64; 2],
    errors: [f32; 2],
}

/// What is known of an image without reading its own file.
pub struct Cached {
    /// The hash of that file.
    pub content: ContentHash,
    pub outline: Outline,
    errors: [f32; 2],
    deflated: Vec<u8>,
}

impl Cached {
    /// `None` if its pixels are damaged.
    pub fn summary(&self) -> Option<Summary> {
        let size = self.outline.size.min(UVec2::splat(Detail::Middle.most_cells() + 1));
        let mut pixels = vec![[0; 4]; size.element_product() as usize];
        let mut inflated = ZlibDecoder::new(&self.deflated[..]);
        inflated.read_exact(bytemuck::cast_slice_mut(&mut pixels)).ok()?;
        // The checksum is only compared at the end.
        (inflated.read(&mut [0]).ok()? == 0)
            .then(|| Summary { image: Arc::new(of_rows(size, &pixels)), errors: self.errors })
    }
}

pub struct SummaryCache {
    all_roots: PathBuf,
    folder: PathBuf,
    tidied: Once,
    complained: Once,
}

impl SummaryCache {
    pub fn new(all_roots: PathBuf, root: &Path) -> Self {
        Self { folder: all_roots.join(name_for(root)), all_roots, tidied: Once::new(), complained: Once::new() }
    }

    fn file_for(&self, image: &Path) -> PathBuf {
        self.folder.join(name_for(image)).with_extension(EXTENSION)
    }

    /// What was kept for an image when its file had this stamp.
    pub fn get(&self, image: &Path, stamp: &FileStamp) -> Option<Cached> {
        let bytes = fs::read(self.file_for(image)).ok()?;
        let (header, rest) = bytes.split_at_checked(size_of::<Header>())?;
        let (hash, deflated) = rest.split_first_chunk()?;
        let is_whole = ContentHash::of(header).0.to_le_bytes() == *hash;
        let header: Header = bytemuck::pod_read_unaligned(header);
        (is_whole && header.stamp == stamp.fingerprint().0.to_le_bytes()).then(|| Cached {
            content: ContentHash(u128::from_le_bytes(header.content)),
            outline: Outline { size: header.size.into(), extremes: header.extremes },
            errors: header.errors,
            deflated: deflated.to_vec(),
        })
    }

    pub fn put(&self, image: &Path, stamp: &FileStamp, content: ContentHash, outline: Outline, summary: &Summary) {
        let header = Header {
            stamp: stamp.fingerprint().0.to_le_bytes(),
            content: content.0.to_le_bytes(),
            size: outline.size.into(),
            extremes: outline.extremes,
            errors: summary.errors,
        };
        if let Err(error) = self.write(image, &header, summary) {
            self.complained.call_once(|| log::warn!("cannot keep summaries in {}: {error}", self.folder.display()));
        }
        self.tidied.call_once(|| self.remove_old_folders());
    }

    pub fn remove(&self, image: &Path) {
        if let Err(error) = fs::remove_file(self.file_for(image)) {
            log::warn!("cannot remove the outdated summary of {}: {error}", image.display());
        }
    }

    fn write(&self, image: &Path, header: &Header, summary: &Summary) -> io::Result<()> {
        let header = bytemuck::bytes_of(header);
        let start = [header, &ContentHash::of(header).0.to_le_bytes()].concat();
        let mut encoder = ZlibEncoder::new(start, Compression::fast());
        encoder.write_all(bytemuck::cast_slice(&summary.image.region([UVec2::ZERO, summary.image.size() - 1])))?;
        fs::create_dir_all(&self.folder)?;
        fs::write(self.file_for(image), encoder.finish()?)
    }

    fn remove_old_folders(&self) {
        for entry in self.all_roots.read_dir().into_iter().flatten().flatten() {
            let is_ours = entry.file_name().into_string().is_ok_and(|name| ContentHash::try_from(name).is_ok());
            let age =
                entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
            if is_ours
                && entry.path() != self.folder
                && age.is_some_and(|age| age > KEPT_FOR)
                && let Err(error) = fs::remove_dir_all(entry.path())
            {
                log::warn!("cannot remove the old summaries in {}: {error}", entry.path().display());
            }
        }
    }
}

fn name_for(path: &Path) -> String {
    ContentHash::of(path.as_os_str().as_encoded_bytes()).into()
}
