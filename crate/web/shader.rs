//! A user's WGSL, on its way to becoming a compute pass or a ray pipeline.

use js_sys::{Array, Promise};
use rayfront_error::{Result, error};
use rayfront_shader::{Access, BindingKind, Library, Program};
use wasm_bindgen::prelude::*;

use crate::{gpu::RawGpu, options::Options, task::promise};

/// All that users can import.
pub fn libraries() -> Vec<Library> {
    vec![rayfront_gpu::WGSL, rayfront_rt::WGSL, rayfront_pathtracer::WGSL, rayfront_ui::WGSL]
}

#[wasm_bindgen]
pub struct RawShader {
    pub(crate) program: Program,
    /// Types whose layout is wanted, besides those of the buffers.
    pub(crate) types: Vec<&'static str>,
}

#[wasm_bindgen]
impl RawShader {
    /// From `{ code }`.
    #[wasm_bindgen(constructor)]
    pub fn new(options: JsValue) -> Result<Self> {
        Ok(Self { program: Options::new(options)?.program()?, types: Vec::new() })
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn validate(&self, gpu: &RawGpu) -> Promise {
        let (gpu, linked) = (gpu.0.clone(), self.program.link_users());
        promise(async move {
            gpu.retrying(async || gpu.validate(&linked).await).await.map(|()| JsValue::UNDEFINED)
        })
    }

    /// The WGSL for the reflection module.
    pub fn types(&self) -> Result<String> {
        self.program.link_types(&self.types)
    }

    /// The name and kind of each of the user's resources.
    #[wasm_bindgen(
        unchecked_return_type = "[string, 'uniform' | 'storage' | 'output' | 'texture' | 'sampler'][]"
    )]
    pub fn resources(&self) -> Array {
        let bindings = self.program.link_users().bindings;
        let rows = bindings.iter().filter(|binding| binding.is_users).map(|binding| {
            let kind = match binding.kind {
                BindingKind::Uniform => "uniform",
                BindingKind::Storage(Access::Read) => "storage",
                BindingKind::Storage(_) => "output",
                BindingKind::Sampler => "sampler",
                _ => "texture",
            };
            Array::of2(&binding.name.as_str().into(), &kind.into())
        });
        rows.collect()
    }
}

impl Options {
    /// From `code`: one text, or an object of texts by file name.
    pub fn program(&self) -> Result<Program> {
        let program = Program::new(&libraries());
        if let Some(text) = self.value("code").and_then(|code| code.as_string()) {
            return program.source(&self.string("file")?.unwrap_or_else(|| "shader.wgsl".into()), &text);
        }
        let files = self.object("code").ok().flatten();
        let files =
            files.ok_or_else(|| self.invalid("code", "WGSL text, or an object of texts by file name"))?;
        let read = |name: String| Ok((name.clone(), files.required(&name, Options::string)?));
        program.sources(&files.keys().into_iter().map(read).collect::<Result<Vec<_>>>()?)
    }

    /// From `constants`: the values of the program's `override` declarations.
    pub fn constants(&self, program: &Program) -> Result<Vec<(String, f64)>> {
        let Some(constants) = self.object("constants")? else { return Ok(Vec::new()) };
        let read = |name: String| {
            if !program.link(&[&name]).is_ok_and(|linked| linked.has_override(&name)) {
                return Err(error!(NotFound, "the shader has no `override {name}`"));
            }
            let number = |value: JsValue| value.as_bool().map(f64::from).or(value.as_f64());
            let value =
                constants.required(&name, |it, name| it.get(name, "a number or a boolean", number))?;
            Ok((name, value))
        };
        constants.keys().into_iter().map(read).collect()
    }
}
