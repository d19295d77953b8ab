//! OpenEXR environments.
#![cfg(target_arch = "wasm32")]

use exr::prelude::{MetaData, ReadChannels, ReadLayers, read};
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
