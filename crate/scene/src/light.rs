//! Lights as a file or a program describes them, and as a renderer wants them.

use crate::wire::wire;
use glam::{Vec3, Vec3A};

wire! {
    pub enum LightKind {
        Point = "point",
        Spot = "spot",
        Directional = "directional",
    }
}

wire! {
    /// Shines along the -Z axis of its node, as in KHR_lights_punctual.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Light {
        pub kind: LightKind,
        pub color: [f32; 3],
        /// Radiant intensity of point and spot lights, irradiance of directional ones.
        pub intensity: f32,
        /// Where a point or spot light has faded to nothing; infinite for no limit.
        pub range: f32,
        /// Radians from the axis, between which a spot light fades.
        pub inner_cone: f32,
        pub outer_cone: f32,
    }
}

impl Light {
    pub fn new(kind: LightKind) -> Self {
        Self {
            kind,
            color: [1.0; 3],
            intensity: 1.0,
            range: f32::INFINITY,
            inner_cone: 0.0,
            outer_cone: std::f32::consts::FRAC_PI_4,
        }
    }
}

/// A visible light in world space, relative to the scene's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedLight {
    pub light: Light,
    pub position: Vec3,
    /// The unit vector that the light travels along.
    pub direction: Vec3,
}

/// A triangle of an emissive material, in world space, relative to the scene's origin.
#[derive(Clone, Copy, Debug)]
pub struct EmissiveTriangle {
    /// May enclose no area, or not be finite.
    pub corners: [Vec3A; 3],
    /// An estimate of the mean luminance that it emits. At zero, only paths that hit it find its light.
    pub luminance: f32,
    pub instance: u32,
    pub geometry: u32,
    pub primitive: u32,
}
