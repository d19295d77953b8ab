//! Writes the demo to a PNG: `cargo run -p rayfront-native --bin headless -- [file] [samples] [pixel ratio]`.

mod demo;

use std::{env, fs::File};

use demo::{Demo, Outcome};
use rayfront_gpu::{Frame, Gpu, Region, Request};

fn main() -> Outcome {
    let argument = |index, default: &str| env::args().nth(index).unwrap_or(default.into());
    let (path, samples) = (argument(1, "rayfront.png"), argument(2, "256").parse()?);
    let pixel_ratio: f32 = argument(3, "2").parse()?;
    let [width, height] = [320.0, 240.0].map(|side| (side * pixel_ratio) as u32);

    let gpu = pollster::block_on(Gpu::new(Request::default()))?;
    let (mut demo, frame) = (Demo::new(&gpu, samples)?, Frame::new(&gpu, width, height)?);
    while !demo.draw(&frame, pixel_ratio)? {}
    let padded = pollster::block_on(frame.image()?.read(Region::of_size(width, height), 0)?.values::<u8>())?;
    let rows = padded.chunks(padded.len() / height as usize).map(|row| &row[..4 * width as usize]);
    let pixels = rows.collect::<Vec<_>>().concat();

    let mut encoder = png::Encoder::new(File::create(path)?, width, height);
    encoder.set_color(png::ColorType::Rgba);
    Ok(encoder.write_header()?.write_image_data(&pixels)?)
}
