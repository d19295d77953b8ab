//! The light from beyond the scene, on the GPU.

use std::{cell::RefCell, f32::consts::PI, rc::Rc};

use glam::Vec3;
use rayfront_error::Result;
use rayfront_gpu::{Gpu, Image, ImageDesc, Pixels, wgpu::TextureFormat};
use rayfront_scene::{Sky, sky::luminance};

use crate::{stored::Stored, wgsl::RtSky};

/// An equirectangular picture or an even colour. Clones share it.
#[derive(Clone)]
pub struct Environment {
    map: Rc<Map>,
    tint: Vec3,
}

struct Map {
    image: Image,
    table: RefCell<Option<Stored>>,
    sky: RtSky,
}

impl Environment {
    pub fn new(gpu: &Gpu, sky: &Sky) -> Result<Self> {
        let desc = ImageDesc::new("the environment", sky.width, sky.height, TextureFormat::Rgb9e5Ufloat);
        let image = Image::with_pixels(gpu, desc, Pixels::Bytes(bytemuck::cast_slice(&sky.texels).to_vec()))?;
        let table = (!sky.table.is_empty()).then(|| Stored::new(gpu, &sky.table)).transpose()?;
        let uniform = RtSky {
            mean: sky.mean,
            inverse_importance: if table.is_some() { 1.0 / sky.importance } else { 0.0 },
            table: table.as_ref().map_or(0, Stored::address),
            entries: sky.table.len() as u32 / 4,
            ..Default::default()
        };
        let map = Rc::new(Map { image, table: RefCell::new(table), sky: uniform });
        Ok(Self { map, tint: Vec3::splat(sky.scale) })
    }

    /// The same radiance from all sides. It takes no light samples: the BSDF's are already ideal.
    pub fn even(gpu: &Gpu, radiance: Vec3) -> Result<Self> {
        struct White(Environment);
        // 256 in each mantissa, times 2^(16 - 24).
        const ONE: u32 = 16 << 27 | 256 << 18 | 256 << 9 | 256;
        let white = || Sky { width: 1, height: 1, texels: vec![ONE], mean: 1.0, ..Sky::default() };
        let map = gpu.shared(|gpu| Self::new(gpu, &white()).map(White))?.0.map.clone();
        Ok(Self { map, tint: radiance })
    }

    pub fn studio(gpu: &Gpu) -> Result<Self> {
        struct Studio(Environment);
        Ok(gpu.shared(|gpu| Self::new(gpu, &Sky::studio()).map(Studio))?.0.clone())
    }

    pub fn image(&self) -> &Image {
        &self.map.image
    }

    /// Frees the memory now. A tracer that still uses it gives an error.
    pub fn destroy(&self) {
        self.map.image.destroy();
        self.map.table.take();
    }

    /// `rotation` is in degrees, anticlockwise seen from above.
    pub(crate) fn uniform(&self, intensity: f32, rotation: f32) -> RtSky {
        let tint = self.tint * intensity;
        let (sin, cos) = rotation.to_radians().sin_cos();
        let irradiance = PI * self.map.sky.mean * luminance(tint);
        RtSky { tint: tint.into(), turn: [cos, sin], irradiance, ..self.map.sky }
    }
}

impl PartialEq for Environment {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.map, &other.map) && self.tint == other.tint
    }
}
