//! OpenEXR heightmaps. The `image` crate reads only those that have red, green and blue.

use std::io::Cursor;

use editor_edit::commands::land::Field;
use exr::error::Error;
use exr::meta::MetaData;
use exr::prelude::traits::{ReadChannels, ReadLayers, WritableImage, read};
use exr::prelude::{
    AnyChannel, AnyChannels, AttributeValue, Encoding, FlatSamples, Image, Layer, LayerAttributes, Text,
};

use super::error::Fault;
use super::samples::{RANGE_KEYWORD, Samples, Unit, checked_size, field_from_top, from_top, parse_range, write_range};
use crate::files::MOST_IMAGE_BYTES;

/// The channels that may hold the heights, with the likeliest first. Failing those, the file's first does.
const CHANNELS: [&str; 4] = ["Y", "R", "height", "Z"];

pub fn decode(bytes: &[u8]) -> Result<Samples, Fault> {
    for header in MetaData::read_from_buffered(bytes, false)?.headers {
        checked_size(header.layer_size.width() as u64, header.layer_size.height() as u64)?;
        if header.layer_size.area() as u64 * header.channels.bytes_per_pixel as u64 > MOST_IMAGE_BYTES {
            return Err(Fault::FileTooLarge);
        }
    }
    let reader = read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer().all_attributes();
    let layer = reader.non_parallel().from_buffered(Cursor::new(bytes))?.layer_data;
    let size = checked_size(layer.size.width() as u64, layer.size.height() as u64)?;
    let channels = &layer.channel_data.list;
    let named = |name: &&str| channels.iter().find(|channel| channel.name.eq_case_insensitive(name));
    let channel = CHANNELS.iter().find_map(named).or(channels.first());
    let Some(values) = channel.map(|own| &own.sample_data).filter(|values| values.len() == layer.size.area()) else {
        return Err(Error::Invalid("no channel has a value for each pixel".into()).into());
    };
    let range = match layer.attributes.other.get(&Text::from(RANGE_KEYWORD)) {
        Some(AttributeValue::Text(text)) => Some(parse_range(&text.to_string())?),
        _ => None,
    };
    let field = field_from_top(size, |index| values.value_by_flat_index(index).to_f32());
    Ok(Samples { field, unit: Unit::Float, range })
}

/// One channel of 32-bit floats, with the range in an attribute.
pub fn encode(shares: &Field, range: [f64; 2]) -> Result<Vec<u8>, Error> {
    let channel = AnyChannel::new(CHANNELS[0], FlatSamples::F32(from_top(shares).collect()));
    let mut attributes = LayerAttributes::default();
    attributes.other.insert(RANGE_KEYWORD.into(), AttributeValue::Text(write_range(range).as_str().into()));
    let size = (shares.size().x as usize, shares.size().y as usize);
    let channels = AnyChannels::sort([channel].into_iter().collect());
    let image = Image::from_layer(Layer::new(size, attributes, Encoding::SMALL_LOSSLESS, channels));
    let mut bytes = Cursor::new(Vec::new());
    image.write().non_parallel().to_buffered(&mut bytes)?;
    Ok(bytes.into_inner())
}
