//! Offline renders, a tile at a time.

use std::cell::Cell;

use rayfront_error::{Result, ensure};
use rayfront_gpu::{Readback, Region};

use crate::{
    Settings,
    darkroom::{DENOISE_REACH, Plate, look},
    meter::meter,
    shot::Shot,
    wgsl::{RT_PROBE_ALBEDO, RT_PROBE_DEPTH, RT_PROBE_INSTANCE, RT_PROBE_NORMAL, RtDevelop},
};

const DEFAULT_SAMPLES: u32 = 256;
/// First hits have no noise but at their edges.
const MOST_AOV_SAMPLES: u32 = 64;
/// GPU memory for one tile, without a budget. It holds a raw 1080p picture.
const TILE_BYTES: u64 = 128 << 20;

/// A larger tile is developed in the memory of the ray queues, which are idle by then.
const LARGE_TILE_PIXELS: u32 = 1 << 19;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Aov {
    Albedo = RT_PROBE_ALBEDO,
    Normal = RT_PROBE_NORMAL,
    Depth = RT_PROBE_DEPTH,
    Instance = RT_PROBE_INSTANCE,
}

/// One image of a still.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Plane {
    /// Linear premultiplied RGBA floats.
    Radiance,
    /// Four bytes a pixel, as a frame holds them.
    Display,
    /// Three floats and the coverage.
    Aov(Aov),
}

/// The share of a picture that one render makes.
pub struct Job {
    pub region: Region,
    pub first_sample: u32,
    pub aovs: Vec<Aov>,
}

/// Where a still goes.
pub trait Sink {
    /// In pixel samples. An error ends the render.
    fn progress(&self, done: u64, total: u64) -> Result<()>;
    /// Takes the rows of a tile, whose place is in the whole picture.
    fn take(&self, plane: Plane, tile: Region, rows: Readback) -> impl Future<Output = Result<()>>;
}

/// A picture that is yet to be rendered. It holds the scene's version and the settings of its call.
pub struct Still {
    shot: Shot,
    settings: Settings,
    job: Job,
}

impl Still {
    pub(crate) fn new(shot: Shot, settings: Settings, job: Job) -> Result<Self> {
        let (Region { x, y, width, height, .. }, [most_x, most_y]) = (job.region, settings.size);
        let fits = |start: u32, length: u32, most| length > 0 && start.saturating_add(length) <= most;
        let is_inside = fits(x, width, most_x) && fits(y, height, most_y);
        ensure!(
            is_inside,
            OutOfRange,
            "`region` is empty or outside the picture, which is {most_x}×{most_y}"
        );
        let mut shot = shot;
        shot.first_sample = job.first_sample;
        Ok(Self { shot, settings, job })
    }

    pub async fn render(&self, sink: &impl Sink) -> Result<()> {
        let Self { shot, settings, job } = self;
        let gpu = shot.gpu();
        shot.shaders.compile().await?;
        let exposure = match settings.exposure {
            None if shot.lights.has_punctual => gpu.retrying(async || meter(shot)?.await).await?,
            set => set.unwrap_or(1.0),
        };
        let samples = settings.samples.unwrap_or(DEFAULT_SAMPLES);
        let denoises = shot.uniform.has_guides != 0;
        let look = look(settings, exposure, f32::from(denoises));

        let tiles = self.tiles(if denoises { DENOISE_REACH } else { 0 });
        let launches =
            |region: &Region| u64::from(region.width) * u64::from(region.height) * u64::from(samples);
        let (total, mut before) = (tiles.iter().map(|(_, traced)| launches(traced)).sum(), 0);
        // A tile starts again after a lost device, but progress does not go back.
        let reached = Cell::new(0);
        for (tile, traced) in tiles {
            let progress = |done: u64| {
                reached.update(|reached| reached.max(before + done));
                sink.progress(reached.get(), total)
            };
            gpu.retrying(async || {
                let plate = self.expose(shot, traced, samples, &progress).await?;
                if tile.width * tile.height > LARGE_TILE_PIXELS {
                    shot.shaders.pipeline.release_queues()?;
                }
                let [floats, bytes] = plate.print(look, tile)?;
                drop(plate);
                sink.take(Plane::Radiance, tile, floats).await?;
                sink.take(Plane::Display, tile, bytes).await?;
                for &aov in &job.aovs {
                    let samples =
                        if aov as u32 >= RT_PROBE_DEPTH { 1 } else { samples.min(MOST_AOV_SAMPLES) };
                    let plate =
                        self.expose(&shot.probing(aov as u32), tile, samples, &|_| progress(0)).await?;
                    let [floats, _] = plate.print(RtDevelop::default(), tile)?;
                    sink.take(Plane::Aov(aov), tile, floats).await?;
                }
                Ok(())
            })
            .await?;
            before += launches(&traced);
        }
        Ok(())
    }

    async fn expose(
        &self,
        shot: &Shot,
        region: Region,
        samples: u32,
        progress: &dyn Fn(u64) -> Result<()>,
    ) -> Result<Plate> {
        let mut plate = Plate::new(shot, self.settings.size, region)?;
        // The denoiser measures noise against the film as it was half way.
        let halfway = if shot.uniform.has_guides != 0 { samples / 2 } else { 0 };
        for goal in [halfway, samples] {
            shot.shaders.pipeline.converge(&plate.film, goal, &|| shot.launch(), progress).await?;
            if goal == halfway {
                plate.remember()?;
            }
        }
        Ok(plate)
    }

    /// Each tile, and the region that is traced for it: `margin` more on each side, for the denoiser.
    fn tiles(&self, margin: u32) -> Vec<(Region, Region)> {
        let (gpu, region) = (self.shot.gpu(), self.job.region);
        // The film, the two forms of the picture and their readbacks, and the denoiser's images.
        let (pixel_bytes, scale) = if margin > 0 { (48 + 40 + 36, 2) } else { (16 + 40, 1) };
        let bytes =
            gpu.memory_budget().map_or(scale * TILE_BYTES, |budget| (budget / 4).min(scale * TILE_BYTES));
        let pixels = (bytes / pixel_bytes).max(1 << 15) as u32;
        let even = |length: u32, most: u32| length.div_ceil(length.div_ceil(most - 2 * margin));
        let width = even(region.width, pixels.isqrt() * 3 / 2);
        let height = even(region.height, (pixels / (width + 2 * margin)).min(4096));

        let mut tiles = Vec::new();
        for top in (0..region.height).step_by(height as usize) {
            for left in (0..region.width).step_by(width as usize) {
                let (width, height) = (width.min(region.width - left), height.min(region.height - top));
                let tile = Region { x: region.x + left, y: region.y + top, layer: 0, width, height };
                let (x, y) = (tile.x.saturating_sub(margin), tile.y.saturating_sub(margin));
                let [most_x, most_y] = self.settings.size;
                let (right, bottom) =
                    (most_x.min(tile.x + width + margin), most_y.min(tile.y + height + margin));
                tiles.push((tile, Region { x, y, layer: 0, width: right - x, height: bottom - y }));
            }
        }
        tiles
    }
}
