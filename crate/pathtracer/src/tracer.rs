//! The path tracer as its users see it.

use std::{
    cell::{Cell, RefCell},
    pin::Pin,
};

use glam::{DVec3, Vec3};
use rayfront_error::Result;
use rayfront_gpu::{Frame, Gpu, Region};
use rayfront_scene::{Bounds, Forecast, Lobes};

use crate::{
    Camera, Environment, Job, Progress, Scene, Settings, Still,
    darkroom::Plate,
    live::Live,
    shot::{Shot, Stage},
    variants::Variant,
    wgsl::{RT_PROBE_DEPTH, RT_PROBE_INSTANCE, RT_PROBE_POSITION, RtDevelop},
};

/// Runs a future in the background. Only the host knows how.
pub type Spawn = fn(Pin<Box<dyn Future<Output = ()>>>);

pub struct Tracer {
    gpu: Gpu,
    stage: RefCell<Stage>,
    pub settings: RefCell<Settings>,
    live: RefCell<Live>,
    /// What the live view frames. It follows the scene's bounds loosely, or an animation would shake the view.
    framed: Cell<Bounds>,
    /// Of the last frame that it was drawn on.
    live_size: Cell<Option<[u32; 2]>>,
}

/// What a pixel shows.
pub struct Pick {
    pub instance: u32,
    pub geometry: u32,
    pub primitive: u32,
    pub position: DVec3,
    pub distance: f32,
}

fn aspect([width, height]: [u32; 2]) -> f64 {
    f64::from(width) / f64::from(height)
}

impl Tracer {
    pub fn new(gpu: &Gpu, scene: Scene, environment: Environment, spawn: Spawn) -> Result<Self> {
        Ok(Self {
            gpu: gpu.clone(),
            stage: Stage::new(gpu, scene)?.into(),
            settings: Settings::new(environment).into(),
            live: Live::new(spawn).into(),
            framed: Cell::default(),
            live_size: Cell::default(),
        })
    }

    pub fn set_scene(&self, scene: Scene) -> Result<()> {
        self.stage.replace(Stage::new(&self.gpu, scene)?);
        self.framed.take();
        self.release();
        Ok(())
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Does a part of the next call's work on the light tree, for a host that keeps its tasks short.
    pub fn gather_emitters(&self) -> Result<()> {
        self.stage.borrow().gather_emitters()
    }

    /// Compiles the shaders that the scene needs now.
    pub async fn compile(&self) -> Result<()> {
        self.live_shot()?.shaders.compile().await
    }

    /// Compiles the shaders for a model that is still loading. A tracer that asks for them meanwhile joins in.
    pub async fn compile_for(gpu: &Gpu, forecast: Forecast) -> Result<()> {
        let Forecast { lobes, has_alpha, has_lights } = forecast;
        let variant = Variant { lobes: Lobes(lobes), has_lights, has_alpha, ..Variant::default() };
        let shaders = variant.compiled(gpu, true)?;
        if shaders.has_begun() { Ok(()) } else { shaders.compile().await }
    }

    /// The live view's size, or a still's before it is drawn.
    pub fn size(&self) -> [u32; 2] {
        self.live_size.get().unwrap_or(self.settings.borrow().size)
    }

    /// The camera of the live view.
    pub fn camera(&self) -> Result<Camera> {
        Ok(self.settings.borrow().view.camera(&self.framed()?, aspect(self.size())))
    }

    /// `seconds` is the time of the frame, for a scene that plays an animation.
    pub fn draw(&self, frame: &Frame, seconds: f64) -> Result<Progress> {
        self.gpu().check_owns(frame.gpu(), "the window")?;
        self.live_size.set(Some(frame.size()));
        if self.stage.borrow().scene.tick(seconds) {
            frame.request_another();
        }
        self.live.borrow_mut().draw(frame, self.live_shot()?, &self.settings.borrow())
    }

    /// Frees the live view's memory.
    pub fn release(&self) {
        self.live.borrow_mut().clear();
    }

    pub fn still(&self, settings: Settings, job: Job) -> Result<Still> {
        self.stage.borrow().scene.update()?;
        let denoises = settings.denoise.unwrap_or(false);
        let shot = self.stage.borrow().shot(
            &settings,
            &self.stage.borrow().scene.bounds(),
            aspect(settings.size),
            denoises,
        )?;
        Still::new(shot, settings, job)
    }

    /// What is at a point of the picture, in pixels. Cut-out parts of surfaces are not there.
    pub async fn pick(&self, [x, y]: [f64; 2]) -> Result<Option<Pick>> {
        let size @ [width, height] = self.size();
        if !(0.0..width.into()).contains(&x) || !(0.0..height.into()).contains(&y) {
            return Ok(None);
        }
        let pixel = Region { x: x as u32, y: y as u32, ..Region::of_size(1, 1) };
        let probe = |shot: Shot| -> Result<_> {
            let plate = Plate::new(&shot, size, pixel)?;
            shot.trace(&plate.film, 1)?;
            let [floats, _] = plate.print(RtDevelop::default(), pixel)?;
            Ok(async { floats.values::<f32>().await.map(|values| Vec3::from_slice(&values)) })
        };
        let pick = self.gpu.retrying(async || {
            let shot = self.live_shot()?;
            let [ids, position, depth] =
                [RT_PROBE_INSTANCE, RT_PROBE_POSITION, RT_PROBE_DEPTH].map(|it| probe(shot.probing(it)));
            let (ids, position, distance) =
                (ids?.await?, position?.await?.as_dvec3() + shot.origin, depth?.await?.x);
            let [instance, geometry, primitive] = ids.as_uvec3().to_array();
            Ok((ids.x >= 0.0).then_some(Pick { instance, geometry, primitive, position, distance }))
        });
        pick.await
    }

    fn framed(&self) -> Result<Bounds> {
        self.stage.borrow().scene.update()?;
        let (old, new) = (self.framed.get(), self.stage.borrow().scene.bounds());
        let shift = (old.min - new.min).abs().max((old.max - new.max).abs()).max_element();
        if old.is_empty() || new.is_empty() || shift > 0.25 * old.diagonal() {
            self.framed.set(new);
        }
        Ok(self.framed.get())
    }

    fn live_shot(&self) -> Result<Shot> {
        let settings = self.settings.borrow();
        self.stage.borrow().shot(
            &settings,
            &self.framed()?,
            aspect(self.size()),
            settings.denoise.unwrap_or(true),
        )
    }
}
