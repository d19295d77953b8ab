//! Keyframes: a scene's animations, and tracks that users sample themselves.

use glam::DMat4;
use js_sys::Array;
use rayfront_error::{Result, ensure};
use rayfront_pathtracer::scene::Playback;
use rayfront_scene::{Animation, Channel, Interpolation, Keyframes, Node, Property};
use wasm_bindgen::prelude::*;

use super::{RawScene, narrow, widen};
use crate::options::Options;
use crate::task::object;

fn keyframes(options: &Options, values: &str, rotation: bool) -> Result<Keyframes> {
    let keyframes = Keyframes {
        times: narrow(&options.required("times", Options::numbers)?),
        values: narrow(&options.required(values, Options::numbers)?),
        interpolation: options
            .position("interpolation", Interpolation::NAMES)?
            .map_or(Interpolation::Linear, |at| Interpolation::ALL[at]),
        rotation,
    };
    keyframes.validate().map(|()| keyframes)
}

/// One for each property that the options have values for.
fn add_channels(options: &Options, node: u32, channels: &mut Vec<Channel>) -> Result<()> {
    let before = channels.len();
    for &property in Property::ALL.iter().filter(|property| options.value(property.name()).is_some()) {
        let keyframes = keyframes(options, property.name(), property == Property::Rotation)?;
        channels.push(Channel { node, property, keyframes });
        channels[channels.len() - 1].validate()?;
    }
    ensure!(channels.len() > before, InvalidArgument, "the keyframes have no values");
    Ok(())
}

#[wasm_bindgen]
impl RawScene {
    #[wasm_bindgen(unchecked_return_type = "{ name: string, duration: number }[]")]
    pub fn animations(&self) -> Array {
        let list = Array::new();
        for (name, duration) in self.0.animations() {
            list.push(&object(&[("name", &name.into()), ("duration", &duration.into())]));
        }
        list
    }

    /// Each track's `node` is an id.
    #[wasm_bindgen(js_name = addAnimation)]
    pub fn add_animation(&self, options: JsValue) -> Result<()> {
        let (options, mut channels) = (Options::new(options)?, Vec::new());
        for track in options.required("tracks", Options::objects)? {
            add_channels(&track, track.required("node", Options::count)?, &mut channels)?;
        }
        self.0.add_animation(Animation { name: options.string("name")?.unwrap_or_default(), channels })
    }

    /// Takes `{ time, speed, loop }`. Without a list of animations, those of before go on.
    pub fn play(&self, animations: Option<Vec<u32>>, options: JsValue) -> Result<()> {
        let options = Options::new(options)?;
        let kept = if animations.is_some() { 0.0 } else { self.0.playback().time };
        let playback = Playback {
            time: options.number("time")?.unwrap_or(kept),
            speed: options.number("speed")?.unwrap_or(1.0),
            loops: options.boolean("loop")?.unwrap_or(true),
        };
        self.0.play(animations.as_deref(), playback)
    }

    #[wasm_bindgen(js_name = isAnimated)]
    pub fn is_animated(&self) -> bool {
        self.0.is_animated()
    }

    pub fn time(&self) -> f64 {
        self.0.playback().time
    }

    pub fn speed(&self) -> f64 {
        self.0.playback().speed
    }
}

#[wasm_bindgen]
pub struct RawKeyframes {
    /// Plain values, or else the parts of a transform.
    values: Option<Keyframes>,
    channels: Vec<Channel>,
}

#[wasm_bindgen]
impl RawKeyframes {
    #[wasm_bindgen(constructor)]
    pub fn new(options: JsValue) -> Result<Self> {
        let (options, mut channels) = (Options::new(options)?, Vec::new());
        if options.value("values").is_some() {
            let rotation = options.boolean("quaternions")?.unwrap_or(false);
            return Ok(Self { values: Some(keyframes(&options, "values", rotation)?), channels });
        }
        add_channels(&options, 0, &mut channels)?;
        Ok(Self { values: None, channels })
    }

    pub fn duration(&self) -> f32 {
        self.values.as_ref().unwrap_or_else(|| &self.channels[0].keyframes).duration()
    }

    pub fn sample(&self, time: f32) -> Result<Vec<f32>> {
        ensure!(!time.is_nan(), InvalidArgument, "the time must be a number");
        if let Some(values) = &self.values {
            return Ok(values.sample(time));
        }
        let mut node = Node::default();
        self.channels.iter().for_each(|it| node.set(it.property, &widen(&it.keyframes.sample(time))));
        Ok(narrow(&DMat4::from(node.parent_from_node()).to_cols_array()))
    }
}
