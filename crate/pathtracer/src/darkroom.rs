//! From a film to a picture: the denoiser, exposure and tone mapping.

use rayfront_error::Result;
use rayfront_gpu::{
    Bindings, Buffer, Frame, Gpu, Image, ImageDesc, Kernel, Readback, Region, Sampling, wgpu::TextureFormat,
};
use rayfront_rt::pipeline::Film;
use std::rc::Rc;

use crate::{
    Background, Settings,
    shot::Shot,
    variants::program,
    wgsl::{RtDenoise, RtDevelop},
};

const STRIDES: [i32; 4] = [1, 2, 4, 8];
/// How far the denoiser looks: two taps at each stride, two to pool the noise, and one for the slope.
pub(crate) const DENOISE_REACH: u32 = 2 * (1 + 2 + 4 + 8) + 3;

struct Kernels {
    remember: Kernel,
    gather: Kernel,
    pool: Kernel,
    blur: Kernel,
    preview: Kernel,
    print: Kernel,
    show: Kernel,
}

impl Kernels {
    fn of(gpu: &Gpu) -> Result<Rc<Self>> {
        gpu.shared(|gpu| {
            let program = program()
                .import("pathtracer/denoise")?
                .import("pathtracer/develop")?
                .import("pathtracer/show")?;
            let kernel =
                |label, entry| -> Result<_> { Ok(Kernel::new(gpu, label, program.link(&[entry])?, &[])) };
            Ok(Self {
                remember: kernel("denoise", "remember")?,
                gather: kernel("denoise", "gather")?,
                pool: kernel("denoise", "pool")?,
                blur: kernel("denoise", "blur")?,
                preview: kernel("develop", "preview")?,
                print: kernel("develop", "print")?,
                show: kernel("show", "show")?,
            })
        })
    }
}

/// Starts to compile the kernels.
pub(crate) fn compile(gpu: &Gpu, denoises: bool) -> Result<impl Future<Output = Result<()>> + use<>> {
    let Kernels { remember, gather, pool, blur, preview, print, show } = &*Kernels::of(gpu)?;
    let kernels = [preview, print, show, remember, gather, pool, blur];
    let verdicts: Vec<_> = kernels[..if denoises { 7 } else { 3 }].iter().map(|it| it.compile()).collect();
    Ok(async {
        for verdict in verdicts {
            verdict.await?;
        }
        Ok(())
    })
}

/// How to develop a film. `denoised` is from 0 to 1.
pub(crate) fn look(settings: &Settings, exposure: f32, denoised: f32) -> RtDevelop {
    let background = if let Background::Color(color) = settings.background { color } else { [0.0; 4] };
    RtDevelop { background, exposure, tone_map: settings.tone_map as u32, denoised, ..Default::default() }
}

/// A film, with what developing it takes. Images take no memory until they are used.
pub(crate) struct Plate {
    pub film: Film,
    region: Region,
    kernels: Rc<Kernels>,
    lighting: [Image; 2],
    /// The film's luminance at two earlier sample counts, the older first. How far a pixel has moved
    /// since then tells its noise from real detail.
    earlier: [(u32, Image); 2],
    /// Bound in place of an image that is not needed.
    nothing: Image,
}

impl Plate {
    pub fn new(shot: &Shot, size: [u32; 2], region: Region) -> Result<Self> {
        let image = |format| {
            Image::new(
                shot.gpu(),
                ImageDesc::new("the denoiser's image", region.width, region.height, format),
            )
        };
        Ok(Self {
            film: shot.film(size, region)?,
            region,
            kernels: Kernels::of(shot.gpu())?,
            lighting: [image(TextureFormat::Rgba32Uint)?, image(TextureFormat::Rgba32Uint)?],
            earlier: [(0, image(TextureFormat::R32Float)?), (0, image(TextureFormat::R32Float)?)],
            nothing: Image::new(shot.gpu(), ImageDesc::new("nothing", 1, 1, TextureFormat::Rgba32Uint))?,
        })
    }

    pub fn reset(&mut self) -> Result<()> {
        self.earlier.iter_mut().for_each(|(samples, _)| *samples = 0);
        self.film.reset()
    }

    /// Notes the film's state for the denoiser, if its samples have doubled since the last time.
    pub fn remember(&mut self) -> Result<()> {
        let samples = self.film.samples();
        if samples < (2 * self.earlier[1].0).max(1) {
            return Ok(());
        }
        self.earlier.swap(0, 1);
        self.earlier[1].0 = samples;
        let bindings =
            Bindings::new().with("remembered", &self.earlier[1].1).uniform("denoise", &self.denoising());
        self.each_band(&self.kernels.remember, bindings)
    }

    /// Develops the film, whose region starts at the picture's corner, into `image`.
    pub fn preview(&self, look: RtDevelop, image: &Image) -> Result<()> {
        self.each_band(&self.kernels.preview, self.developing(look)?.with("shown", image))
    }

    /// Starts to read `crop` as rows of linear floats, and as rows of a frame's bytes.
    pub fn print(&self, look: RtDevelop, crop: Region) -> Result<[Readback; 2]> {
        let pixels = u64::from(crop.width) * u64::from(crop.height);
        let buffer = |bytes| Buffer::scratch(self.nothing.gpu(), "the picture", pixels * bytes);
        let (floats, bytes) = (buffer(16)?, buffer(4)?);
        let look = RtDevelop { crop_corner: [crop.x, crop.y], crop_size: [crop.width, crop.height], ..look };
        self.each_band(
            &self.kernels.print,
            self.developing(look)?.with("floats", &floats).with("bytes", &bytes),
        )?;
        Ok([floats.read(0, floats.size())?, bytes.read(0, bytes.size())?])
    }

    fn developing(&self, look: RtDevelop) -> Result<Bindings> {
        let lighting = if look.denoised > 0.0 { self.denoise(look.exposure)? } else { &self.nothing };
        let look = RtDevelop { corner: [self.region.x, self.region.y], ..look };
        Ok(Bindings::new().uniform("develop", &look).with("denoiserOutput", lighting))
    }

    fn denoising(&self) -> RtDenoise {
        let Region { x, y, width, height, .. } = self.region;
        RtDenoise { corner: [x, y], size: [width, height], ..Default::default() }
    }

    fn denoise(&self, exposure: f32) -> Result<&Image> {
        let Kernels { gather, pool, blur, .. } = &*self.kernels;
        let now = self.film.samples();
        let usable = self.earlier.iter().find(|(then, _)| (1..now).contains(then));
        let noise_scale = usable.map_or(0.0, |(then, _)| *then as f32 / (now - then) as f32);
        let uniform = RtDenoise { exposure, noise_scale, ..self.denoising() };
        let [mut from, mut to] = self.lighting.each_ref();
        let earlier = &usable.unwrap_or(&self.earlier[1]).1;
        self.each_band(
            gather,
            Bindings::new().uniform("denoise", &uniform).with("earlier", earlier).with("filtered", from),
        )?;
        for (kernel, stride) in [(pool, 1)].into_iter().chain(STRIDES.map(|stride| (blur, stride))) {
            let bindings = Bindings::new().with("unfiltered", from).with("filtered", to);
            kernel.dispatch(
                &bindings.uniform("denoise", &RtDenoise { stride, ..uniform }),
                covering(self.region),
            )?;
            (from, to) = (to, from);
        }
        Ok(from)
    }

    fn each_band(&self, kernel: &Kernel, mut bindings: Bindings) -> Result<()> {
        self.film.each_band(&mut bindings, |band, bindings| kernel.dispatch(bindings, covering(band)))
    }
}

/// Draws a preview over the frame, at the frame's size.
pub(crate) fn show(picture: &Image, frame: &Frame) -> Result<()> {
    let bindings = Bindings::new().with("picture", picture).with("bilinear", Sampling::CLAMPED);
    frame.draw_over(|below, above| {
        let bindings = bindings.with("below", below).with("above", above);
        Kernels::of(frame.gpu())?.show.dispatch(&bindings, covering(above.desc().level(0)))
    })
}

fn covering(region: Region) -> [u32; 3] {
    [region.width.div_ceil(8), region.height.div_ceil(8), 1]
}
