use std::cell::{Cell, RefCell};

use rayfront_error::{Result, bail, ensure};
use rayfront_gpu::{Bindings, Buffer, Gpu, Readback, Region};

use crate::wgsl::{self, RT_STRIP, RtFilmStatus, RtWave};

/// With the picture.
pub const MAX_OUTPUTS: u32 = 8;
const PIXEL_BYTES: u64 = 16;
/// An offline render holds one tile at a time. A larger one is no faster.
const TILE_BYTES: u64 = 128 << 20;

/// The running mean of the samples of a region of a picture, and how far they have got.
///
/// A region too large for a binding lies in several bands of rows.
pub struct Film {
    gpu: Gpu,
    size: [u32; 3],
    outputs: u32,
    pub(super) bands: Vec<Band>,
    pub(super) status: Buffer,
    /// Launches so far: each sample goes through the bands in order.
    cursor: Cell<u64>,
    epoch: Cell<u32>,
    /// Grows whenever the status is cleared, so that an older reading of it rewinds nothing.
    attempt: Cell<u32>,
    /// The most rays beyond the primary ones that one sample of every pixel has. It is infinite from a failed wave
    /// until the next reset, since the status then no longer counts them all.
    further_rays: Cell<Option<f32>>,
    pub(super) watched: RefCell<Option<Check>>,
}

pub(super) struct Band {
    pub region: Region,
    pub means: Buffer,
    /// One output, in rows. It takes memory only once it is used.
    pub resolved: Buffer,
}

/// The film's status, on its way to the CPU.
pub(super) struct Check {
    pub readback: Readback,
    pub moment: Moment,
}

/// When a status was read.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    attempt: u32,
    pub launches: u64,
}

impl Film {
    /// For `region` of a picture of `size`.
    pub fn new(gpu: &Gpu, [width, height]: [u32; 2], region: Region, outputs: u32) -> Result<Self> {
        let bands = split(region, gpu.max_binding_size() / (PIXEL_BYTES * u64::from(outputs)));
        Self::with_bands(gpu, [width, height, 1], bands, outputs)
    }

    /// For launches that are not pixels. It holds no picture.
    pub fn none(gpu: &Gpu, size: [u32; 3]) -> Result<Self> {
        let count = size.iter().fold(1u64, |count, side| count.saturating_mul((*side).into()));
        ensure!(count <= 1 << 31, LimitExceeded, "a dispatch has at most 2³¹ launches");
        let region = (count > 0).then(|| Region::of_size(size[0], size[1] * size[2]));
        Self::with_bands(gpu, size, region.into_iter().collect(), 0)
    }

    /// The regions that an offline render of `region` takes one at a time, from the top.
    pub fn tiles(gpu: &Gpu, region: Region, outputs: u32) -> Vec<Region> {
        let bytes = gpu.memory_budget().map_or(TILE_BYTES, |budget| TILE_BYTES.min(budget / 8));
        split(region, bytes.min(gpu.max_binding_size()) / (PIXEL_BYTES * u64::from(outputs)))
    }

    fn with_bands(gpu: &Gpu, size: [u32; 3], regions: Vec<Region>, outputs: u32) -> Result<Self> {
        let band = |region: Region| {
            let plane = |count: u32| {
                Buffer::scratch(gpu, "the film", pixels(region) * PIXEL_BYTES * u64::from(count))
            };
            Ok(Band { region, means: plane(outputs)?, resolved: plane(outputs.min(1))? })
        };
        Ok(Self {
            gpu: gpu.clone(),
            size,
            outputs,
            bands: regions.into_iter().map(band).collect::<Result<_>>()?,
            status: Buffer::scratch(gpu, "the film's status", size_of::<RtFilmStatus>() as u64)?,
            cursor: Cell::new(0),
            epoch: Cell::new(gpu.epoch()),
            attempt: Cell::new(0),
            further_rays: Cell::new(None),
            watched: RefCell::new(None),
        })
    }

    /// Of the whole picture.
    pub fn size(&self) -> [u32; 2] {
        [self.size[0], self.size[1]]
    }

    pub fn outputs(&self) -> u32 {
        self.outputs
    }

    pub fn pixels(&self) -> u64 {
        self.bands.iter().map(|band| pixels(band.region)).sum()
    }

    /// Launches traced since the last reset. A lost device resets the film.
    pub fn launches(&self) -> u64 {
        if self.epoch.replace(self.gpu.epoch()) != self.gpu.epoch() {
            self.cursor.set(0);
            self.watched.take();
        }
        self.cursor.get()
    }

    /// The samples that every pixel has.
    pub fn samples(&self) -> u32 {
        (self.launches() / self.pixels().max(1)) as u32
    }

    /// Starts again. Each pixel keeps its old value until its first new sample.
    pub fn reset(&self) -> Result<()> {
        self.further_rays.take();
        self.rewind(0)
    }

    /// Calls `visit` for each band, with `bindings` set for `rtFilmLoad` of `rt/film`.
    pub fn each_band(
        &self,
        bindings: &mut Bindings,
        mut visit: impl FnMut(Region, &Bindings) -> Result<()>,
    ) -> Result<()> {
        self.bands.iter().try_for_each(|band| {
            let wave = RtWave { first_sample: self.samples(), ..self.bind(band, bindings) };
            bindings.set_uniform("rtWave", &wave);
            visit(band.region, bindings)
        })
    }

    /// Binds a band, and gives the fields of a wave that describe it.
    pub(super) fn bind(&self, band: &Band, bindings: &mut Bindings) -> RtWave {
        bindings.set("rtFilm", &band.means);
        bindings.set("rtResolved", &band.resolved);
        bindings.set("rtFilmStatus", &self.status);
        let Region { x, y, width, height, .. } = band.region;
        RtWave {
            size: self.size,
            corner: [x, y],
            extent: [width, height],
            outputs: self.outputs,
            ..Default::default()
        }
    }

    /// The band of the next launch, the launch's place in it, and how many launches a wave can go on for.
    pub(super) fn next(&self) -> Option<(&Band, u32, u64)> {
        let mut place = self.launches().checked_rem(self.pixels())?;
        for band in &self.bands {
            let pixels = pixels(band.region);
            if place < pixels {
                // One thread adds up all of a pixel's samples in a wave, so there must not be too many.
                let run = if self.bands.len() == 1 { pixels * 1024 } else { pixels - place };
                return Some((band, place as u32, run));
            }
            place -= pixels;
        }
        None
    }

    pub(super) fn advance(&self, launches: u32) {
        self.cursor.set(self.launches() + u64::from(launches));
    }

    pub(super) fn check(&self) -> Result<Check> {
        let readback = self.status.read(0, self.status.size())?;
        Ok(Check { readback, moment: Moment { attempt: self.attempt.get(), launches: self.launches() } })
    }

    /// The most rays that a run of `launches` paths has, if later samples are like the earlier ones. A run that
    /// covers only a part of the picture may hold all of its long paths.
    pub(super) fn most_rays(&self, launches: u64, max_depth: u32) -> Option<u64> {
        let further = self.further_rays.get().filter(|rays| rays.is_finite())? as u64;
        let (samples, rest) = (launches / self.pixels(), launches % self.pixels());
        Some(launches + samples * further + further.min(rest * u64::from(max_depth - 1)))
    }

    pub(super) fn note_rays(&self, status: &RtFilmStatus, moment: Moment) {
        let samples = moment.launches / self.pixels().max(1);
        let is_counting = self.further_rays.get().is_none_or(f32::is_finite);
        if is_counting && samples > 0 && moment.attempt == self.attempt.get() {
            self.further_rays.set(Some(status.further_rays / samples as f32));
        }
    }

    /// Goes back to where a wave failed. A fault in a stage is an error.
    pub(super) fn recover(&self, status: &RtFilmStatus, moment: Moment) -> Result<()> {
        if moment.attempt == self.attempt.get() {
            self.further_rays.set(Some(f32::INFINITY));
            self.rewind(u64::from(status.cursor[0]) | u64::from(status.cursor[1]) << 32)?;
        }
        let has = |fault| status.faults & fault != 0;
        let advice = "than `maxEmits` allows, which is 1 unless it is set for stages that write to resources";
        match () {
            () if has(wgsl::RT_FAULT_RAYS) => bail!(TooManyRays, "a stage emitted more rays {advice}"),
            () if has(wgsl::RT_FAULT_SHADOWS) => {
                bail!(TooManyRays, "a stage emitted more shadow rays {advice}")
            }
            () if has(wgsl::RT_FAULT_RAY_OPTIONS) => {
                bail!(OutOfRange, "a ray's hit group offset or stride is over 15, or its miss index over 127")
            }
            () if has(wgsl::RT_FAULT_MISS_INDEX) => {
                bail!(OutOfRange, "a ray's miss index is past the last miss stage")
            }
            () if has(wgsl::RT_FAULT_HIT_GROUP) => {
                bail!(OutOfRange, "a hit's offsets lead past the last hit group")
            }
            () if has(wgsl::RT_FAULT_OUTPUT) => {
                bail!(OutOfRange, "rtAccumulateTo names an output past the last")
            }
            () if has(wgsl::RT_FAULT_SUM_INDEX) => {
                bail!(OutOfRange, "rtAddSum names an index past the end of `sums`")
            }
            () => Ok(()),
        }
    }

    fn rewind(&self, cursor: u64) -> Result<()> {
        self.cursor.set(cursor.min(self.launches()));
        self.attempt.update(|attempt| attempt.wrapping_add(1));
        self.status.zero()
    }
}

fn pixels(region: Region) -> u64 {
    u64::from(region.width) * u64::from(region.height)
}

/// Into bands of whole strips, of at most `max_pixels` where one strip is no more.
fn split(region: Region, max_pixels: u64) -> Vec<Region> {
    let most_rows = (max_pixels / u64::from(region.width.max(1))).min(u32::MAX.into()) as u32;
    let rows = (most_rows / RT_STRIP).max(1) * RT_STRIP;
    let band = |top: u32| Region { y: region.y + top, height: rows.min(region.height - top), ..region };
    (0..region.height).step_by(rows as usize).map(band).collect()
}
