//! Automatic exposure. Files give punctual lights in candela, so a lamp can be thousands of times too bright.

use glam::Vec4;
use rayfront_error::Result;
use rayfront_gpu::Region;
use rayfront_scene::sky::luminance;

use crate::{darkroom::Plate, shot::Shot, wgsl::RtDevelop};

const SIDE: u32 = 32;
const SAMPLES: u64 = 8;
/// The exposure is the one nearest to 1 that brings the scene's typical luminance into this range.
const WELL_EXPOSED: [f32; 2] = [0.04, 0.3];

/// Starts a small render of its own, so every tile and region of a picture gets the same exposure.
pub(crate) fn meter(shot: &Shot) -> Result<impl Future<Output = Result<f32>> + use<>> {
    let mut shot = shot.clone();
    // The background says nothing about how the scene is lit.
    (shot.uniform.is_transparent, shot.uniform.ground, shot.uniform.seed, shot.first_sample) =
        (1, -1e30, 0, 0);
    let region = Region::of_size(SIDE, SIDE);
    let plate = Plate::new(&shot, [SIDE; 2], region)?;
    shot.trace(&plate.film, plate.film.pixels() * SAMPLES)?;
    let [floats, _] = plate.print(RtDevelop::default(), region)?;
    Ok(async {
        let (mut roots, mut covered) = (0.0, 0.0);
        for pixel in floats.values::<[f32; 4]>().await?.into_iter().map(Vec4::from) {
            // The mean of the roots heeds neither a bare bulb nor a black corner much.
            roots += (luminance(pixel.truncate()) * pixel.w).max(0.0).sqrt();
            covered += pixel.w;
        }
        let typical = (roots / covered).powi(2);
        Ok(if typical > 1e-20 { typical.clamp(WELL_EXPOSED[0], WELL_EXPOSED[1]) / typical } else { 1.0 })
    })
}
