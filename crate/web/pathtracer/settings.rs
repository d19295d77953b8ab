//! Reads `PathTracerSettings`.

use glam::Vec3;
use rayfront_error::Result;
use rayfront_gpu::Gpu;
use rayfront_pathtracer::{
    Background, Environment, Ground, MAX_BOUNCES, MAX_SAMPLES, MAX_SIDE, Settings, ToneMap,
};

use super::camera;
use crate::options::Options;

const TONE_MAPS: &[(&str, ToneMap)] =
    &[("neutral", ToneMap::Neutral), ("agx", ToneMap::Agx), ("aces", ToneMap::Aces), ("none", ToneMap::None)];

impl Options {
    pub(super) fn is_null(&self, name: &str) -> bool {
        self.value(name).is_some_and(|value| value.is_null())
    }

    pub(super) fn is_word(&self, name: &str, word: &str) -> bool {
        self.value(name).and_then(|value| value.as_string()).is_some_and(|text| text == word)
    }

    /// Small enough that shaders can square it.
    pub(crate) fn magnitude(&self, name: &str, may_be_zero: bool) -> Result<Option<f64>> {
        let (least, expected) =
            if may_be_zero { (0.0, "a number, 0 or more") } else { (1e-18, "a number above 0") };
        self.get(name, expected, |value| value.as_f64().filter(|number| (least..1e18).contains(number)))
    }
}

fn change<T>(setting: &mut T, given: Option<T>) {
    if let Some(given) = given {
        *setting = given;
    }
}

pub(super) fn read(
    gpu: &Gpu,
    options: &Options,
    sky: Option<Environment>,
    backdrop: Option<Environment>,
    settings: &mut Settings,
) -> Result<()> {
    for given in sky.iter().chain(&backdrop) {
        gpu.check_owns(given.image().gpu(), "the environment")?;
    }
    let factor = |name, may_be_zero| options.magnitude(name, may_be_zero).map(|it| it.map(|it| it as f32));
    change(&mut settings.environment, if sky.is_some() { sky } else { environment(gpu, options)? });
    change(&mut settings.environment_intensity, factor("environmentIntensity", true)?);
    change(
        &mut settings.environment_rotation,
        options.number("environmentRotation")?.map(|it| ((it / 360.0).fract() * 360.0) as f32),
    );
    change(
        &mut settings.background,
        if backdrop.is_some() { backdrop.map(Background::Picture) } else { background(options)? },
    );
    change(&mut settings.ground, ground(options)?);
    change(&mut settings.view, camera::read(options)?);
    change(&mut settings.max_bounces, options.count_in("maxBounces", 0, MAX_BOUNCES)?);
    change(
        &mut settings.clamp,
        if options.is_null("clamp") { Some(f32::MAX) } else { factor("clamp", false)? },
    );
    change(&mut settings.seed, options.count("seed")?);
    change(&mut settings.size[0], options.count_in("width", 1, MAX_SIDE)?);
    change(&mut settings.size[1], options.count_in("height", 1, MAX_SIDE)?);
    change(&mut settings.samples, options.count_in("samples", 1, MAX_SAMPLES)?.map(Some));
    change(&mut settings.denoise, options.boolean("denoise")?.map(Some));
    let is_automatic = options.is_word("exposure", "auto");
    change(
        &mut settings.exposure,
        if is_automatic { Some(None) } else { factor("exposure", false)?.map(Some) },
    );
    change(&mut settings.tone_map, options.choice("toneMapping", TONE_MAPS)?);
    change(&mut settings.frame_budget, options.magnitude("frameBudget", false)?);
    change(&mut settings.culls_backs, options.boolean("backfaceCulling")?);
    Ok(())
}

fn environment(gpu: &Gpu, options: &Options) -> Result<Option<Environment>> {
    const NAME: &str = "environment";
    if options.is_word(NAME, "studio") {
        return Environment::studio(gpu).map(Some);
    }
    let color = if options.is_null(NAME) { Ok(Some([0.0; 4])) } else { options.color(NAME) };
    match color.map(|color| color.map(|rgba| Vec3::from_slice(&rgba))) {
        Ok(None) => Ok(None),
        Ok(Some(rgb)) if rgb.min_element() >= 0.0 && rgb.is_finite() => Environment::even(gpu, rgb).map(Some),
        _ => Err(options.invalid(NAME, "an environment from loadEnvironment, a colour, 'studio' or null")),
    }
}

fn background(options: &Options) -> Result<Option<Background>> {
    const NAME: &str = "background";
    if options.is_word(NAME, "environment") {
        return Ok(Some(Background::Environment));
    }
    // 'transparent' is a CSS colour.
    let color = options
        .color(NAME)
        .map_err(|_| options.invalid(NAME, "'environment', 'transparent', a colour or an environment"))?;
    Ok(color.map(|[r, g, b, a]| Background::Color([r, g, b, a.clamp(0.0, 1.0)])))
}

fn ground(options: &Options) -> Result<Option<Ground>> {
    const NAME: &str = "shadowCatcher";
    if let Ok(is_on) = options.boolean(NAME) {
        return Ok(is_on.map(|is_on| if is_on { Ground::UnderScene } else { Ground::None }));
    }
    let plane = options.object(NAME).map_err(|_| options.invalid(NAME, "true, false or { height }"))?;
    plane.map(|plane| Ok(plane.number("height")?.map_or(Ground::UnderScene, Ground::At))).transpose()
}
