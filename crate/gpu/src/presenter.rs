use std::cell::Cell;

use rayfront_error::{Result, bail, error};
use wgpu::{CompositeAlphaMode, CurrentSurfaceTexture as Acquired};

use crate::{Frame, Gpu, blit, image::view};

/// Shows frames on a canvas.
pub struct Presenter {
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    alpha_mode: CompositeAlphaMode,
    /// The epoch and size that the surface is set up for.
    configured: Cell<Option<(u32, [u32; 2])>>,
}

impl Presenter {
    pub fn new(gpu: &Gpu, target: wgpu::SurfaceTarget<'static>, is_transparent: bool) -> Result<Self> {
        gpu.check_alive()?;
        let surface = (gpu.0.instance.create_surface(target)).map_err(|_| {
            error!(InvalidArgument, "the canvas gives no WebGPU context: it has one of another kind")
        })?;
        let alpha_mode =
            if is_transparent { CompositeAlphaMode::PreMultiplied } else { CompositeAlphaMode::Opaque };
        Ok(Self { gpu: gpu.clone(), surface, alpha_mode, configured: Cell::new(None) })
    }

    /// Sizes the canvas to the frame, copies the frame to it and submits. False if the canvas took no frame
    /// this time, so that the next should be drawn even if nothing changes.
    pub fn present(&self, frame: &Frame) -> Result<bool> {
        let gpu = &self.gpu;
        let source = frame.image()?.for_reading()?;
        let wanted = Some((gpu.epoch(), frame.size()));
        if self.configured.replace(wanted) != wanted {
            self.configure(frame.size())?;
        }
        let acquired = match self.surface.get_current_texture() {
            Acquired::Success(texture) => Some(texture),
            Acquired::Suboptimal(texture) => {
                self.configured.set(None);
                Some(texture)
            }
            Acquired::Timeout | Acquired::Occluded => None,
            Acquired::Outdated | Acquired::Lost | Acquired::Validation => {
                self.configured.set(None);
                None
            }
        };
        let Some(target) = acquired else {
            gpu.flush();
            return Ok(false);
        };
        let [from, to] = [source.for_command(), &target.texture]
            .map(|it| view(it, wgpu::TextureViewDimension::D2, None, 0));
        blit::draw(gpu, "copy", &from, &to)?;
        gpu.flush();
        gpu.link().queue.present(target);
        Ok(true)
    }

    fn configure(&self, [width, height]: [u32; 2]) -> Result<()> {
        let link = self.gpu.link();
        let Some(mut config) = self.surface.get_default_config(&link.adapter, width, height) else {
            bail!(Unsupported, "this GPU cannot draw to the canvas");
        };
        config.format = config.format.remove_srgb_suffix();
        config.alpha_mode = self.alpha_mode;
        self.surface.configure(&link.device, &config);
        Ok(())
    }
}
