//! Conversions between the two forms of a picture: linear floats, and the 8-bit pixels that a screen shows.

use std::sync::LazyLock;

use wasm_bindgen::{Clamped, prelude::*};

use crate::color::{linear_from_srgb, srgb_from_linear};

/// Linear premultiplied floats as the bytes of an `ImageData`, which has straight alpha.
#[wasm_bindgen(js_name = bytesFromLinear)]
pub fn bytes_from_linear(linear: &[f32]) -> Clamped<Vec<u8>> {
    // Fine enough for the steepest part of the curve, and much quicker than a power for each channel.
    const STEPS: usize = 1 << 14;
    static TABLE: LazyLock<Vec<u8>> = LazyLock::new(|| {
        (0..=STEPS).map(|step| to_byte(srgb_from_linear(step as f32 / STEPS as f32))).collect()
    });
    let table = &TABLE[..];
    let encode = |value: f32| table[((value * STEPS as f32 + 0.5) as usize).min(STEPS)];
    let pixels = linear.as_chunks().0.iter().map(|&[r, g, b, a]| match a > 0.0 {
        true => [encode(r / a), encode(g / a), encode(b / a), to_byte(a)],
        false => [0; 4],
    });
    Clamped(pixels.collect::<Vec<_>>().into_flattened())
}

/// A frame's premultiplied bytes as the bytes of an `ImageData`.
#[wasm_bindgen(js_name = bytesFromFrame)]
pub fn bytes_from_frame(mut frame: Vec<u8>) -> Clamped<Vec<u8>> {
    for pixel in frame.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| (1..255).contains(&pixel[3])) {
        let alpha = f32::from(pixel[3]);
        pixel[..3].iter_mut().for_each(|byte| *byte = to_byte(f32::from(*byte) / alpha));
    }
    Clamped(frame)
}

/// A frame's premultiplied bytes as linear premultiplied floats.
#[wasm_bindgen(js_name = linearFromFrame)]
pub fn linear_from_frame(frame: Vec<u8>) -> Vec<f32> {
    let table: Vec<_> = (0..=255u8).map(|byte| linear_from_srgb(f32::from(byte) / 255.0)).collect();
    let Clamped(straight) = bytes_from_frame(frame);
    let pixels = straight.as_chunks().0.iter().map(|&[r, g, b, a]: &[u8; 4]| {
        let (decode, alpha) = (|byte| table[usize::from(byte)], f32::from(a) / 255.0);
        [decode(r), decode(g), decode(b), 1.0].map(|value| value * alpha)
    });
    pixels.collect::<Vec<_>>().into_flattened()
}

fn to_byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}
