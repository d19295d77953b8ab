//! Hands a linked module to the device: its code, and its bindings as a pipeline layout.

use rayfront_error::{Error, Result, ensure, error};
use rayfront_shader::{Access, BindingKind, Dimension, Linked, Texel};
use wgpu::{BindingType, BufferBindingType, StorageTextureAccess, TextureFormat, TextureSampleType};

use crate::Gpu;

pub(crate) fn compile(
    gpu: &Gpu,
    label: &str,
    linked: &Linked,
    visibility: wgpu::ShaderStages,
) -> Result<(wgpu::ShaderModule, wgpu::BindGroupLayout, wgpu::PipelineLayout)> {
    let (device, label) = (gpu.device(), Some(label));
    let mut entries = Vec::new();
    for (binding, declared) in (0..).zip(&linked.bindings) {
        entries.push(wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty: binding_type(&declared.kind)?,
            count: None,
        });
    }
    let group =
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
    let descriptor =
        wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&group)], immediate_size: 0 };
    let pipeline = device.create_pipeline_layout(&descriptor);
    Ok((module(gpu, label, linked), group, pipeline))
}

fn module(gpu: &Gpu, label: Option<&str>, linked: &Linked) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(linked.code.as_str().into());
    gpu.device().create_shader_module(wgpu::ShaderModuleDescriptor { label, source })
}

/// The limit that users meet first, explained better than the browser would.
pub(crate) fn check_storage_count(gpu: &Gpu, label: &str, linked: &Linked) -> Result<()> {
    let buffers = || linked.bindings.iter().filter(|binding| matches!(binding.kind, BindingKind::Storage(_)));
    let (all, users) = (buffers().count(), buffers().filter(|binding| binding.is_users).count());
    let most = gpu.link().limits.max_storage_buffers_per_shader_stage as usize;
    let left = (most + users).saturating_sub(all);
    ensure!(
        all <= most,
        LimitExceeded,
        "{label} uses {users} storage buffers of yours, and this device leaves you {left}"
    );
    Ok(())
}

pub(crate) fn view_dimension(dimension: Dimension) -> wgpu::TextureViewDimension {
    match dimension {
        Dimension::Plane => wgpu::TextureViewDimension::D2,
        Dimension::Array => wgpu::TextureViewDimension::D2Array,
        Dimension::Cube => wgpu::TextureViewDimension::Cube,
    }
}

/// The formats that images can have, by their WebGPU names.
pub static FORMATS: [(&str, TextureFormat); 12] = [
    ("r8unorm", TextureFormat::R8Unorm),
    ("rg8unorm", TextureFormat::Rg8Unorm),
    ("rgba8unorm", TextureFormat::Rgba8Unorm),
    ("rgba8unorm-srgb", TextureFormat::Rgba8UnormSrgb),
    ("rgba16float", TextureFormat::Rgba16Float),
    ("r32float", TextureFormat::R32Float),
    ("rg32float", TextureFormat::Rg32Float),
    ("rgba32float", TextureFormat::Rgba32Float),
    ("r32uint", TextureFormat::R32Uint),
    ("rg32uint", TextureFormat::Rg32Uint),
    ("rgba32uint", TextureFormat::Rgba32Uint),
    ("r32sint", TextureFormat::R32Sint),
];

fn binding_type(kind: &BindingKind) -> Result<BindingType> {
    let buffer =
        |ty, has_dynamic_offset| BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
    Ok(match kind {
        BindingKind::Uniform => buffer(BufferBindingType::Uniform, true),
        BindingKind::Storage(access) => {
            buffer(BufferBindingType::Storage { read_only: *access == Access::Read }, false)
        }
        BindingKind::Sampler => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        BindingKind::Texture(dimension, texel) => BindingType::Texture {
            sample_type: match *texel {
                Texel::Float { is_filtered } => TextureSampleType::Float { filterable: is_filtered },
                Texel::Uint => TextureSampleType::Uint,
                Texel::Sint => TextureSampleType::Sint,
            },
            view_dimension: view_dimension(*dimension),
            multisampled: false,
        },
        BindingKind::StorageTexture { dimension, format, access } => BindingType::StorageTexture {
            access: match access {
                Access::Read => StorageTextureAccess::ReadOnly,
                Access::Write => StorageTextureAccess::WriteOnly,
                Access::ReadWrite => StorageTextureAccess::ReadWrite,
            },
            format: (FORMATS.iter().find(|(name, _)| name == format))
                .ok_or_else(|| error!(Unsupported, "textures cannot have the format {format}"))?
                .1,
            view_dimension: view_dimension(*dimension),
        },
    })
}

impl Gpu {
    /// Has the browser check a module that need not have an entry point.
    pub async fn validate(&self, linked: &Linked) -> Result<()> {
        let mut module = None;
        let verdict = self.checked(|| {
            module = Some(self::module(self, None, linked));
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
