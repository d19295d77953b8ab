//! Cameras to and from JavaScript.

use glam::{DMat4, DVec3};
use js_sys::Array;
use rayfront_error::{Result, bail};
use rayfront_pathtracer::{Camera, Projection, View};
use wasm_bindgen::prelude::*;

use crate::{options::Options, task::object};

/// From the option `camera`. Null, or a camera with no place, frames the scene.
pub(crate) fn read(options: &Options) -> Result<Option<View>> {
    if options.is_null("camera") {
        return Ok(Some(View::default()));
    }
    let Some(camera) = options.object("camera")? else { return Ok(None) };
    // Other cameras have these names, and ignoring one would show the wrong view.
    for (theirs, ours) in [("lookAt", "target"), ("fov", "fovY")] {
        if camera.value(theirs).is_some() && camera.value(ours).is_none() {
            bail!(InvalidArgument, "a camera has `{ours}`, not `{theirs}`");
        }
    }
    let projection = projection(&camera)?;
    let aperture = camera.magnitude("aperture", true)?.unwrap_or(0.0);
    let focus_distance = camera.magnitude("focusDistance", false)?;
    let vector = |name| camera.array(name).map(|it| it.map(DVec3::from));

    let (position, target, up) = if let Some(matrix) = camera.array("matrix")? {
        let [_, up, back, position] =
            DMat4::from_cols_array(&matrix).to_cols_array_2d().map(|it| DVec3::from_slice(&it));
        let back =
            back.try_normalize().ok_or_else(|| camera.invalid("matrix", "a transform with a Z axis"))?;
        (position, position - back * focus_distance.unwrap_or(1.0), up)
    } else if let Some(position) = vector("position")? {
        (position, vector("target")?.unwrap_or_default(), vector("up")?.unwrap_or(DVec3::Y))
    } else if camera.value("target").is_some() {
        return Err(camera.invalid("position", "given with `target`"));
    } else {
        return Ok(Some(View::Framing(projection, aperture)));
    };
    let placed = Camera { position, target, up, projection, aperture, focus_distance };
    placed.check().map(|()| Some(View::Placed(placed)))
}

fn projection(camera: &Options) -> Result<Projection> {
    const NAME: &str = "projection";
    let fov = camera.get("fovY", "above 0 and below 180 degrees", |it| {
        it.as_f64().filter(|it| (1e-9..180.0).contains(it))
    })?;
    let (fov, height) = (fov.unwrap_or(Camera::DEFAULT_FOV), camera.magnitude("height", false)?);
    if let Ok(Some(matrix)) = camera.array(NAME) {
        return Ok(Projection::Matrix(DMat4::from_cols_array(&matrix)));
    }
    let (perspective, orthographic) = (Projection::Perspective(fov), Projection::Orthographic(height));
    let kinds =
        [("perspective", perspective), ("orthographic", orthographic), ("panoramic", Projection::Panoramic)];
    let named = camera.choice(NAME, &kinds);
    let named = named
        .map_err(|_| camera.invalid(NAME, "'perspective', 'orthographic', 'panoramic' or 16 numbers"))?;
    Ok(named.unwrap_or(if height.is_some() { orthographic } else { perspective }))
}

pub(super) fn numbers(values: &[f64]) -> JsValue {
    values.iter().copied().map(JsValue::from).collect::<Array>().into()
}

/// What [`read`] takes back unchanged.
pub(super) fn describe(camera: &Camera) -> JsValue {
    let lens = match camera.projection {
        Projection::Perspective(fov) => ("fovY", fov.into()),
        Projection::Orthographic(_) => ("height", camera.orthographic_height().into()),
        Projection::Panoramic => ("projection", "panoramic".into()),
        Projection::Matrix(matrix) => ("projection", numbers(&matrix.to_cols_array())),
    };
    let [position, target, up] =
        [camera.position, camera.target, camera.up].map(|it| numbers(&it.to_array()));
    let (aperture, focus) = (camera.aperture.into(), camera.focus_distance.into());
    let mut fields = vec![("position", &position), ("target", &target), ("up", &up), (lens.0, &lens.1)];
    fields.extend((camera.aperture > 0.0).then_some(("aperture", &aperture)));
    fields.extend(camera.focus_distance.map(|_| ("focusDistance", &focus)));
    object(&fields)
}
