use js_sys::Promise;
use rayfront_error::{Result, bail};
use rayfront_gpu::{Gpu, Kernel};
use wasm_bindgen::prelude::*;

use crate::{
    bindings::RawBindings, buffer::RawBuffer, gpu::RawGpu, options::Options, shader::RawShader,
    task::promise, window::RawFrame,
};

#[wasm_bindgen]
pub struct RawComputePass {
    gpu: Gpu,
    pub(crate) kernel: Kernel,
}

#[wasm_bindgen]
impl RawComputePass {
    #[wasm_bindgen(unchecked_return_type = "Promise<RawComputePass>")]
    pub fn create(gpu: &RawGpu, shader: &RawShader, options: JsValue) -> Result<Promise> {
        let (gpu, program, options) = (gpu.0.clone(), &shader.program, Options::new(options)?);
        let entry = match (options.string("entryPoint")?, &*program.entry_points()) {
            (Some(entry), all) if all.contains(&entry.as_str()) => entry,
            (Some(entry), _) => bail!(InvalidShader, "the shader has no @compute function `{entry}`"),
            (None, [only]) => (*only).into(),
            (None, []) => bail!(InvalidShader, "the shader has no @compute function"),
            (None, all) => bail!(InvalidArgument, "`entryPoint` must choose one of {}", all.join(", ")),
        };
        let constants = options.constants(program)?;
        let constants: Vec<_> = constants.iter().map(|(name, value)| (name.as_str(), *value)).collect();
        let label = options.string("label")?.unwrap_or_else(|| entry.clone());
        let kernel = Kernel::new(&gpu, &label, program.link(&[&entry])?, &constants);
        Ok(promise(async move {
            gpu.retrying(async || kernel.compile().await).await?;
            Ok(Self { gpu, kernel })
        }))
    }

    /// Takes `{ workgroups }`.
    pub fn dispatch(&self, bindings: &RawBindings, options: JsValue) -> Result<()> {
        let groups = Options::new(options)?.required("workgroups", Options::extent)?;
        let bindings = bindings.resolve()?;
        self.gpu.isolated(|| self.kernel.dispatch(&bindings, groups))
    }

    /// Takes `{ workgroups }`, which by default give each pixel of the frame one thread.
    pub fn draw(&self, frame: &RawFrame, bindings: &RawBindings, options: JsValue) -> Result<()> {
        let (frame, options) = (frame.get()?, Options::new(options)?);
        self.gpu.check_owns(frame.gpu(), "the window")?;
        let covering = || {
            let ([width, height], [x, y]) = (frame.size(), workgroup_size(&self.kernel.linked().code)?);
            Some([width.div_ceil(x), height.div_ceil(y), 1])
        };
        let groups = options.extent("workgroups")?.or_else(covering);
        let expected = "given, as the shader's @workgroup_size is not plain numbers";
        let groups = groups.ok_or_else(|| options.invalid("workgroups", expected))?;
        rayfront_ui::draw_pass(&frame, &self.kernel, bindings.resolve()?, groups)
    }

    /// `range` is `{ byteOffset }`.
    #[wasm_bindgen(js_name = dispatchIndirect)]
    pub fn dispatch_indirect(
        &self,
        bindings: &RawBindings,
        arguments: &RawBuffer,
        range: JsValue,
    ) -> Result<()> {
        let (bindings, (offset, _)) = (bindings.resolve()?, arguments.range(&Options::new(range)?)?);
        self.gpu.isolated(|| self.kernel.dispatch_indirect(&bindings, &arguments.0, offset))
    }
}

/// Along x and y, where the code gives them as numbers.
fn workgroup_size(code: &str) -> Option<[u32; 2]> {
    let (sides, _) = code.split_once("@workgroup_size")?.1.split_once('(')?.1.split_once(')')?;
    let mut sides =
        sides.split_terminator(',').map(|side| side.trim().trim_end_matches(['u', 'i']).parse().ok());
    Some([sides.next()??, sides.next().unwrap_or(Some(1))?])
}
