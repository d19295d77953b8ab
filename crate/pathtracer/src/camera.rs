//! Cameras stay in double precision until the scene's origin is taken off.

use std::f32::consts::PI;

use glam::{DMat4, DVec2, DVec3, Mat3, Vec2, Vec3, dvec2, dvec3};
use rayfront_error::{Result, ensure};
use rayfront_scene::Bounds;

use crate::wgsl::{RT_ORTHOGRAPHIC, RT_PANORAMIC, RT_PERSPECTIVE, RtCamera};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// The full vertical angle, in degrees.
    Perspective(f64),
    /// The full height of the view. By default, what a perspective view has at the target.
    Orthographic(Option<f64>),
    /// Equirectangular, with the target in the middle.
    Panoramic,
    /// A perspective or orthographic matrix that looks along -Z. Its depth range is not used.
    Matrix(DMat4),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position: DVec3,
    pub target: DVec3,
    pub up: DVec3,
    pub projection: Projection,
    /// The diameter of the lens; 0 is a pinhole.
    pub aperture: f64,
    /// By default the target is in focus.
    pub focus_distance: Option<f64>,
}

impl Camera {
    pub const DEFAULT_FOV: f64 = 45.0;

    /// Shows all of `bounds` from the front, a little above and to the right.
    pub fn framing(bounds: &Bounds, aspect: f64, projection: Projection) -> Self {
        let back = dvec3(0.35, 0.3, 1.0).normalize();
        let right = DVec3::Y.cross(back).normalize();
        let half = if bounds.diagonal() > 0.0 { (bounds.max - bounds.min) / 2.0 } else { DVec3::ONE };
        let fov = if let Projection::Perspective(fov) = projection { fov } else { Self::DEFAULT_FOV };
        let slope = 0.9 * (fov / 2.0).to_radians().tan();
        // How far back each side of the view must start to clear the box.
        let clearance = |side: DVec3| (back + side).abs().dot(half).max((back - side).abs().dot(half));
        let distance = clearance(right / (slope * aspect)).max(clearance(back.cross(right) / slope));
        let target = bounds.center();
        Self {
            position: target + back * distance,
            target,
            up: DVec3::Y,
            projection,
            aperture: 0.0,
            focus_distance: None,
        }
    }

    pub fn orthographic_height(&self) -> f64 {
        match self.projection {
            Projection::Orthographic(Some(height)) => height,
            _ => 2.0 * self.position.distance(self.target) * (Self::DEFAULT_FOV / 2.0).to_radians().tan(),
        }
    }

    pub fn check(&self) -> Result<()> {
        ensure!(
            self.position != self.target,
            InvalidArgument,
            "the camera's position and target are the same point"
        );
        ensure!(self.up != DVec3::ZERO, InvalidArgument, "the camera's up is zero");
        if let Projection::Matrix(matrix) = self.projection {
            let has_extent = matrix.x_axis.x != 0.0 && matrix.y_axis.y != 0.0;
            ensure!(has_extent, InvalidArgument, "the camera's projection is not a projection matrix");
        }
        Ok(())
    }

    /// The origin and unit direction that `rtCameraRay` gives for the centre of the lens.
    pub fn ray(&self, uv: Vec2, aspect: f64) -> [Vec3; 2] {
        let camera = self.uniform(DVec3::ZERO, aspect);
        let (position, axes) = (
            Vec3::from(camera.position),
            Mat3::from_cols_array_2d(&[camera.right, camera.up, camera.forward]),
        );
        let screen = Vec2::new(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y);
        let point = Vec2::from(camera.centre) + Vec2::from(camera.half_extent) * screen;
        match camera.projection {
            RT_ORTHOGRAPHIC => [position + axes * point.extend(0.0), axes.z_axis],
            RT_PANORAMIC => {
                let (around, above) =
                    (Vec2::from_angle(screen.x * PI), Vec2::from_angle(screen.y * PI / 2.0));
                [position, axes * Vec3::new(around.y * above.x, above.y, around.x * above.x)]
            }
            _ => [position, (axes * point.extend(1.0)).normalize()],
        }
    }

    pub(crate) fn uniform(&self, origin: DVec3, aspect: f64) -> RtCamera {
        let forward = (self.target - self.position).normalize();
        // A camera that looks along its own up keeps +X on the right.
        let right = forward
            .cross(self.up)
            .try_normalize()
            .unwrap_or_else(|| DVec3::X.reject_from_normalized(forward).try_normalize().unwrap_or(DVec3::Z));
        let centred = |kind, half_height: f64| (kind, DVec2::ZERO, dvec2(aspect, 1.0) * half_height);
        let (projection, centre, half_extent) = match self.projection {
            Projection::Perspective(fov) => centred(RT_PERSPECTIVE, (fov / 2.0).to_radians().tan()),
            Projection::Orthographic(_) => centred(RT_ORTHOGRAPHIC, self.orthographic_height() / 2.0),
            Projection::Panoramic => centred(RT_PANORAMIC, 1.0),
            Projection::Matrix(matrix) => {
                let half = dvec2(matrix.x_axis.x, matrix.y_axis.y).recip();
                match matrix.z_axis.w == 0.0 {
                    true => (RT_ORTHOGRAPHIC, -dvec2(matrix.w_axis.x, matrix.w_axis.y) * half, half),
                    false => (RT_PERSPECTIVE, dvec2(matrix.z_axis.x, matrix.z_axis.y) * half, half),
                }
            }
        };
        RtCamera {
            position: (self.position - origin).as_vec3().into(),
            projection,
            right: right.as_vec3().into(),
            lens_radius: self.aperture as f32 / 2.0,
            up: right.cross(forward).as_vec3().into(),
            focus_distance: self.focus_distance.unwrap_or(self.position.distance(self.target)) as f32,
            forward: forward.as_vec3().into(),
            centre: centre.as_vec2().into(),
            half_extent: half_extent.as_vec2().into(),
            ..Default::default()
        }
    }
}
