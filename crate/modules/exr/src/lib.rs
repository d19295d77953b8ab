//! OpenEXR: environments in, pictures out.
#![cfg(target_arch = "wasm32")]

use exr::prelude::{
    AnyChannel, AnyChannels, Blocks, Compression, Encoding, FlatSamples, Image, Layer, LayerAttributes,
    LineOrder, MetaData, ReadChannels, ReadLayers, Text, WritableImage, read,
};
use rayfront_error::{Error, Result, error};
use rayfront_scene::Sky;
use rayfront_scene::environment::Reducer;
use rayfront_scene::wire::Wire;
use std::io::Cursor;
use wasm_bindgen::prelude::*;

/// Returns a [`Sky`] of the first layer that has R, G and B.
#[wasm_bindgen]
pub fn decode(file: &[u8], max_side: u32) -> Result<Vec<u8>> {
    for header in MetaData::read_from_buffered(file, false).map_err(describe)?.headers {
        Reducer::check_size(header.layer_size.width(), header.layer_size.height())?;
    }
    let channels = read().no_deep_data().largest_resolution_level().rgb_channels(
        move |size, _| Reducer::new(size.width(), size.height(), max_side),
        |picture: &mut Reducer, at, (r, g, b): (f32, f32, f32)| picture.add(at.x(), at.y(), [r, g, b]),
    );
    let image = channels.first_valid_layer().all_attributes().non_parallel().from_buffered(Cursor::new(file));
    Ok(Sky::new(&image.map_err(describe)?.layer_data.channel_data.pixels.finish()).to_wire())
}

fn describe(cause: exr::error::Error) -> Error {
    match cause {
        exr::error::Error::NotSupported(what) => error!(Unsupported, "{what}"),
        other => error!(InvalidFile, "the OpenEXR file is truncated, corrupt or not RGB ({other})"),
    }
}

/// An OpenEXR file of 32-bit floats. `pixels` holds one RGBA image for each of `names`, one after another.
/// An image's channels are its name, a dot and a letter; the one with no name is the picture itself.
#[wasm_bindgen]
pub fn encode(width: usize, height: usize, names: Vec<String>, pixels: &[f32]) -> Result<Vec<u8>> {
    let mut channels = Vec::new();
    for (name, image) in names.iter().zip(pixels.chunks(4 * width * height)) {
        for (offset, letter) in ["R", "G", "B", "A"].into_iter().enumerate() {
            let full = if name.is_empty() { letter.to_owned() } else { format!("{name}.{letter}") };
            let full = Text::new_or_none(full)
                .ok_or_else(|| error!(InvalidArgument, "OpenEXR cannot name a layer \"{name}\""))?;
            channels.push(AnyChannel::new(
                full,
                FlatSamples::F32(image[offset..].iter().step_by(4).copied().collect()),
            ));
        }
    }
    let encoding = Encoding {
        compression: Compression::PIZ,
        blocks: Blocks::ScanLines,
        line_order: LineOrder::Increasing,
    };
    let layer =
        Layer::new((width, height), LayerAttributes::default(), encoding, AnyChannels::sort(channels.into()));
    let mut file = Cursor::new(Vec::new());
    let outcome = Image::from_layer(layer).write().non_parallel().to_buffered(&mut file);
    outcome.map_err(|cause| error!(Unsupported, "cannot encode OpenEXR: {cause}"))?;
    Ok(file.into_inner())
}
