//! The progressive view in a window.

use std::{cell::Cell, rc::Rc};

use rayfront_error::{Code, Result};
use rayfront_gpu::{Frame, Image, ImageDesc, Region};

use crate::{
    Settings, Spawn,
    budget::Budget,
    darkroom::{Plate, look, show},
    meter::meter,
    shot::Shot,
    wgsl::RtDevelop,
};

const DEFAULT_SAMPLES: u32 = 1024;
/// The denoiser fades out between these sample counts.
const FADE: [f32; 2] = [64.0, 512.0];
/// By how much a draft may shrink each side. Few steps, so that it is rarely made again.
const DIVISORS: [u32; 8] = [2, 3, 4, 6, 8, 12, 16, 32];

/// A film, and its last developed picture.
struct Layer {
    plate: Plate,
    picture: Image,
    /// The samples and the look that `picture` shows.
    developed: (u32, RtDevelop),
}

impl Layer {
    /// Keeps `slot`'s layer if it suits.
    fn fit<'a>(slot: &'a mut Option<Self>, shot: &Shot, size: [u32; 2]) -> Result<&'a mut Self> {
        let suits = |it: &Self| {
            it.plate.film.size() == size && it.plate.film.outputs() == shot.shaders.pipeline.outputs()
        };
        let mut layer = match slot.take().filter(suits) {
            Some(layer) => layer,
            None => Self {
                plate: Plate::new(shot, size, Region::of_size(size[0], size[1]))?,
                picture: Image::new(
                    shot.gpu(),
                    ImageDesc::new("the live view", size[0], size[1], Frame::FORMAT),
                )?,
                developed: Default::default(),
            },
        };
        layer.plate.reset()?;
        layer.developed.0 = 0;
        Ok(slot.insert(layer))
    }

    /// Develops it again if that would show. A tenth more samples hardly does.
    fn develop(&mut self, settings: &Settings, exposure: f32, goal: u32) -> Result<()> {
        let samples = self.plate.film.samples();
        let fade = (FADE[1] / samples as f32).ln() / (FADE[1] / FADE[0]).ln();
        let has_guides = self.plate.film.outputs() > 1;
        let look = look(settings, exposure, if has_guides { fade.clamp(0.0, 1.0) } else { 0.0 });
        let (before, known) = self.developed;
        let has_grown = samples > before + before / 10 || (samples >= goal && samples != before);
        if samples == 0 || !(has_grown || known != RtDevelop { denoised: known.denoised, ..look }) {
            return Ok(());
        }
        self.developed = (samples, look);
        self.plate.preview(look, &self.picture)?;
        if look.denoised > 0.0 { self.plate.remember() } else { Ok(()) }
    }
}

/// The automatic exposure, which a render of its own finds a little after each change.
#[derive(Default)]
struct Exposure {
    value: Cell<Option<f32>>,
    is_stale: Cell<bool>,
    is_measuring: Cell<bool>,
}

pub(crate) struct Live {
    spawn: Spawn,
    budget: Rc<Budget>,
    exposure: Rc<Exposure>,
    /// What the films hold, and on which device.
    shot: Option<(Shot, u32)>,
    full: Option<Layer>,
    /// Stands in until the full film has a sample.
    draft: Option<Layer>,
    /// By how much the draft is smaller.
    divisor: u32,
}

/// How far the live view is.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub samples: u32,
    /// In pixel samples.
    pub done: u64,
    pub total: u64,
    pub is_converged: bool,
}

impl Live {
    pub fn new(spawn: Spawn) -> Self {
        Self {
            spawn,
            budget: Rc::new(Budget::new()),
            exposure: Rc::default(),
            shot: None,
            full: None,
            draft: None,
            divisor: u32::MAX,
        }
    }

    /// Frees the films.
    pub fn clear(&mut self) {
        (self.shot, self.full, self.draft) = (None, None, None);
    }

    pub fn draw(&mut self, frame: &Frame, shot: Shot, settings: &Settings) -> Result<Progress> {
        let gpu = frame.gpu();
        let goal = settings.samples.unwrap_or(DEFAULT_SAMPLES);
        let total = frame.size().map(u64::from).iter().product::<u64>() * u64::from(goal);
        let mut is_current =
            self.shot.as_ref().is_some_and(|(old, epoch)| old.is_like(&shot) && *epoch == gpu.epoch())
                && self.full.as_ref().is_some_and(|full| full.plate.film.size() == frame.size());
        let is_done =
            |live: &Self| live.full.as_ref().is_some_and(|full| full.plate.film.launches() >= total);

        let mut traced = None;
        let is_ready = shot.shaders.is_ready(self.spawn);
        if is_ready && self.budget.has_room() && !(is_current && is_done(self)) {
            traced = Some(if is_current {
                self.advance(&shot, total)?
            } else {
                self.restart(&shot, frame.size(), total)?
            });
            is_current = true;
        }
        let exposure = match settings.exposure {
            None if shot.lights.has_punctual && is_ready => self.metered(&shot)?,
            None if shot.lights.has_punctual => self.exposure.value.get().or(Some(1.0)),
            set => Some(set.unwrap_or(1.0)),
        };
        let has_sample = |layer: &&mut Layer| layer.plate.film.samples() > 0;
        let layer = self.full.as_mut().filter(has_sample).or(self.draft.as_mut().filter(has_sample));
        if let Some((layer, exposure)) = layer.zip(exposure) {
            layer.develop(settings, exposure, goal)?;
            show(&layer.picture, frame)?;
        }
        if let Some(launches) = traced {
            let (budget, milliseconds) = (self.budget.clone(), settings.frame_budget);
            let (finished, start) = (gpu.finish(), budget.begin());
            (self.spawn)(Box::pin(async move {
                // The gpu itself reports a lost device.
                let _ = finished.await;
                budget.end(start, launches, milliseconds);
            }));
        }

        let is_converged =
            is_current && is_done(self) && self.budget.is_idle() && !self.exposure.is_measuring.get();
        if !is_converged {
            frame.request_another();
        }
        if !is_ready || !self.budget.has_room() {
            frame.request_rest();
        }
        let film = self.full.as_ref().filter(|_| is_current).map(|full| &full.plate.film);
        let (samples, done) = film.map_or((0, 0), |film| (film.samples(), film.launches().min(total)));
        Ok(Progress { samples, done, total, is_converged })
    }

    fn restart(&mut self, shot: &Shot, size: [u32; 2], total: u64) -> Result<u64> {
        self.shot = Some((shot.clone(), shot.gpu().epoch()));
        self.exposure.is_stale.set(true);
        Layer::fit(&mut self.full, shot, size)?;
        self.divisor = u32::MAX;
        self.advance(shot, total)
    }

    fn advance(&mut self, shot: &Shot, total: u64) -> Result<u64> {
        let Some(film) = self.full.as_ref().map(|full| &full.plate.film) else { return Ok(0) };
        let (budget, pixels) = (self.budget.launches(), film.pixels());
        // Where the first sample does not fit in a frame, a smaller one goes first, and again if the budget
        // turns out to allow one twice as sharp.
        let divisor = DIVISORS.into_iter().find(|it| pixels <= budget * u64::from(it * it)).unwrap_or(64);
        if film.launches() + budget < pixels && 2 * divisor <= self.divisor {
            self.divisor = divisor;
            let size = film.size().map(|side| side.div_ceil(divisor));
            let draft = &Layer::fit(&mut self.draft, shot, size)?.plate.film;
            let launches = (budget / draft.pixels()).max(1) * draft.pixels();
            return shot.trace(draft, launches).map(|()| launches);
        }
        // It stops at the end of a sample where it can, so that all pixels are developed with the same number.
        let reach = total.min(film.launches() + budget);
        let whole = reach - reach % pixels;
        let launches = if whole > film.launches() { whole } else { reach } - film.launches();
        shot.trace(film, launches).map(|()| launches)
    }

    fn metered(&self, shot: &Shot) -> Result<Option<f32>> {
        let exposure = self.exposure.clone();
        if !exposure.is_measuring.get() && exposure.is_stale.replace(false) {
            let (reading, gpu) = (meter(shot)?, shot.gpu().clone());
            exposure.is_measuring.set(true);
            (self.spawn)(Box::pin(async move {
                match reading.await {
                    // Small changes are mostly noise, and would flicker.
                    Ok(new) if exposure.value.get().is_some_and(|old| (old / new).ln().abs() < 0.1) => {}
                    Ok(new) => exposure.value.set(Some(new)),
                    Err(error) if matches!(error.code, Code::DeviceLost | Code::Destroyed) => {}
                    Err(error) => gpu.report(error),
                }
                exposure.is_measuring.set(false);
            }));
        }
        Ok(self.exposure.value.get())
    }
}
