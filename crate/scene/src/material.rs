//! Materials: glTF's metallic-roughness model with its KHR extensions.

use crate::wire::{wire, wire_pod};
use bytemuck::{Pod, Zeroable};
use std::mem::offset_of;

/// One named, numeric parameter of [`Factors`].
pub struct Parameter {
    pub name: &'static str,
    /// In floats from the start of [`Factors`].
    pub offset: u8,
    pub width: u8,
    pub min: f32,
    pub max: f32,
}

macro_rules! factors {
    ($($field:ident $name:literal: $type:ty = $default:expr, $min:expr, $max:expr;)+) => {
        /// The numbers of a material, in the rows of four that `wgsl/scene/material.wgsl` reads.
        #[repr(C)]
        #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
        pub struct Factors { $(pub $field: $type,)+ }

        impl Default for Factors {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        pub const PARAMETERS: &[Parameter] = &[$(Parameter {
            name: $name,
            offset: (offset_of!(Factors, $field) / 4) as u8,
            width: (size_of::<$type>() / 4) as u8,
            min: $min,
            max: $max,
        },)+];
    };
}

/// Stands for "no bound", and leaves room for products that stay finite.
const HUGE: f32 = 1e15;

factors! {
    base_color "baseColor": [f32; 3] = [1.0; 3], 0.0, 1.0;
    opacity "opacity": f32 = 1.0, 0.0, 1.0;

    metallic "metallic": f32 = 1.0, 0.0, 1.0;
    roughness "roughness": f32 = 1.0, 0.0, 1.0;
    normal_scale "normalScale": f32 = 1.0, -HUGE, HUGE;
    ior "ior": f32 = 1.5, 1.0, 1000.0;

    emissive "emissive": [f32; 3] = [0.0; 3], 0.0, HUGE;
    emissive_strength "emissiveStrength": f32 = 1.0, 0.0, HUGE;

    specular_color "specularColor": [f32; 3] = [1.0; 3], 0.0, HUGE;
    specular "specular": f32 = 1.0, 0.0, 1.0;

    transmission "transmission": f32 = 0.0, 0.0, 1.0;
    thickness "thickness": f32 = 0.0, 0.0, HUGE;
    dispersion "dispersion": f32 = 0.0, 0.0, HUGE;
    alpha_cutoff "alphaCutoff": f32 = 0.5, 0.0, HUGE;

    attenuation_color "attenuationColor": [f32; 3] = [1.0; 3], 0.0, 1.0;
    attenuation_distance "attenuationDistance": f32 = f32::INFINITY, 1e-15, f32::INFINITY;

    clearcoat "clearcoat": f32 = 0.0, 0.0, 1.0;
    clearcoat_roughness "clearcoatRoughness": f32 = 0.0, 0.0, 1.0;
    clearcoat_normal_scale "clearcoatNormalScale": f32 = 1.0, -HUGE, HUGE;
    anisotropy "anisotropy": f32 = 0.0, 0.0, 1.0;

    sheen_color "sheenColor": [f32; 3] = [0.0; 3], 0.0, 1.0;
    sheen_roughness "sheenRoughness": f32 = 0.0, 0.0, 1.0;

    iridescence "iridescence": f32 = 0.0, 0.0, 1.0;
    iridescence_ior "iridescenceIor": f32 = 1.3, 1.0, 1000.0;
    iridescence_thickness "iridescenceThickness": [f32; 2] = [100.0, 400.0], 0.0, HUGE;

    diffuse_transmission_color "diffuseTransmissionColor": [f32; 3] = [1.0; 3], 0.0, 1.0;
    diffuse_transmission "diffuseTransmission": f32 = 0.0, 0.0, 1.0;

    program_inputs "programInputs": [f32; 4] = [0.0; 4], -HUGE, HUGE;

    anisotropy_rotation "anisotropyRotation": f32 = 0.0, -HUGE, HUGE;
    program "program": f32 = 0.0, 0.0, 16_777_216.0;
    normal_scale_y "normalScaleY": f32 = 1.0, -HUGE, HUGE;
    clearcoat_normal_scale_y "clearcoatNormalScaleY": f32 = 1.0, -HUGE, HUGE;
}

impl Factors {
    pub fn get(&self, parameter: &Parameter) -> &[f32] {
        &bytemuck::cast_slice(std::slice::from_ref(self))[parameter.offset as usize..]
            [..parameter.width as usize]
    }

    /// Sets as many components as `values` has, clamped to the parameter's range.
    pub fn set(&mut self, parameter: &Parameter, values: &[f32]) {
        let all: &mut [f32] = bytemuck::cast_slice_mut(std::slice::from_mut(self));
        for (slot, value) in
            all[parameter.offset as usize..][..parameter.width as usize].iter_mut().zip(values)
        {
            *slot = value.max(parameter.min).min(parameter.max);
        }
    }
}

wire_pod!(Factors);

wire! {
    /// What a texture modulates. `wgsl/scene/material.wgsl` numbers them in this order.
    pub enum Slot {
        BaseColor = "baseColorTexture",
        MetallicRoughness = "metallicRoughnessTexture",
        Normal = "normalTexture",
        Emissive = "emissiveTexture",
        Specular = "specularTexture",
        SpecularColor = "specularColorTexture",
        /// Its alpha scales one minus the roughness.
        Glossiness = "glossinessTexture",
        Transmission = "transmissionTexture",
        Clearcoat = "clearcoatTexture",
        ClearcoatRoughness = "clearcoatRoughnessTexture",
        ClearcoatNormal = "clearcoatNormalTexture",
        SheenColor = "sheenColorTexture",
        SheenRoughness = "sheenRoughnessTexture",
        Iridescence = "iridescenceTexture",
        IridescenceThickness = "iridescenceThicknessTexture",
        Anisotropy = "anisotropyTexture",
        DiffuseTransmission = "diffuseTransmissionTexture",
        DiffuseTransmissionColor = "diffuseTransmissionColorTexture",
        /// For maps that are not packed together. They are read from green, green and blue.
        Opacity = "opacityTexture",
        Roughness = "roughnessTexture",
        Metallic = "metallicTexture",
    }
}

impl Slot {
    /// Whether 8-bit texels in this slot are sRGB-encoded.
    pub fn is_color(self) -> bool {
        use Slot::*;
        matches!(self, BaseColor | Emissive | SpecularColor | SheenColor | DiffuseTransmissionColor)
    }
}

wire! {
    pub enum Wrap {
        Repeat = "repeat",
        Clamp = "clamp",
        Mirror = "mirror",
    }
}

wire! {
    pub enum AlphaMode {
        Opaque = "opaque",
        Mask = "mask",
        Blend = "blend",
    }
}

wire! {
    /// An image in one slot of a material, with its sampler and KHR_texture_transform.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct TextureUse {
        pub slot: Slot,
        pub image: u32,
        pub wrap_u: Wrap,
        pub wrap_v: Wrap,
        pub nearest: bool,
        /// Which of a mesh's sets of texture coordinates it reads.
        pub uv_set: u32,
        pub offset: [f32; 2],
        /// Degrees.
        pub rotation: f32,
        pub scale: [f32; 2],
        /// How much of v is added to u, between scaling and rotating.
        pub shear: f32,
    }
}

impl TextureUse {
    pub fn new(slot: Slot, image: u32) -> Self {
        let (wrap_u, wrap_v) = (Wrap::Repeat, Wrap::Repeat);
        let (offset, scale) = ([0.0; 2], [1.0; 2]);
        Self {
            slot,
            image,
            wrap_u,
            wrap_v,
            nearest: false,
            uv_set: 0,
            offset,
            rotation: 0.0,
            scale,
            shear: 0.0,
        }
    }

    /// The columns of the 2x2 matrix that is applied to coordinates before the offset.
    pub fn matrix(&self) -> [f32; 4] {
        let (sin, cos) = self.rotation.to_radians().sin_cos();
        let [u, v] = self.scale;
        [cos * u, -sin * u, sin * v + cos * self.shear, cos * v - sin * self.shear]
    }

    /// The inverse of [`Self::matrix`].
    pub fn set_matrix(&mut self, [a, b, c, d]: [f32; 4]) {
        let angle = (-b).atan2(a);
        let (sin, cos) = angle.sin_cos();
        (self.rotation, self.shear) = (angle.to_degrees(), cos * c - sin * d);
        self.scale = [cos * a - sin * b, sin * c + cos * d];
    }
}

wire! {
    #[derive(Clone, Debug, PartialEq)]
    pub struct Material {
        pub name: String,
        pub factors: Factors,
        /// At most one a slot.
        pub textures: Vec<TextureUse>,
        pub alpha_mode: AlphaMode,
        pub double_sided: bool,
        pub unlit: bool,
        pub shadow_catcher: bool,
    }
}

/// glTF's default material.
impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            factors: Factors::default(),
            textures: Vec::new(),
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            shadow_catcher: false,
        }
    }
}

impl Material {
    pub fn texture(&self, slot: Slot) -> Option<&TextureUse> {
        self.textures.iter().find(|texture| texture.slot == slot)
    }

    /// The luminance that it emits where its emissive texture, if any, is white.
    pub fn luminance(&self) -> f32 {
        let [r, g, b] = self.factors.emissive;
        if self.unlit { 0.0 } else { (0.2126 * r + 0.7152 * g + 0.0722 * b) * self.factors.emissive_strength }
    }

    pub fn lobes(&self) -> Lobes {
        let factors = &self.factors;
        // A user's program may turn on any of them.
        if factors.program > 0.0 {
            return Lobes::ALL;
        }
        let transmits = factors.transmission > 0.0;
        let volume = (transmits || factors.diffuse_transmission > 0.0) && factors.thickness > 0.0;
        let used = [
            transmits,
            volume,
            volume && transmits && factors.dispersion > 0.0,
            factors.clearcoat > 0.0,
            factors.sheen_color != [0.0; 3],
            factors.iridescence > 0.0,
            factors.anisotropy > 0.0,
            factors.diffuse_transmission > 0.0,
            self.unlit,
            self.shadow_catcher,
        ];
        Lobes(used.iter().rev().fold(0, |bits, &on| bits << 1 | u32::from(on)))
    }

    /// Whether a ray may go on as if it had hit nothing: through a cut-out, or through a pane of glass.
    pub fn lets_rays_through(&self) -> bool {
        let Factors { transmission, thickness, program, .. } = self.factors;
        self.alpha_mode != AlphaMode::Opaque || (transmission > 0.0 && thickness == 0.0 && program == 0.0)
    }
}

wire! {
    /// What a model will ask of a renderer's shaders. It is known long before the model is loaded.
    #[derive(Clone, Copy, Default)]
    pub struct Forecast {
        /// The bits of [`Lobes`].
        pub lobes: u32,
        pub has_alpha: bool,
        pub has_lights: bool,
    }
}

impl Forecast {
    pub fn include(&mut self, material: &Material) {
        self.lobes |= material.lobes().0;
        self.has_alpha |= material.lets_rays_through();
        self.has_lights |= material.luminance() > 0.0;
    }
}

/// A set of the optional parts of the material model, one bit for each of [`Lobes::OVERRIDES`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lobes(pub u32);

impl Lobes {
    /// The constants of `wgsl/scene/parameters.wgsl` and `program.wgsl`.
    pub const OVERRIDES: [&str; 11] = [
        "RT_USE_TRANSMISSION",
        "RT_USE_VOLUME",
        "RT_USE_DISPERSION",
        "RT_USE_CLEARCOAT",
        "RT_USE_SHEEN",
        "RT_USE_IRIDESCENCE",
        "RT_USE_ANISOTROPY",
        "RT_USE_DIFFUSE_TRANSMISSION",
        "RT_USE_UNLIT",
        "RT_USE_SHADOW_CATCHER",
        "RT_USE_PROGRAM",
    ];
    pub const ALL: Self = Self((1 << Self::OVERRIDES.len()) - 1);

    /// Every override with its value, 0 or 1.
    pub fn constants(self) -> impl Iterator<Item = (&'static str, f64)> {
        (0..).zip(Self::OVERRIDES).map(move |(bit, name)| (name, f64::from(self.0 >> bit & 1)))
    }
}
