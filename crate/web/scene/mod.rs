//! Scenes. Nodes and materials cross the boundary as ids.

mod animation;
mod material;
mod node;
mod parts;

use js_sys::{Array, Promise};
use rayfront_error::{Result, ensure};
use rayfront_pathtracer::Scene;
use rayfront_scene::Bounds;
use rayfront_shader::Program;
use wasm_bindgen::prelude::*;

use crate::task::{object, promise};
use crate::{accel::RawTlas, bindings::RawBindings, gpu::RawGpu, shader::libraries};

#[wasm_bindgen]
pub struct RawScene(pub(crate) Scene);

#[wasm_bindgen]
impl RawScene {
    #[wasm_bindgen(constructor)]
    pub fn new(gpu: &RawGpu) -> Result<Self> {
        gpu.0.check_alive()?;
        Scene::new(&gpu.0).map(Self)
    }

    pub fn update(&self) -> Result<()> {
        self.0.gpu().isolated(|| self.0.update())
    }

    /// The kernels that will build its TLAS, as of the last update.
    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn compile(&self) -> Promise {
        let tlas = self.0.tlas();
        promise(async move { tlas.compile().await.map(|()| JsValue::UNDEFINED) })
    }

    /// True if more may be left.
    #[wasm_bindgen(js_name = uploadSome)]
    pub fn upload_some(&self) -> Result<bool> {
        let gpu = self.0.gpu();
        Ok(self.0.tlas().upload_some()? || gpu.isolated(|| gpu.heap()?.upload_some())?)
    }

    pub fn tlas(&self) -> RawTlas {
        RawTlas(self.0.tlas())
    }

    #[wasm_bindgen(js_name = bindTo)]
    pub fn bind_to(&self, bindings: &RawBindings) {
        let (scene, watched) = (self.0.clone(), self.0.clone());
        bindings.add_binder(move |bindings| scene.bind(bindings));
        bindings.add_version(move || watched.version());
    }

    pub fn origin(&self) -> Vec<f64> {
        self.0.origin().to_array().to_vec()
    }

    /// The minimum and the maximum; nothing for empty bounds. Without a node, of the whole scene.
    pub fn bounds(&self, node: Option<u32>) -> Result<Option<Vec<f64>>> {
        let bounds = self.0.exact_bounds(node)?;
        let Bounds { min, max } = bounds;
        Ok((!bounds.is_empty()).then(|| vec![min.x, min.y, min.z, max.x, max.y, max.z]))
    }

    pub fn radius(&self) -> Result<f64> {
        self.0.radius()
    }

    #[wasm_bindgen(js_name = triangleCount)]
    pub fn triangle_count(&self) -> f64 {
        self.0.triangle_count() as f64
    }

    pub fn numbering(&self) -> u32 {
        self.0.numbering()
    }

    #[wasm_bindgen(js_name = describeHit)]
    pub fn describe_hit(&self, instance: u32, geometry: u32) -> Option<Vec<u32>> {
        self.0.describe_hit(instance, geometry).map(|(node, material)| vec![node, material])
    }

    #[wasm_bindgen(
        unchecked_return_type = "{ name: string, orthographic: boolean, extent: number, aspect?: number, matrix: number[] }[]"
    )]
    pub fn cameras(&self) -> Result<Array> {
        let list = Array::new();
        for (camera, transform) in self.0.cameras()? {
            list.push(&object(&[
                ("name", &camera.name.into()),
                ("orthographic", &camera.orthographic.into()),
                ("extent", &camera.extent.into()),
                ("aspect", &camera.aspect.into()),
                ("matrix", &node::matrix(transform)),
            ]));
        }
        Ok(list)
    }

    pub fn variants(&self) -> Vec<String> {
        self.0.variants()
    }

    pub fn variant(&self) -> Option<String> {
        self.0.variant()
    }

    #[wasm_bindgen(js_name = setVariant)]
    pub fn set_variant(&self, name: Option<String>) -> Result<()> {
        self.0.set_variant(name)
    }

    /// Has the browser check the code together with its callers.
    #[wasm_bindgen(js_name = checkProgram, unchecked_return_type = "Promise<void>")]
    pub fn check_program(&self, code: &str) -> Result<Promise> {
        let program = Program::new(&libraries()).import("scene/surface")?.source("material.wgsl", code)?;
        ensure!(code.contains("rtMaterial"), InvalidShader, "the code defines no `fn rtMaterial`");
        let (gpu, linked) = (self.0.gpu().clone(), program.link(&["rtSceneSurface"])?);
        Ok(promise(async move {
            gpu.retrying(async || gpu.validate(&linked).await).await.map(|()| JsValue::UNDEFINED)
        }))
    }

    #[wasm_bindgen(js_name = setProgram)]
    pub fn set_program(&self, code: Option<String>) -> Result<()> {
        self.0.set_program(code.map(Into::into))
    }

    pub fn destroy(&self) {
        self.0.destroy();
    }
}

fn array(numbers: &[f64]) -> JsValue {
    let array = Array::new();
    numbers.iter().for_each(|&number| _ = array.push(&number.into()));
    array.into()
}

fn widen(numbers: &[f32]) -> Vec<f64> {
    numbers.iter().map(|&number| number.into()).collect()
}

fn narrow(numbers: &[f64]) -> Vec<f32> {
    numbers.iter().map(|&number| number as f32).collect()
}
