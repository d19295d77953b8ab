//! Asks for an adapter and a device.

use std::sync::{Arc, atomic::AtomicBool};

use rayfront_error::{Result, ensure, error};
use wgpu::{Features, Limits};

#[derive(Clone, Debug)]
pub struct Request {
    /// Start from WebGPU's default limits, not from the adapter's best.
    pub default_limits: bool,
    pub required_features: Features,
    pub optional_features: Features,
    /// By the names in [`LIMITS`].
    pub required_limits: Vec<(String, u64)>,
    /// Granted as far as the adapter goes.
    pub optional_limits: Vec<(String, u64)>,
    /// Bytes that the caller wants queues, textures and tiles to stay within.
    pub memory_budget: Option<u64>,
}

impl Default for Request {
    fn default() -> Self {
        let optional_features = Features::TIMESTAMP_QUERY
            | Features::SHADER_F16
            | Features::FLOAT32_FILTERABLE
            | Features::SUBGROUP;
        Self { default_limits: false, optional_features, ..Self::defaults_only() }
    }
}

impl Request {
    /// Default limits and no optional feature: what every WebGPU device has.
    pub fn defaults_only() -> Self {
        Self {
            default_limits: true,
            required_features: Features::empty(),
            optional_features: Features::empty(),
            required_limits: Vec::new(),
            optional_limits: Vec::new(),
            memory_budget: None,
        }
    }
}

pub struct Limit {
    /// As WebGPU spells it.
    pub name: &'static str,
    pub get: fn(&Limits) -> u64,
    set: fn(&mut Limits, u64),
}

macro_rules! limits {
    ($($name:literal $field:ident)*) => {
        &[$(Limit { name: $name, get: |it| it.$field as u64, set: |it, value| it.$field = value as _ }),*]
    };
}

/// The limits that can be raised.
#[allow(clippy::unnecessary_cast)]
pub static LIMITS: &[Limit] = limits! {
    "maxTextureDimension2D" max_texture_dimension_2d
    "maxTextureArrayLayers" max_texture_array_layers
    "maxDynamicUniformBuffersPerPipelineLayout" max_dynamic_uniform_buffers_per_pipeline_layout
    "maxSampledTexturesPerShaderStage" max_sampled_textures_per_shader_stage
    "maxSamplersPerShaderStage" max_samplers_per_shader_stage
    "maxStorageBuffersPerShaderStage" max_storage_buffers_per_shader_stage
    "maxStorageTexturesPerShaderStage" max_storage_textures_per_shader_stage
    "maxUniformBuffersPerShaderStage" max_uniform_buffers_per_shader_stage
    "maxUniformBufferBindingSize" max_uniform_buffer_binding_size
    "maxStorageBufferBindingSize" max_storage_buffer_binding_size
    "maxBufferSize" max_buffer_size
    "maxColorAttachmentBytesPerSample" max_color_attachment_bytes_per_sample
    "maxComputeWorkgroupStorageSize" max_compute_workgroup_storage_size
    "maxComputeInvocationsPerWorkgroup" max_compute_invocations_per_workgroup
    "maxComputeWorkgroupSizeX" max_compute_workgroup_size_x
    "maxComputeWorkgroupSizeY" max_compute_workgroup_size_y
    "maxComputeWorkgroupSizeZ" max_compute_workgroup_size_z
    "maxComputeWorkgroupsPerDimension" max_compute_workgroups_per_dimension
};

/// One device, for as long as it lasts.
pub(crate) struct Link {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: Limits,
    pub is_lost: Arc<AtomicBool>,
}

impl Link {
    /// Destroys the device once its work is done. Firefox freezes a tab whose device goes while it shows a frame.
    pub fn retire(&self) {
        let device = self.device.clone();
        #[cfg(target_arch = "wasm32")]
        {
            let (sender, done) = futures_channel::oneshot::channel::<()>();
            self.queue.on_submitted_work_done(|| drop(sender));
            wasm_bindgen_futures::spawn_local(async move {
                let _ = done.await;
                device.destroy();
            });
        }
        #[cfg(not(target_arch = "wasm32"))]
        device.destroy();
    }
}

pub(crate) fn instance() -> wgpu::Instance {
    wgpu::Instance::new(match cfg!(target_arch = "wasm32") {
        true => wgpu::InstanceDescriptor::new_without_display_handle(),
        false => wgpu::InstanceDescriptor::new_without_display_handle_from_env(),
    })
}

async fn adapter(instance: &wgpu::Instance) -> Option<wgpu::Adapter> {
    #[cfg(not(target_arch = "wasm32"))]
    if let Ok(named) = wgpu::util::initialize_adapter_from_env(instance, None).await {
        return Some(named);
    }
    let power_preference =
        wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    instance.request_adapter(&options).await.ok()
}

pub(crate) async fn connect(instance: &wgpu::Instance, request: &Request) -> Result<Link> {
    let adapter = adapter(instance).await.ok_or_else(|| {
        error!(NoWebGpu, "WebGPU has no adapter here: the GPU or its driver is unsupported, or turned off")
    })?;
    for feature in request.required_features.iter() {
        let name = feature.as_str().unwrap_or_default();
        ensure!(adapter.features().contains(feature), Unsupported, "this GPU lacks the feature {name}");
    }
    let descriptor = wgpu::DeviceDescriptor {
        required_features: request.required_features | (request.optional_features & adapter.features()),
        required_limits: choose_limits(request, &adapter.limits())?,
        ..Default::default()
    };
    let (device, queue) = (adapter.request_device(&descriptor).await)
        .map_err(|cause| error!(NoWebGpu, "the adapter gave no device: {cause}"))?;
    Ok(Link { limits: device.limits(), adapter, device, queue, is_lost: Arc::default() })
}

fn choose_limits(request: &Request, best: &Limits) -> Result<Limits> {
    let mut limits = Limits::default();
    if !request.default_limits {
        LIMITS.iter().for_each(|limit| (limit.set)(&mut limits, (limit.get)(best)));
    }
    for (wishes, is_required) in [(&request.required_limits, true), (&request.optional_limits, false)] {
        for (name, wish) in wishes {
            let limit = LIMITS.iter().find(|limit| limit.name == name);
            let limit =
                limit.ok_or_else(|| error!(InvalidArgument, "{name} is not a limit that can be raised"))?;
            let (now, most) = ((limit.get)(&limits), (limit.get)(best));
            ensure!(*wish <= most || !is_required, Unsupported, "this GPU's {name} is {most}, not {wish}");
            (limit.set)(&mut limits, now.max(most.min(*wish)));
        }
    }
    Ok(limits)
}
