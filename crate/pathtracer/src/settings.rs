//! What a user can set on a tracer, or for one picture.

use crate::{
    Camera, Environment, Projection,
    wgsl::{RT_TONE_MAP_ACES, RT_TONE_MAP_AGX, RT_TONE_MAP_NEUTRAL, RT_TONE_MAP_NONE},
};

/// A path's generations of rays must fit the pipeline's limit.
pub const MAX_BOUNCES: u32 = 256;
/// Pixel coordinates seed the sampler as two 16-bit numbers.
pub const MAX_SIDE: u32 = 1 << 16;
/// Beyond this, a 32-bit running mean stops moving.
pub const MAX_SAMPLES: u32 = 1 << 20;

#[derive(Clone)]
pub enum Background {
    Environment,
    /// Seen by the camera only.
    Picture(Environment),
    /// Linear with straight alpha, laid under the picture after tone mapping. All zeros is transparent.
    Color([f32; 4]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum ToneMap {
    None = RT_TONE_MAP_NONE,
    Neutral = RT_TONE_MAP_NEUTRAL,
    Agx = RT_TONE_MAP_AGX,
    Aces = RT_TONE_MAP_ACES,
}

#[derive(Clone, Copy)]
pub enum View {
    /// Shows the whole scene, through a lens of this aperture.
    Framing(Projection, f64),
    Placed(Camera),
}

impl Default for View {
    fn default() -> Self {
        Self::Framing(Projection::Perspective(Camera::DEFAULT_FOV), 0.0)
    }
}

/// An endless floor that shows only the shadows on it.
#[derive(Clone, Copy, PartialEq)]
pub enum Ground {
    None,
    UnderScene,
    At(f64),
}

#[derive(Clone)]
pub struct Settings {
    pub environment: Environment,
    pub environment_intensity: f32,
    /// Degrees about +Y. It turns a background picture too.
    pub environment_rotation: f32,
    pub background: Background,
    pub ground: Ground,
    pub view: View,
    /// Whether the camera sees through the backs of single-sided surfaces.
    pub culls_backs: bool,
    pub max_bounces: u32,
    /// The most that one indirect sample may add to a pixel.
    pub clamp: f32,
    pub seed: u32,
    /// Of a still.
    pub size: [u32; 2],
    /// A still and the live view have their own defaults for these two.
    pub samples: Option<u32>,
    pub denoise: Option<bool>,
    /// A factor. `None` is automatic for scenes with punctual lights, and 1 for others.
    pub exposure: Option<f32>,
    pub tone_map: ToneMap,
    /// Milliseconds of GPU time for each frame of the live view.
    pub frame_budget: f64,
}

impl Settings {
    pub fn new(environment: Environment) -> Self {
        Self {
            environment,
            environment_intensity: 1.0,
            environment_rotation: 0.0,
            background: Background::Environment,
            ground: Ground::None,
            view: View::default(),
            max_bounces: 8,
            clamp: f32::MAX,
            seed: 0,
            size: [1024, 768],
            samples: None,
            denoise: None,
            exposure: None,
            tone_map: ToneMap::Neutral,
            frame_budget: 12.0,
            culls_backs: true,
        }
    }
}
