//! Copies one texture over another with a box filter: the blit to the canvas, and the mip generator.
//!
//! It is a render pass because canvases and sRGB formats cannot be storage textures.

use std::cell::RefCell;

use rayfront_error::Result;
use rayfront_shader::Program;
use wgpu::TextureViewDimension::D2;

use crate::{Gpu, PerDevice, WGSL, allocation::Allocation, image::view, layout};

struct Blit {
    module: wgpu::ShaderModule,
    group_layout: wgpu::BindGroupLayout,
    pipeline_layout: wgpu::PipelineLayout,
    pipelines: RefCell<Vec<(wgpu::TextureFormat, &'static str, wgpu::RenderPipeline)>>,
}

impl Blit {
    fn new(gpu: &Gpu) -> Result<Self> {
        let linked = Program::new(&[WGSL]).import("gpu/blit")?.link(&["cover", "copy", "halve"])?;
        let (module, group_layout, pipeline_layout) =
            layout::compile(gpu, "blit", &linked, wgpu::ShaderStages::FRAGMENT)?;
        Ok(Self { module, group_layout, pipeline_layout, pipelines: RefCell::default() })
    }

    fn pipeline(&self, gpu: &Gpu, format: wgpu::TextureFormat, entry: &'static str) -> wgpu::RenderPipeline {
        let mut pipelines = self.pipelines.borrow_mut();
        if let Some((.., known)) = pipelines.iter().find(|it| it.0 == format && it.1 == entry) {
            return known.clone();
        }
        let pipeline = gpu.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry),
            layout: Some(&self.pipeline_layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        pipelines.push((format, entry, pipeline.clone()));
        pipeline
    }
}

/// A pass that starts by clearing `target`.
pub(crate) fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    clear: [f32; 4],
) -> wgpu::RenderPass<'a> {
    let [r, g, b, a] = clear.map(f64::from);
    let ops = wgpu::Operations {
        load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
        store: wgpu::StoreOp::Store,
    };
    let attachment =
        wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    })
}

/// `entry` is `copy` or `halve`.
pub(crate) fn draw(
    gpu: &Gpu,
    entry: &'static str,
    source: &wgpu::TextureView,
    target: &wgpu::TextureView,
) -> Result<()> {
    let blit = gpu.shared(|_| Ok(PerDevice::<Blit>::default()))?.get(gpu, || Blit::new(gpu))?;
    let pipeline = blit.pipeline(gpu, target.texture().format(), entry);
    let group = gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &blit.group_layout,
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(source) }],
    });
    gpu.record(|encoder| {
        let mut pass = begin(encoder, target, [0.0; 4]);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    });
    Ok(())
}

pub(crate) fn generate_mips(gpu: &Gpu, texture: &Allocation<wgpu::Texture>) -> Result<()> {
    let texture = texture.for_command();
    for layer in 0..texture.depth_or_array_layers() {
        for level in 1..texture.mip_level_count() {
            draw(
                gpu,
                "halve",
                &view(texture, D2, Some(level - 1), layer),
                &view(texture, D2, Some(level), layer),
            )?;
        }
    }
    Ok(())
}
