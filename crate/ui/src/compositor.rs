//! Runs a planner's passes on the GPU.

use std::{cell::RefCell, rc::Rc};

use rayfront_error::{Result, ensure};
use rayfront_gpu::{Bindings, Buffer, Frame, Gpu, Image, ImageDesc, Kernel, Pixels, Region, Sampling};
use rayfront_shader::Program;

use crate::{
    Backend, Pass,
    atlas::{MAX_PAGES, PAGE_SIDE},
    images::Imported,
    wgsl::{RT_UI_TILE, RtUiBlur, RtUiPlaced, WGSL},
};

/// Draws a kernel that imports `ui/frame`. Pixels that it does not store stay as they are.
pub fn draw_pass(frame: &Frame, kernel: &Kernel, bindings: Bindings, groups: [u32; 3]) -> Result<()> {
    let whole = Region::of_size(frame.size()[0], frame.size()[1]);
    frame.draw_over(|before, after| {
        after.copy_from(whole, before, whole)?;
        let bindings = between(bindings, before, after);
        frame.gpu().isolated(|| kernel.dispatch(&bindings, groups))
    })
}

fn between(bindings: Bindings, before: &Image, after: &Image) -> Bindings {
    bindings.with("rtFrameBefore", before).with("rtFrameAfter", after)
}

/// Those that every compositor of a gpu shares.
struct Kernels {
    bin: Kernel,
    composite: Kernel,
    blur: Kernel,
    import: Kernel,
}

fn kernel(gpu: &Gpu, program: Program, file: &str, entry: &str, constants: &[(&str, f64)]) -> Result<Kernel> {
    Ok(Kernel::new(gpu, file, program.import(file)?.link(&[entry])?, constants))
}

pub struct Compositor {
    gpu: Gpu,
    kernels: Rc<Kernels>,
    composite: Kernel,
    lists: Buffer,
    placed: Buffer,
    bins: Buffer,
    atlas: RefCell<Image>,
    /// A backdrop blurred along x, and then along y.
    blurred: RefCell<[Image; 2]>,
    images: RefCell<Vec<Imported>>,
}

impl Compositor {
    /// `custom` is a program that declares `shadeItem`, with the values of its overrides.
    pub fn new(gpu: &Gpu, custom: Option<(Program, &[(&str, f64)])>) -> Result<Self> {
        let kernels = gpu.shared(|gpu| {
            let own = |file, entry| kernel(gpu, Program::new(&[rayfront_gpu::WGSL, WGSL]), file, entry, &[]);
            Ok(Kernels {
                bin: own("ui/bin", "rtUiBin")?,
                composite: own("ui/composite", "rtUiComposite")?,
                blur: own("ui/blur", "rtUiBlurAxis")?,
                import: own("ui/import", "rtUiImport")?,
            })
        })?;
        let composite = match custom {
            Some((program, constants)) => kernel(gpu, program, "ui/composite", "rtUiComposite", constants)?,
            None => kernels.composite.clone(),
        };
        let buffer = |label| Buffer::scratch(gpu, label, 0);
        Ok(Self {
            gpu: gpu.clone(),
            kernels,
            composite,
            lists: buffer("the UI's lists")?,
            placed: buffer("the UI's placed items")?,
            bins: buffer("the UI's bins")?,
            atlas: RefCell::new(image(gpu, [1, 1], 1)?),
            blurred: RefCell::new([image(gpu, [1, 1], 1)?, image(gpu, [1, 1], 1)?]),
            images: RefCell::default(),
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Compiles what every draw needs, side by side, so that the first frame does not wait.
    pub async fn compile(&self) -> Result<()> {
        let (bin, composite) = (self.kernels.bin.compile(), self.composite.compile());
        bin.await.and(composite.await)
    }

    /// The buffer that [`Backend::write`] writes to, grown to at least `size` bytes.
    pub fn lists(&self, size: u64) -> Result<&Buffer> {
        let most = self.gpu.max_binding_size();
        ensure!(
            size <= most,
            LimitExceeded,
            "the UI's lists need {size} bytes, and this device binds {most}"
        );
        self.lists.resize(size.max(self.lists.size()))?;
        Ok(&self.lists)
    }

    /// The slot by which lists draw `image`. It follows later writes to the image.
    pub fn add_image(&self, image: &Image) -> Result<u32> {
        let imported = Imported::new(&self.gpu, image)?;
        Ok(self.images.borrow_mut().push_mut(imported).slot)
    }

    pub fn remove_image(&self, slot: u32) {
        self.images.borrow_mut().retain(|image| image.slot != slot);
    }

    /// `bindings` are the resources of the custom program.
    pub fn draw(&self, frame: &Frame, passes: &[Pass], mut bindings: Bindings) -> Result<()> {
        self.gpu.check_owns(frame.gpu(), "the window")?;
        self.images.borrow_mut().iter_mut().try_for_each(|image| image.refresh(&self.kernels.import))?;
        let [columns, rows] = frame.size().map(|side| side.div_ceil(RT_UI_TILE));
        let lines = u64::from(columns + rows);
        let groups = passes.iter().map(|pass| u64::from(pass.count.div_ceil(256))).max().unwrap_or(0);
        self.placed.resize(groups * 256 * size_of::<RtUiPlaced>() as u64)?;
        self.bins.resize(4 * lines * (1 + 8 * groups))?;

        for name in ["rtUiItems", "rtUiStates", "rtUiStyles", "rtUiSpans"] {
            bindings.set(name, &self.lists);
        }
        for (names, buffer) in
            [(["rtUiPlacedOut", "rtUiPlaced"], &self.placed), (["rtUiBinsOut", "rtUiBins"], &self.bins)]
        {
            names.into_iter().for_each(|name| bindings.set(name, buffer));
        }
        bindings.set("rtUiAtlas", &*self.atlas.borrow());
        bindings.set("rtUiSampler", Sampling::CLAMPED);
        for pass in passes {
            frame.draw_over(|before, after| {
                if pass.sigma > 0.0 {
                    self.blur(before, pass)?;
                }
                self.bins.clear(0, 4 * lines)?;
                let bindings = between(bindings.clone(), before, after)
                    .with("rtUiBackdrop", &self.blurred.borrow()[1])
                    .uniform("rtUiPass", pass);
                self.kernels.bin.dispatch(&bindings, [pass.count.div_ceil(256), 1, 1])?;
                self.composite.dispatch(&bindings, [columns, rows, 1])
            })?;
        }
        Ok(())
    }

    fn blur(&self, source: &Image, pass: &Pass) -> Result<()> {
        let mut blurred = self.blurred.borrow_mut();
        let [size, held] = [source, &blurred[0]].map(|it| [it.desc().width, it.desc().height]);
        if size != held {
            *blurred = [image(&self.gpu, size, 1)?, image(&self.gpu, size, 1)?];
        }
        let [left, top, right, bottom] = pass.region;
        let reach = (3.0 * pass.sigma) as u32 + 1;
        let rows = [
            left,
            (top * pass.stride).saturating_sub(reach),
            right,
            (bottom * pass.stride + reach).min(size[1]),
        ];
        for (region, axis, from, to) in
            [(rows, [1, 0], source, &blurred[0]), (pass.region, [0, 1], &blurred[0], &blurred[1])]
        {
            let bindings = between(Bindings::new(), from, to)
                .uniform("rtUiPass", pass)
                .uniform("rtUiBlur", &RtUiBlur { region, axis, ..Default::default() });
            self.kernels
                .blur
                .dispatch(&bindings, [(right - left).div_ceil(8), (region[3] - region[1]).div_ceil(8), 1])?;
        }
        Ok(())
    }
}

fn image(gpu: &Gpu, [width, height]: [u32; 2], layers: u32) -> Result<Image> {
    Image::new(gpu, ImageDesc { layers, ..ImageDesc::new("a UI texture", width, height, Frame::FORMAT) })
}

impl Backend for Compositor {
    fn epoch(&self) -> u32 {
        self.gpu.epoch()
    }

    fn write(&self, offset: u32, bytes: &[u8]) -> Result<()> {
        self.lists(u64::from(offset) + bytes.len() as u64)?.write(offset.into(), bytes)
    }

    fn resize(&self, size: u32) -> Result<()> {
        self.lists(size.into())?.resize(size.into())
    }

    fn write_sprite(&self, region: Region, texels: &[u8]) -> Result<()> {
        let mut atlas = self.atlas.borrow_mut();
        let ImageDesc { width, layers, .. } = atlas.desc();
        if width < PAGE_SIDE || region.layer >= layers {
            let grown =
                image(&self.gpu, [PAGE_SIDE; 2], (region.layer + 1).next_power_of_two().min(MAX_PAGES))?;
            for layer in 0..layers {
                let page = Region { layer, ..Region::of_size(width, width) };
                grown.copy_from(page, &atlas, page)?;
            }
            *atlas = grown;
        }
        atlas.write(region, Pixels::Bytes(texels.into()))
    }
}
