//! The URIs of buffers and images.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::error::GltfError;

/// What a URI holds or names.
pub enum Uri {
    Data(Vec<u8>),
    /// A file's name as it is written, then percent-decoded if that differs.
    File(Vec<String>),
}

impl Uri {
    pub fn parse(uri: &str) -> Result<Self, GltfError> {
        if let Some(data) = uri.strip_prefix("data:") {
            let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
            let (_, encoded) = data.split_once(";base64,").ok_or(GltfError::UriNotBase64)?;
            let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(encoded);
            return decoded.map(Self::Data).map_err(GltfError::DamagedUri);
        }
        let mut spellings = vec![uri.to_owned(), percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into()];
        spellings.dedup();
        Ok(Self::File(spellings))
    }
}
