//! A camera as the controls see it, and the ways that they move it.

use glam::DVec3;
use js_sys::Math;
use rayfront_error::{Result, ensure};

/// Radians. Looking straight up or down would leave "right" undefined.
const POLE_MARGIN: f64 = 0.01;

pub struct View {
    pub position: DVec3,
    pub target: DVec3,
    pub up: DVec3,
    /// Degrees.
    fov_y: f64,
    /// Of an orthographic view; zero in perspective.
    pub height: f64,
}

impl View {
    /// Position, target, up, `fovY` and orthographic height.
    pub fn read(numbers: &[f64]) -> Result<Self> {
        let complete = numbers.len() == 11 && numbers.iter().all(|number| number.is_finite());
        ensure!(complete, InvalidArgument, "controls need a camera with a position and a target");
        let [position, target, up] = [0, 3, 6].map(|at| DVec3::from_slice(&numbers[at..]));
        ensure!(position != target, InvalidArgument, "the camera's position and target are the same");
        Ok(Self { position, target, up: up.normalize_or(DVec3::Y), fov_y: numbers[9], height: numbers[10] })
    }

    pub fn write(&self, numbers: &mut [f64]) {
        self.position.write_to_slice(numbers);
        self.target.write_to_slice(&mut numbers[3..]);
        numbers[10] = self.height;
    }

    pub fn distance(&self) -> f64 {
        self.position.distance(self.target)
    }

    pub fn forward(&self) -> DVec3 {
        (self.target - self.position).normalize()
    }

    pub fn right(&self) -> DVec3 {
        self.forward().cross(self.up).try_normalize().unwrap_or_else(|| self.up.any_orthonormal_vector())
    }

    /// The forward direction after turning right and down by these radians.
    pub fn turned(&self, [right, down]: [f64; 2]) -> DVec3 {
        let from_up = Math::acos(self.forward().dot(self.up).clamp(-1.0, 1.0));
        let from_up = (from_up + down).clamp(POLE_MARGIN, std::f64::consts::PI - POLE_MARGIN);
        let level = self.up.cross(self.right()) * Math::cos(right) + self.right() * Math::sin(right);
        level * Math::sin(from_up) + self.up * Math::cos(from_up)
    }

    pub fn translate(&mut self, offset: DVec3) {
        self.position += offset;
        self.target += offset;
    }

    /// Moves sideways, so that what is at the target follows a drag, given in view heights.
    pub fn pan(&mut self, [x, y]: [f64; 2]) {
        let perspective = 2.0 * self.distance() * Math::tan(self.fov_y.to_radians() / 2.0);
        let height = if self.height > 0.0 { self.height } else { perspective };
        self.translate((self.right().cross(self.forward()) * y - self.right() * x) * height);
    }
}
