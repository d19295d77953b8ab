use crate::file::assert_near;
use rayfront_scene::{Interpolation, Keyframes};

fn keys(interpolation: Interpolation, times: &[f32], values: &[f32], rotation: bool) -> Keyframes {
    let keyframes = Keyframes { times: times.into(), values: values.into(), interpolation, rotation };
    keyframes.validate().unwrap();
    keyframes
}

#[test]
fn step_and_linear_hold_still_outside_their_keys() {
    let sampled = |kind| {
        let keyframes = keys(kind, &[1.0, 3.0, 3.0, 4.0], &[10.0, 20.0, 50.0, 60.0], false);
        [0.0, 2.0, 3.0, 3.5, 9.0].map(|time| keyframes.sample(time)[0])
    };
    assert_eq!(sampled(Interpolation::Step), [10.0, 10.0, 50.0, 50.0, 60.0]);
    assert_eq!(sampled(Interpolation::Linear), [10.0, 15.0, 50.0, 55.0, 60.0]);
}

#[test]
fn a_cubic_spline_reproduces_a_cubic() {
    let cube = keys(Interpolation::Cubic, &[1.0, 3.0], &[0.0, 1.0, 3.0, 27.0, 27.0, 0.0], false);
    [1.0, 1.5, 2.0, 3.0].into_iter().for_each(|t: f32| assert_near(&cube.sample(t), &[t.powi(3)]));
}

#[test]
fn rotations_take_the_short_way_at_an_even_speed() {
    let about_z =
        |degrees: f32| [0.0, 0.0, (degrees / 2.0).to_radians().sin(), (degrees / 2.0).to_radians().cos()];
    let values = [about_z(0.0), about_z(120.0).map(|x| -x)].concat();
    assert_near(&keys(Interpolation::Linear, &[0.0, 1.0], &values, true).sample(0.25), &about_z(30.0));
}
