//! A scene's emissive triangles and punctual lights, as the records of wgsl/pathtracer/lights.wgsl.

mod tree;

use glam::{Vec3, Vec3A, Vec4};
use rayfront_error::Result;
use rayfront_gpu::{Gpu, Texel};
use rayfront_scene::{EmissiveTriangle, LightKind, PlacedLight, sky::luminance};

use crate::{
    stored::Stored,
    wgsl::{RT_LEAF, RT_PUNCTUAL, RtLights},
};
use tree::{Cluster, Leaf};

type Record = [Texel; 4];

#[derive(Default)]
pub(crate) struct Lights {
    pub uniform: RtLights,
    pub has_emitters: bool,
    pub has_punctual: bool,
    _texels: Option<Stored>,
}

impl Lights {
    /// The triangles come first, so `rtSceneEmitter` gives the number of a triangle's record.
    pub fn new(gpu: &Gpu, triangles: &[EmissiveTriangle], lights: &[PlacedLight]) -> Result<Self> {
        let (mut records, mut leaves) = (Vec::<Record>::with_capacity(triangles.len()), Vec::new());
        let mut add = |(record, leaf): (Record, Leaf)| {
            if leaf.cluster.power > 0.0 && leaf.cluster.power.is_finite() {
                leaves.push(Leaf { record: records.len() as u32, ..leaf });
            }
            records.push(record);
        };
        triangles.iter().map(triangle).for_each(&mut add);
        let lit = lights.iter().filter(|it| luminance(intensity(it)) > 0.0);
        let (suns, lamps): (Vec<_>, Vec<_>) = lit.partition(|it| it.light.kind == LightKind::Directional);
        lamps.iter().copied().map(lamp).for_each(add);

        let first_sun = records.len() as u32;
        let sun_irradiance: f32 = suns.iter().map(|sun| luminance(intensity(sun))).sum();
        for sun in &suns {
            let toward = (-sun.direction).extend(luminance(intensity(sun)) / sun_irradiance);
            records.push([texel(toward), texel(intensity(sun).extend(0.0)), [0; 4], [0; 4]]);
        }
        if records.is_empty() {
            return Ok(Self::default());
        }

        let (mut uniform, nodes) = tree::build(&mut leaves);
        (0..).zip(&leaves).for_each(|(rank, leaf)| records[leaf.record as usize][3][3] = rank);
        let first_node = 4 * records.len() as u32;
        records.extend(nodes);
        let texels = Stored::new(gpu, &records)?;
        (uniform.records, uniform.nodes) = (texels.address(), texels.address() + first_node);
        Ok(Self {
            uniform: RtLights { first_sun, suns: suns.len() as u32, sun_irradiance, ..uniform },
            has_emitters: !triangles.is_empty(),
            has_punctual: suns.len() + lamps.len() > 0,
            _texels: Some(texels),
        })
    }
}

fn texel(values: Vec4) -> Texel {
    bytemuck::cast(values)
}

fn intensity(placed: &PlacedLight) -> Vec3 {
    Vec3::from(placed.light.color) * placed.light.intensity
}

fn triangle(triangle: &EmissiveTriangle) -> (Record, Leaf) {
    let [a, b, c] = triangle.corners;
    let (axis, twice_area) = (b - a).cross(c - a).normalize_and_length();
    let corner = |point: Vec3A| texel(point.extend(0.0));
    let ids = [triangle.instance, triangle.geometry, triangle.primitive, RT_LEAF];
    let cluster =
        Cluster { min: a.min(b).min(c), max: a.max(b).max(c), power: triangle.luminance * twice_area / 2.0 };
    ([corner(a), corner(b), corner(c), ids], Leaf { cluster, axis, beam: 0.0, record: 0 })
}

fn lamp(placed: &PlacedLight) -> (Record, Leaf) {
    let PlacedLight { light, position, direction } = *placed;
    let (falloff, axis, beam) = if light.kind == LightKind::Spot {
        let outer = light.outer_cone.cos();
        let scale = 1.0 / (light.inner_cone.cos() - outer).max(1e-3);
        ((-direction).extend(-outer) * scale, direction, outer.max(0.0))
    } else {
        (Vec4::W, Vec3::ZERO, 0.0)
    };
    let place = texel(position.extend(light.range.min(1e18)));
    let record = [place, texel(falloff), texel(intensity(placed).extend(0.0)), [RT_PUNCTUAL, 0, 0, RT_LEAF]];
    let cluster = Cluster { min: position.into(), max: position.into(), power: luminance(intensity(placed)) };
    (record, Leaf { cluster, axis: axis.into(), beam, record: 0 })
}
