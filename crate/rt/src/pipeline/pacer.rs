use web_time::Instant;

/// So few launches that even a software adapter is done with them in a moment.
const FIRST_STEP: u64 = 1 << 12;
/// Long enough to keep a GPU busy, and short enough that the page's own drawing gets its turn.
const STEP_SECONDS: f64 = 0.04;

/// Sizes the steps of a long job by how long the last ones took, so that no GPU is held for long.
pub struct Pacer {
    step: u64,
    last_end: Instant,
    quickest: f64,
}

impl Pacer {
    /// `usual` is the step that an earlier job settled on, or 0. This job may be much heavier.
    pub fn new(usual: u64) -> Self {
        Self { step: (usual / 8).max(FIRST_STEP), last_end: Instant::now(), quickest: f64::MAX }
    }

    pub fn step(&self) -> u64 {
        self.step
    }

    /// Notes that a step of `launches` has just ended.
    pub fn record(&mut self, launches: u64) {
        let now = Instant::now();
        let seconds = (now - std::mem::replace(&mut self.last_end, now)).as_secs_f64().max(1e-4);
        // Some browsers report finished work on a slow timer, and no step can seem shorter than that.
        self.quickest = self.quickest.min(seconds);
        let target = STEP_SECONDS.max(2.0 * self.quickest.min(0.25));
        // Two steps that end together make the second look instant, so growth is bounded by the step's own size.
        let fitting = (launches as f64 * (target / seconds).min(8.0)) as u64;
        if launches >= self.step || seconds > target {
            self.step = fitting.clamp(FIRST_STEP, 1 << 26);
        } else {
            self.step = self.step.max(fitting.min(1 << 26));
        }
    }
}
