//! Keyframes, with the interpolations of glTF 2.0 (its appendix C).

use crate::wire::wire;
use glam::{Quat, Vec4};
use rayfront_error::{Result, ensure};

wire! {
    pub enum Interpolation {
        Step = "step",
        Linear = "linear",
        /// Each key holds an incoming tangent, a value and an outgoing tangent.
        Cubic = "cubic",
    }
}

wire! {
    #[derive(Clone, Debug, PartialEq)]
    pub struct Keyframes {
        /// Seconds, never decreasing.
        pub times: Vec<f32>,
        pub values: Vec<f32>,
        pub interpolation: Interpolation,
        /// The values are quaternions, which blend along the sphere.
        pub rotation: bool,
    }
}

impl Keyframes {
    pub fn validate(&self) -> Result<()> {
        let Self { times, values, .. } = self;
        ensure!(!times.is_empty(), InvalidArgument, "there are no key times");
        let finite = times.iter().chain(values).all(|number| number.is_finite());
        ensure!(finite, InvalidArgument, "a key time or value is not finite");
        ensure!(times.is_sorted(), InvalidArgument, "the key times decrease");
        ensure!(
            self.width() > 0 && self.width() * self.parts() * times.len() == values.len(),
            InvalidArgument,
            "{} values do not divide among {} {} keys",
            values.len(),
            times.len(),
            self.interpolation.name()
        );
        ensure!(!self.rotation || self.width() == 4, InvalidArgument, "a rotation takes 4 numbers a key");
        Ok(())
    }

    fn parts(&self) -> usize {
        if self.interpolation == Interpolation::Cubic { 3 } else { 1 }
    }

    /// Numbers in one value.
    pub fn width(&self) -> usize {
        self.values.len() / (self.times.len() * self.parts()).max(1)
    }

    pub fn duration(&self) -> f32 {
        self.times.last().copied().unwrap_or(0.0)
    }

    /// The value at a time. Before the first key and after the last, it holds still.
    pub fn sample(&self, time: f32) -> Vec<f32> {
        let (width, parts) = (self.width(), self.parts());
        let part = |key: usize, part: usize| &self.values[(key * parts + part) * width..][..width];
        let next = self.times.partition_point(|&key| key <= time);
        let key = next.saturating_sub(1);
        let mut value = part(key, parts / 2).to_vec();
        if next > 0 && next < self.times.len() {
            let span = self.times[next] - self.times[key];
            let t = (time - self.times[key]) / span;
            let end = part(next, parts / 2);
            match self.interpolation {
                Interpolation::Step => {}
                Interpolation::Linear if self.rotation => {
                    unit(&value).slerp(unit(end), t).write_to_slice(&mut value);
                }
                Interpolation::Linear => value.iter_mut().zip(end).for_each(|(a, b)| *a += (b - *a) * t),
                Interpolation::Cubic => {
                    let (leaving, arriving, s) = (part(key, 2), part(next, 0), 1.0 - t);
                    for (i, value) in value.iter_mut().enumerate() {
                        *value += (end[i] - *value) * t * t * (3.0 - 2.0 * t)
                            + span * t * s * (leaving[i] * s - arriving[i] * t);
                    }
                }
            }
        }
        if self.rotation {
            unit(&value).write_to_slice(&mut value);
        }
        value
    }
}

fn unit(quaternion: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(quaternion).normalize_or(Vec4::W))
}

wire! {
    pub enum Property {
        Translation = "translation",
        Rotation = "rotation",
        Scale = "scale",
        Weights = "weights",
    }
}

wire! {
    /// Drives one property of one node.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Channel {
        pub node: u32,
        pub property: Property,
        pub keyframes: Keyframes,
    }
}

impl Channel {
    pub fn validate(&self) -> Result<()> {
        self.keyframes.validate()?;
        let vector = matches!(self.property, Property::Translation | Property::Scale);
        let name = self.property.name();
        ensure!(!vector || self.keyframes.width() == 3, InvalidArgument, "a {name} takes 3 numbers a key");
        Ok(())
    }
}

wire! {
    #[derive(Clone, Debug, PartialEq)]
    pub struct Animation {
        pub name: String,
        pub channels: Vec<Channel>,
    }
}

impl Animation {
    pub fn duration(&self) -> f32 {
        self.channels.iter().map(|channel| channel.keyframes.duration()).fold(0.0, f32::max)
    }
}
