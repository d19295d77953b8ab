use std::{cell::RefCell, num::NonZero, rc::Rc};

use rayfront_error::{Code, Error, Result, bail, ensure, error};
use rayfront_shader::{BindingKind, Linked};

use crate::{
    Bindings, Buffer, Gpu, PerDevice,
    allocation::Allocation,
    bindings::{Bound, resolve},
    layout,
    recorder::ring_size,
    wgsl::RT_GRID_ROW,
};

/// Enough for the ping-pong buffers and film bands that one kernel cycles through.
const CACHED_GROUPS: usize = 8;

/// A compute shader with one entry point, whose resources are bound by name.
#[derive(Clone)]
pub struct Kernel(Rc<Inner>);

struct Inner {
    gpu: Gpu,
    label: Rc<str>,
    linked: Linked,
    constants: Vec<(String, f64)>,
    compiled: PerDevice<Compiled>,
}

struct Compiled {
    module: wgpu::ShaderModule,
    group_layout: wgpu::BindGroupLayout,
    pipeline: wgpu::ComputePipeline,
    /// By the id, offset and size of each resource; the newest first.
    groups: RefCell<Vec<(Vec<[u64; 3]>, wgpu::BindGroup)>>,
}

/// A dispatch size for `groups` workgroups in a line, past WebGPU's 65,535 too. The kernel numbers them with
/// `rtGridIndex` of `gpu/grid`, and must ignore the few extra.
pub fn grid(groups: u32) -> [u32; 3] {
    [groups.min(RT_GRID_ROW), groups.div_ceil(RT_GRID_ROW), 1]
}

impl Kernel {
    /// Compiles on first use. `label` names it in timers and errors. `constants` are the values of `override`
    /// declarations (0 or 1 for a bool); those that `linked` lacks are ignored.
    pub fn new(gpu: &Gpu, label: &str, linked: Linked, constants: &[(&str, f64)]) -> Self {
        let used = constants.iter().filter(|(name, _)| linked.has_override(name));
        let constants = used.map(|&(name, value)| (name.into(), value)).collect();
        Self(Rc::new(Inner {
            gpu: gpu.clone(),
            label: label.into(),
            linked,
            constants,
            compiled: PerDevice::default(),
        }))
    }

    pub fn linked(&self) -> &Linked {
        &self.0.linked
    }

    /// Starts to compile now. The future gives the outcome, with an error located in its own file.
    pub fn compile(&self) -> impl Future<Output = Result<()>> + use<> {
        let kernel = self.clone();
        let verdict = self.0.gpu.checked(|| self.compiled().map(drop));
        async move {
            match verdict.await {
                Err(error) if error.code == Code::GpuError => {
                    Err(locate(&kernel.compiled()?.module, &kernel.0.linked, error).await)
                }
                outcome => outcome,
            }
        }
    }

    /// Records a dispatch of this many workgroups.
    pub fn dispatch(&self, bindings: &Bindings, groups: [u32; 3]) -> Result<()> {
        let (label, most) = (&self.0.label, self.0.gpu.link().limits.max_compute_workgroups_per_dimension);
        let [x, y, z] = groups;
        ensure!(
            x.max(y).max(z) <= most,
            LimitExceeded,
            "{label} asks for {x}×{y}×{z} workgroups, and a side holds {most}"
        );
        if groups.contains(&0) {
            return Ok(());
        }
        self.record(bindings, &|pass| pass.dispatch_workgroups(x, y, z))
    }

    /// Records a dispatch whose size is the three words at `offset` bytes in `arguments`.
    pub fn dispatch_indirect(&self, bindings: &Bindings, arguments: &Buffer, offset: u64) -> Result<()> {
        arguments.check_range(offset, 12)?;
        let arguments = arguments.allocation()?;
        self.record(bindings, &|pass| pass.dispatch_workgroups_indirect(arguments.for_command(), offset))
    }

    fn compiled(&self) -> Result<Rc<Compiled>> {
        let Inner { gpu, label, linked, constants, compiled } = &*self.0;
        compiled.get(gpu, || {
            layout::check_storage_count(gpu, label, linked)?;
            let (module, group_layout, layout) =
                layout::compile(gpu, label, linked, wgpu::ShaderStages::COMPUTE)?;
            let constants: Vec<_> = constants.iter().map(|(name, value)| (name.as_str(), *value)).collect();
            let pipeline = gpu.device().create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(label),
                layout: Some(&layout),
                module: &module,
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &constants,
                    ..Default::default()
                },
                cache: None,
            });
            Ok(Compiled { module, group_layout, pipeline, groups: RefCell::default() })
        })
    }

    fn record(&self, bindings: &Bindings, dispatch: &dyn Fn(&mut wgpu::ComputePass)) -> Result<()> {
        let Inner { gpu, label, linked, .. } = &*self.0;
        let compiled = self.compiled()?;
        if linked.bindings.iter().any(|binding| binding.name.starts_with("rtHeap")) {
            gpu.heap()?.prepare()?;
        }
        let mut resources = Vec::with_capacity(linked.bindings.len());
        for binding in &linked.bindings {
            resources.push(match bindings.get(&binding.name) {
                Some(resource) => resolve(gpu, binding, resource)?,
                None if binding.name.starts_with("rtHeap") => gpu.heap()?.resolve(binding)?,
                None if matches!(&*binding.name, "rtNodes" | "rtInstances" | "rtRecords" | "rtTlas") => {
                    bail!(MissingBinding, "{label} traces rays, and is given no `tlas`")
                }
                None => bail!(
                    MissingBinding,
                    "{label} uses `{}`, and nothing is bound to that name",
                    binding.name
                ),
            });
        }
        let uniform_bytes =
            resources.iter().map(|it| if let Bound::Bytes(bytes) = it { ring_size(bytes) } else { 0 });
        let ring = gpu.reserve_uniforms(uniform_bytes.sum());

        // Nothing may submit from here on, or the resources would be marked as used in the wrong batch.
        let group = self.group(&compiled, &resources, &ring);
        let recorder = &mut *gpu.0.recorder.borrow_mut();
        let uniforms =
            resources.iter().zip(&linked.bindings).filter(|(_, it)| it.kind == BindingKind::Uniform);
        let offsets: Vec<_> = uniforms
            .map(|(it, _)| if let Bound::Bytes(bytes) = it { recorder.push_uniform(bytes) } else { 0 })
            .collect();
        let pass = recorder.pass(gpu, label);
        pass.set_pipeline(&compiled.pipeline);
        pass.set_bind_group(0, &group, &offsets);
        dispatch(pass);
        Ok(())
    }

    fn group(
        &self,
        compiled: &Compiled,
        resources: &[Bound],
        ring: &Allocation<wgpu::Buffer>,
    ) -> wgpu::BindGroup {
        let key = resources.iter().map(|resource| match resource {
            Bound::Buffer { allocation, offset, size } => {
                allocation.for_command();
                [allocation.id, *offset, *size]
            }
            Bound::Bytes(bytes) => [ring.id, 0, ring_size(bytes) as u64],
            Bound::Texture { allocation, .. } => {
                allocation.for_command();
                [allocation.id, 0, 0]
            }
            Bound::Sampler(sampler) => [sampler.id, 0, 0],
        });
        let key: Vec<_> = key.collect();
        let mut groups = compiled.groups.borrow_mut();
        if let Some((_, known)) = groups.iter().find(|(known, _)| *known == key) {
            return known.clone();
        }

        let views = resources.iter().zip(&self.0.linked.bindings).map(|(resource, binding)| {
            let Bound::Texture { allocation, dimension, as_srgb } = resource else { return None };
            Some(allocation.raw.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(*dimension),
                format: as_srgb.then_some(wgpu::TextureFormat::Rgba8UnormSrgb),
                mip_level_count: matches!(binding.kind, BindingKind::StorageTexture { .. }).then_some(1),
                ..Default::default()
            }))
        });
        let views: Vec<_> = views.collect();
        let entries = (0..).zip(resources).zip(&key).zip(&views).map(|(((binding, resource), key), view)| {
            let range = |buffer| wgpu::BufferBinding { buffer, offset: key[1], size: NonZero::new(key[2]) };
            let resource = match (resource, view) {
                (_, Some(view)) => wgpu::BindingResource::TextureView(view),
                (Bound::Sampler(sampler), _) => wgpu::BindingResource::Sampler(&sampler.raw),
                (Bound::Buffer { allocation, .. }, _) => {
                    wgpu::BindingResource::Buffer(range(&allocation.raw))
                }
                _ => wgpu::BindingResource::Buffer(range(&ring.raw)),
            };
            wgpu::BindGroupEntry { binding, resource }
        });
        let (label, entries) = (Some(&*self.0.label), &entries.collect::<Vec<_>>());
        let group = self.0.gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
            label,
            layout: &compiled.group_layout,
            entries,
        });
        groups.truncate(CACHED_GROUPS - 1);
        groups.insert(0, (key, group.clone()));
        group
    }
}

impl Gpu {
    /// Has the browser check a module that need not have an entry point.
    pub async fn validate(&self, linked: &Linked) -> Result<()> {
        let mut module = None;
        let verdict = self.checked(|| {
            module = Some(layout::module(self, None, linked));
            Ok(())
        });
        let verdict = verdict.await;
        match (verdict, module) {
            (Err(error), Some(module)) => Err(locate(&module, linked, error).await),
            (verdict, _) => verdict,
        }
    }
}

/// The compiler's first error at its place in the source, or else `error`.
async fn locate(module: &wgpu::ShaderModule, linked: &Linked, error: Error) -> Error {
    let messages = module.get_compilation_info().await.messages;
    let first = messages.iter().find(|it| it.message_type == wgpu::CompilationMessageType::Error);
    match first.and_then(|it| Some((it.location?, &it.message))) {
        Some((location, message)) => linked.error_at(location.offset as usize, message),
        None => error!(InvalidShader, "{}", error.message),
    }
}
