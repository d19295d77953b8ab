//! How much to trace in a frame, learnt from how long earlier frames took on the GPU.

use std::cell::Cell;

use web_time::Instant;

/// So few pixel samples that even a software adapter is done with them in a moment.
const LEAST: f64 = 2048.0;
const MOST: f64 = 64e6;
/// More frames than this in the GPU's queue would be felt as lag.
const IN_FLIGHT: u32 = 2;

pub(crate) struct Budget {
    launches: Cell<f64>,
    in_flight: Cell<u32>,
    last_end: Cell<Instant>,
    /// In milliseconds. Browsers report finished work late, some by a slow timer, and no frame can seem
    /// shorter than that.
    quickest: Cell<f64>,
}

impl Budget {
    pub fn new() -> Self {
        Self {
            launches: LEAST.into(),
            in_flight: 0.into(),
            last_end: Instant::now().into(),
            quickest: 100.0.into(),
        }
    }

    /// The pixel samples that fit in a frame.
    pub fn launches(&self) -> u64 {
        self.launches.get() as u64
    }

    pub fn has_room(&self) -> bool {
        self.in_flight.get() < IN_FLIGHT
    }

    pub fn is_idle(&self) -> bool {
        self.in_flight.get() == 0
    }

    pub fn begin(&self) -> Instant {
        self.in_flight.update(|count| count + 1);
        Instant::now()
    }

    /// Notes that the GPU has just finished the `launches` that began at `start`.
    pub fn end(&self, start: Instant, launches: u64, milliseconds: f64) {
        self.in_flight.update(|count| count - 1);
        let now = Instant::now();
        self.quickest.update(|quickest| quickest.min((now - start).as_secs_f64() * 1e3));
        let took = (now - start.max(self.last_end.replace(now))).as_secs_f64() * 1e3;
        let (target, planned) = (milliseconds.max(1.5 * self.quickest.get()), self.launches.get());
        // It falls faster than it rises. A frame that traced less than it might says little about the limit.
        let fitting = (launches as f64 * (target / took.max(0.01)).min(4.0)).max(planned / 4.0);
        if fitting > planned || took > target {
            self.launches.set((planned * fitting).sqrt().min(fitting).clamp(LEAST, MOST));
        }
    }
}
