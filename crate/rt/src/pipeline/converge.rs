//! What the CPU does about finished waves: it paces the next, and has the failed ones done again.

use std::collections::VecDeque;

use rayfront_error::Result;

use super::{
    Film, Launch, RayPipeline,
    film::{Check, Moment},
    pacer::Pacer,
};
use crate::wgsl::RtFilmStatus;

/// With a second step in the queue, the GPU never waits for the CPU.
const STEPS_IN_FLIGHT: usize = 2;

impl RayPipeline {
    /// Traces until every pixel has `samples`, in steps that keep the page responsive. It needs no animation
    /// frames, so it also finishes in a hidden tab.
    ///
    /// `launch` is called for each step, and `progress` after it with the launches done. An error from either
    /// ends the job. Run it inside `Gpu::retrying`.
    pub async fn converge(
        &self,
        film: &Film,
        samples: u32,
        launch: &dyn Fn() -> Result<Launch>,
        progress: &dyn Fn(u64) -> Result<()>,
    ) -> Result<()> {
        let goal = film.pixels() * u64::from(samples);
        let mut pacer = Pacer::new(self.0.pace.get());
        let mut steps = VecDeque::new();
        loop {
            while steps.len() < STEPS_IN_FLIGHT && film.launches() < goal {
                let launches = pacer.step().min(goal - film.launches());
                let launch = launch()?;
                let step =
                    self.0.gpu.checked(|| self.trace(film, &launch, launches).and_then(|()| film.check()));
                steps.push_back((step, launches, film.launches()));
            }
            let Some((step, launches, done)) = steps.pop_front() else { return Ok(()) };
            if self.finish_check(film, step.await?).await? {
                pacer.record(launches);
                self.0.pace.set(pacer.step());
                progress(done)?;
            }
        }
    }

    /// Waits for the waves recorded so far, and fails if a stage faulted. False if the film went back to a wave
    /// that overflowed.
    pub fn settle<'a>(&'a self, film: &'a Film) -> impl Future<Output = Result<bool>> + 'a {
        let check = film.check();
        async { self.finish_check(film, check?).await }
    }

    /// For a live view, once a frame after [`RayPipeline::trace`]. It never waits: one call starts to read the film's
    /// status, and a later one deals with it. True when that found every wave whole.
    pub fn watch(&self, film: &Film) -> Result<bool> {
        let Some(mut check) = film.watched.take() else {
            film.watched.replace(Some(film.check()?));
            return Ok(false);
        };
        if !check.readback.is_ready() {
            film.watched.replace(Some(check));
            return Ok(false);
        }
        let Some(status) = check.readback.peek() else { return Ok(false) };
        Ok(self.absorb(film, &status, check.moment)? && check.moment.launches == film.launches())
    }

    async fn finish_check(&self, film: &Film, check: Check) -> Result<bool> {
        let status = check.readback.values::<RtFilmStatus>().await?;
        self.absorb(film, &status[0], check.moment)
    }

    fn absorb(&self, film: &Film, status: &RtFilmStatus, moment: Moment) -> Result<bool> {
        if status.is_failed != 0 {
            self.0.room.learn(status);
            film.recover(status, moment)?;
        } else {
            film.note_rays(status, moment);
        }
        Ok(status.is_failed == 0)
    }
}
