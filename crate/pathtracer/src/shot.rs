//! A scene and its settings at one moment, ready to trace.

use std::{cell::RefCell, rc::Rc};

use glam::DVec3;
use rayfront_error::{Result, ensure};
use rayfront_gpu::{Bindings, Gpu, Image, Region, Sampling, Wrap};
use rayfront_rt::pipeline::{Film, Launch};
use rayfront_scene::{Bounds, EmissiveTriangle};

use crate::{
    Background, Camera, Ground, Scene, Settings, View,
    lights::Lights,
    variants::{Compiled, Variant},
    wgsl::{RT_PROBE_OFF, RtPathSettings},
};

/// With fewer bounces, the noise of tracing only one of the last two rays would show.
const BOUNCES_TO_END_WITH_SHADOW: u32 = 3;

/// A scene, with what the tracer derives from it.
pub(crate) struct Stage {
    gpu: Gpu,
    pub scene: Scene,
    /// Each with the version of the scene's lights that it is from.
    emitters: RefCell<Option<(u64, Vec<EmissiveTriangle>)>>,
    lights: RefCell<Option<(u64, Rc<Lights>)>>,
    variant: RefCell<Variant>,
}

#[derive(Clone)]
pub(crate) struct Shot {
    pub shaders: Rc<Compiled>,
    pub uniform: RtPathSettings,
    pub version: u64,
    pub origin: DVec3,
    pub first_sample: u32,
    pub lights: Rc<Lights>,
    scene: Scene,
    sky: Image,
    backdrop: Image,
}

impl View {
    pub(crate) fn camera(&self, bounds: &Bounds, aspect: f64) -> Camera {
        match *self {
            Self::Framing(projection, aperture) => {
                Camera { aperture, ..Camera::framing(bounds, aspect, projection) }
            }
            Self::Placed(camera) => camera,
        }
    }
}

impl Stage {
    pub fn new(gpu: &Gpu, scene: Scene) -> Result<Self> {
        gpu.check_owns(scene.gpu(), "the scene")?;
        let (emitters, lights, variant) = Default::default();
        Ok(Self { gpu: gpu.clone(), scene, emitters, lights, variant })
    }

    pub fn gather_emitters(&self) -> Result<()> {
        self.scene.update()?;
        self.emitters.replace(Some((self.scene.lights_version(), self.scene.emissive_triangles())));
        Ok(())
    }

    fn lights(&self) -> Result<Rc<Lights>> {
        let (scene, mut known) = (&self.scene, self.lights.borrow_mut());
        let version = scene.lights_version();
        let gathered = self.emitters.take().filter(|(known, _)| *known == version);
        let lights = match known.take().filter(|(known, _)| *known == version) {
            Some((_, lights)) => lights,
            None => {
                let triangles =
                    gathered.map_or_else(|| scene.emissive_triangles(), |(_, triangles)| triangles);
                Rc::new(Lights::new(&self.gpu, &triangles, &scene.lights())?)
            }
        };
        Ok(known.insert((version, lights)).1.clone())
    }

    /// `bounds` are what an unplaced camera frames, and what the ground lies under.
    pub fn shot(&self, settings: &Settings, bounds: &Bounds, aspect: f64, has_guides: bool) -> Result<Shot> {
        let Self { gpu, scene, .. } = self;
        let (lights, origin) = (self.lights()?, scene.origin());
        let mut variant = self.variant.borrow_mut();
        variant.include(Variant {
            lobes: scene.lobes(),
            has_lights: lights.has_emitters || lights.has_punctual,
            has_alpha: scene.has_alpha(),
            has_ground: settings.ground != Ground::None,
            code: scene.program(),
        });

        let Settings { environment, environment_intensity, environment_rotation, max_bounces, .. } = settings;
        let (backdrop, backdrop_intensity) = match &settings.background {
            Background::Environment => (environment, *environment_intensity),
            Background::Picture(picture) => (picture, 1.0),
            Background::Color(_) => (environment, 0.0),
        };
        let ground = match settings.ground {
            Ground::At(height) => (height - origin.y) as f32,
            // A little lower, so that it does not flicker through a flat base.
            Ground::UnderScene if !bounds.is_empty() => {
                (bounds.min.y - origin.y - 1e-4 * bounds.diagonal()) as f32
            }
            _ => -1e30,
        };
        let is_glowing = |(name, value)| value > 0.0 && matches!(name, "RT_USE_UNLIT" | "RT_USE_PROGRAM");
        let glows = lights.has_emitters || scene.lobes().constants().any(is_glowing);
        let uniform = RtPathSettings {
            camera: settings.view.camera(bounds, aspect).uniform(origin, aspect),
            sky: environment.uniform(*environment_intensity, *environment_rotation),
            backdrop: backdrop.uniform(backdrop_intensity, *environment_rotation),
            lights: lights.uniform,
            is_transparent: matches!(settings.background, Background::Color(_)).into(),
            ends_with_shadow: (!glows && *max_bounces >= BOUNCES_TO_END_WITH_SHADOW).into(),
            has_guides: has_guides.into(),
            // Spreads the seed over the bits of both pixel coordinates, which it is mixed with.
            seed: settings.seed.wrapping_mul(0x9e37_79b9),
            max_bounces: *max_bounces,
            clamp_indirect: settings.clamp,
            ground,
            culls_backs: settings.culls_backs.into(),
            ..Default::default()
        };
        Ok(Shot {
            shaders: variant.compiled(gpu, has_guides)?,
            uniform,
            version: scene.version(),
            origin,
            first_sample: 0,
            lights,
            scene: scene.clone(),
            sky: environment.image().clone(),
            backdrop: backdrop.image().clone(),
        })
    }
}

impl Shot {
    pub fn gpu(&self) -> &Gpu {
        self.shaders.pipeline.gpu()
    }

    /// Whether samples of the two belong in one picture.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.uniform, self.version) == (other.uniform, other.version)
            && self.sky.is(&other.sky)
            && self.backdrop.is(&other.backdrop)
    }

    pub fn probing(&self, probe: u32) -> Self {
        Self { uniform: RtPathSettings { probe, ..self.uniform }, ..self.clone() }
    }

    pub fn film(&self, size: [u32; 2], region: Region) -> Result<Film> {
        Film::new(self.gpu(), size, region, self.shaders.pipeline.outputs())
    }

    /// Fails if the scene is no longer as it was.
    pub fn launch(&self) -> Result<Launch> {
        let mut bindings = Bindings::new()
            .uniform("rtPath", &self.uniform)
            .with("rtSkyTexture", &self.sky)
            .with("rtBackdropTexture", &self.backdrop)
            .with("rtSkySampler", Sampling { wrap: [Wrap::Repeat, Wrap::Clamp], nearest: false });
        self.scene.bind(&mut bindings)?;
        ensure!(self.scene.version() == self.version, SceneChanged, "the scene changed during the render");
        let RtPathSettings { probe, max_bounces, ends_with_shadow, .. } = self.uniform;
        // A shadow catcher needs a second generation even with no bounces.
        let max_depth = if probe == RT_PROBE_OFF { (max_bounces + 1 - ends_with_shadow).max(2) } else { 1 };
        Ok(Launch { bindings, max_depth, first_sample: self.first_sample })
    }

    /// Records more of `film`.
    pub fn trace(&self, film: &Film, launches: u64) -> Result<()> {
        self.shaders.pipeline.trace(film, &self.launch()?, launches)
    }
}
