//! `gpu.createPathTracer` and `gpu.loadEnvironment`.

pub(crate) mod camera;
mod settings;
mod still;

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use js_sys::Promise;
use rayfront_error::{Result, ensure};
use rayfront_pathtracer::{Environment, Pick, Settings, Tracer};
use rayfront_scene::{Sky, wire::Wire};
use wasm_bindgen::prelude::*;

use crate::{
    gpu::RawGpu,
    options::Options,
    scene::RawScene,
    task::{object, promise},
    window::RawFrame,
};

#[wasm_bindgen]
pub struct RawEnvironment(Environment);

#[wasm_bindgen]
impl RawEnvironment {
    /// From the bytes of a `Sky`, which the worker made.
    #[wasm_bindgen(constructor)]
    pub fn new(gpu: &RawGpu, sky: &[u8]) -> Result<Self> {
        Environment::new(&gpu.0, &Sky::from_wire(sky)).map(Self)
    }

    /// The widest picture worth keeping on this device. One of 4096 takes 32 MiB.
    #[wasm_bindgen(js_name = maxSide)]
    pub fn max_side(gpu: &RawGpu) -> u32 {
        gpu.0.memory_budget().map_or(4096, |budget| (budget / 32).isqrt().clamp(256, 4096) as u32)
    }

    /// A handle for a call that takes one by value.
    pub fn share(&self) -> Self {
        Self(self.0.clone())
    }

    pub fn size(&self) -> Vec<u32> {
        let desc = self.0.image().desc();
        vec![desc.width, desc.height]
    }

    pub fn destroy(&self) {
        self.0.destroy();
    }
}

/// `sky` and `backdrop` stand for the options `environment` and `background` where those are environments.
#[wasm_bindgen]
pub struct RawPathTracer {
    tracer: Rc<Tracer>,
    is_destroyed: Rc<Cell<bool>>,
    /// The window that it was last drawn in.
    window: RefCell<RawFrame>,
}

#[wasm_bindgen]
impl RawPathTracer {
    #[wasm_bindgen(constructor)]
    pub fn new(gpu: &RawGpu, scene: &RawScene) -> Result<Self> {
        // The studio takes some milliseconds to make, so `createPathTracer` sets it only where no other is given.
        let dark = Environment::even(&gpu.0, glam::Vec3::ZERO)?;
        let tracer = Tracer::new(&gpu.0, scene.0.clone(), dark, wasm_bindgen_futures::spawn_local)?;
        Ok(Self { tracer: Rc::new(tracer), is_destroyed: Rc::default(), window: RefCell::default() })
    }

    #[wasm_bindgen(js_name = gatherEmitters)]
    pub fn gather_emitters(&self) -> Result<()> {
        self.tracer.gather_emitters()
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn compile(&self) -> Promise {
        let tracer = self.tracer.clone();
        promise(async move { tracer.compile().await.map(|()| JsValue::UNDEFINED) })
    }

    pub fn set(
        &self,
        options: JsValue,
        sky: Option<RawEnvironment>,
        backdrop: Option<RawEnvironment>,
    ) -> Result<()> {
        let settings = self.settings(&Options::new(options)?, sky, backdrop)?;
        self.tracer.settings.replace(settings);
        Ok(())
    }

    #[wasm_bindgen(js_name = setScene)]
    pub fn set_scene(&self, scene: &RawScene) -> Result<()> {
        self.tracer.set_scene(scene.0.clone())
    }

    /// Has its window draw again.
    pub fn wake(&self) {
        self.window.borrow().wake();
    }

    pub fn camera(&self) -> Result<JsValue> {
        Ok(camera::describe(&self.tracer.camera()?))
    }

    /// Gives `{ samples, done, total, converged }`.
    pub fn draw(&self, frame: &RawFrame, seconds: f64) -> Result<JsValue> {
        let progress = self.tracer.draw(&*frame.get()?, seconds)?;
        self.window.replace(frame.clone());
        Ok(object(&[
            ("samples", &progress.samples.into()),
            ("done", &(progress.done as f64).into()),
            ("total", &(progress.total as f64).into()),
            ("converged", &progress.is_converged.into()),
        ]))
    }

    /// Gives the parts of a `Picture`.
    pub fn render(
        &self,
        options: JsValue,
        sky: Option<RawEnvironment>,
        backdrop: Option<RawEnvironment>,
    ) -> Result<Promise> {
        let options = Options::new(options)?;
        still::render(
            &self.tracer,
            self.settings(&options, sky, backdrop)?,
            &options,
            self.is_destroyed.clone(),
        )
    }

    /// In CSS pixels. Gives `{ instance, geometry, primitive, position, distance }` or null.
    pub fn pick(&self, x: f64, y: f64) -> Result<Promise> {
        ensure!(x.is_finite() && y.is_finite(), InvalidArgument, "pick takes two finite numbers");
        let (tracer, point) = (self.tracer.clone(), [x, y].map(|it| it * self.window.borrow().pixel_ratio()));
        let describe = |pick: Pick| {
            object(&[
                ("instance", &pick.instance.into()),
                ("geometry", &pick.geometry.into()),
                ("primitive", &pick.primitive.into()),
                ("position", &camera::numbers(&pick.position.to_array())),
                ("distance", &pick.distance.into()),
            ])
        };
        Ok(promise(async move { Ok(tracer.pick(point).await?.map_or(JsValue::NULL, describe)) }))
    }

    pub fn destroy(&self) {
        self.is_destroyed.set(true);
        self.tracer.release();
    }
}

impl RawPathTracer {
    /// The tracer's settings, changed by `options`.
    fn settings(
        &self,
        options: &Options,
        sky: Option<RawEnvironment>,
        backdrop: Option<RawEnvironment>,
    ) -> Result<Settings> {
        let mut settings = self.tracer.settings.borrow().clone();
        settings::read(
            self.tracer.gpu(),
            options,
            sky.map(|it| it.0),
            backdrop.map(|it| it.0),
            &mut settings,
        )?;
        Ok(settings)
    }
}
