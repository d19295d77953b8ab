use std::{
    cell::{Cell, RefCell},
    num::NonZero,
    pin::Pin,
    rc::Rc,
};

use rayfront_error::{Code, Result, bail, ensure};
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
    /// The epoch in which it last compiled without an error.
    verified: Cell<u32>,
    /// Browsers do not notice that two compiles in progress are the same, so later callers join the first.
    #[cfg(target_arch = "wasm32")]
    started: PerDevice<js_sys::Promise>,
}

struct Compiled {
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

impl Gpu {
    /// Compiles kernels side by side, and gives the first error.
    pub fn compile<'a>(&'a self, kernels: &'a [&Kernel]) -> Pin<Box<dyn Future<Output = Result<()>> + 'a>> {
        Box::pin(self.retrying(async || {
            for verdict in kernels.iter().map(|kernel| kernel.compile()).collect::<Vec<_>>() {
                verdict.await?;
            }
            Ok(())
        }))
    }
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
            verified: Cell::new(0),
            #[cfg(target_arch = "wasm32")]
            started: PerDevice::default(),
        }))
    }

    pub fn linked(&self) -> &Linked {
        &self.0.linked
    }

    /// Starts to compile now, beside other kernels. The future gives the outcome, with an error located in its
    /// own file.
    pub fn compile(&self) -> impl Future<Output = Result<()>> + use<> {
        let (kernel, epoch) = (self.clone(), self.0.gpu.epoch());
        let started = (self.0.verified.get() != epoch).then(|| self.0.gpu.checked(|| self.start()));
        async move {
            let Inner { gpu, linked, compiled, verified, .. } = &*kernel.0;
            let Some(started) = started else { return Ok(()) };
            let outcome = async { started.await?.await }.await;
            match outcome {
                _ if gpu.epoch() != epoch => bail!(DeviceLost, "the device was lost"),
                Ok(made) => drop(compiled.get(gpu, || Ok(made))?),
                Err(error) if error.code == Code::GpuError => {
                    gpu.validate(linked).await?;
                    bail!(InvalidShader, "{}", error.message);
                }
                Err(error) => return Err(error),
            }
            verified.set(epoch);
            Ok(())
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
        self.0.gpu.check_owns(arguments.gpu(), "the indirect buffer")?;
        arguments.check_range(offset, 12)?;
        let arguments = arguments.allocation()?;
        self.record(bindings, &|pass| pass.dispatch_workgroups_indirect(arguments.for_command(), offset))
    }

    fn compiled(&self) -> Result<Rc<Compiled>> {
        self.0.compiled.get(&self.0.gpu, || {
            let (group_layout, create) = self.prepare()?;
            Ok(Compiled { group_layout, pipeline: create(), groups: RefCell::default() })
        })
    }

    fn start(&self) -> Result<impl Future<Output = Result<Compiled>> + use<>> {
        let (group_layout, create) = self.prepare()?;
        #[cfg(target_arch = "wasm32")]
        let pipeline = {
            let (gpu, device) = (&self.0.gpu, self.0.gpu.device());
            let started = self.0.started.get(gpu, || Ok(crate::background::start(&device, &create)))?;
            crate::background::finish(&device, (*started).clone(), create)
        };
        #[cfg(not(target_arch = "wasm32"))]
        let pipeline = std::future::ready(Result::Ok(create()));
        Ok(async { Ok(Compiled { group_layout, pipeline: pipeline.await?, groups: RefCell::default() }) })
    }

    /// The layout of the bindings, and a function that makes the pipeline.
    fn prepare(&self) -> Result<(wgpu::BindGroupLayout, impl Fn() -> wgpu::ComputePipeline + use<>)> {
        let Inner { gpu, label, linked, .. } = &*self.0;
        layout::check_storage_count(gpu, label, linked)?;
        let (module, group_layout, layout) =
            layout::compile(gpu, label, linked, wgpu::ShaderStages::COMPUTE)?;
        let (kernel, device) = (self.0.clone(), gpu.device());
        let create = move || {
            let constants: Vec<_> =
                kernel.constants.iter().map(|(name, value)| (name.as_str(), *value)).collect();
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&kernel.label),
                layout: Some(&layout),
                module: &module,
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &constants,
                    ..Default::default()
                },
                cache: None,
            })
        };
        Ok((group_layout, create))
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
