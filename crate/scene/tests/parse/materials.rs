use crate::file::*;
use rayfront_scene::glow::Glow;
use rayfront_scene::material::{PARAMETERS, Slot, Wrap};
use rayfront_scene::{AlphaMode, Attribute, Lobes, TextureUse};
use serde_json::{Value, json};

pub fn with_material(material: Value) -> File {
    let mut file = File::triangle();
    file.json["materials"] = json!([material]);
    file.json["images"] = json!([{ "uri": "unused.png" }, { "uri": "a.png" }, { "uri": "a.webp" }]);
    file.json["samplers"] = json!([{ "wrapS": 33071, "wrapT": 33648, "magFilter": 9728 }]);
    file.json["textures"] = json!([
        { "source": 1, "sampler": 0 },
        { "source": 0, "extensions": { "EXT_texture_webp": { "source": 2 } } },
    ]);
    file.primitive()["material"] = 0.into();
    file
}

pub fn every_factor() -> Value {
    json!({
        "alphaMode": "MASK", "alphaCutoff": 0.25, "emissiveFactor": [0.25, 0.25, 0.25],
        "normalTexture": { "index": 0, "scale": 0.25 },
        "pbrMetallicRoughness": { "baseColorFactor": [0.25, 0.25, 0.25, 0.25], "metallicFactor": 0.25, "roughnessFactor": 0.25 },
        "extensions": {
            "KHR_materials_anisotropy": { "anisotropyStrength": 0.25, "anisotropyRotation": 0.25f64.to_radians() },
            "KHR_materials_clearcoat": { "clearcoatFactor": 0.25, "clearcoatRoughnessFactor": 0.25, "clearcoatNormalTexture": { "index": 0, "scale": 0.25 } },
            "KHR_materials_diffuse_transmission": { "diffuseTransmissionFactor": 0.25, "diffuseTransmissionColorFactor": [0.25, 0.25, 0.25] },
            "KHR_materials_dispersion": { "dispersion": 0.25 },
            "KHR_materials_emissive_strength": { "emissiveStrength": 0.25 },
            "KHR_materials_ior": { "ior": 1.25 },
            "KHR_materials_iridescence": { "iridescenceFactor": 0.25, "iridescenceIor": 1.25, "iridescenceThicknessMinimum": 0.25, "iridescenceThicknessMaximum": 0.25 },
            "KHR_materials_sheen": { "sheenColorFactor": [0.25, 0.25, 0.25], "sheenRoughnessFactor": 0.25 },
            "KHR_materials_specular": { "specularFactor": 0.25, "specularColorFactor": [0.25, 0.25, 0.25] },
            "KHR_materials_transmission": { "transmissionFactor": 0.25 },
            "KHR_materials_volume": { "thicknessFactor": 0.25, "attenuationDistance": 0.25, "attenuationColor": [0.25, 0.25, 0.25] },
        },
    })
}

#[test]
fn every_parameter_is_read() {
    let material = with_material(every_factor()).load().graph.materials.remove(0);
    for parameter in PARAMETERS.iter().filter(|parameter| !parameter.name.starts_with("program")) {
        let values = material.factors.get(parameter);
        // glTF has no separate scale for a normal's Y, so that stays 1.
        let is_right = |value: &f32| {
            if parameter.name.ends_with("ScaleY") { *value == 1.0 } else { value.fract() == 0.25 }
        };
        assert!(values.iter().all(is_right), "{} is {values:?}", parameter.name);
    }
    assert_eq!(material.alpha_mode, AlphaMode::Mask);
    assert_eq!(material.lobes(), Lobes(0xff));
    assert_eq!(File::triangle().load().graph.materials[0].lobes(), Lobes(0));
}

#[test]
fn specular_glossiness_becomes_a_dielectric_of_the_same_reflectance() {
    let loaded = with_material(json!({
        "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, 0], "metallicRoughnessTexture": { "index": 1 } },
        "extensions": { "KHR_materials_pbrSpecularGlossiness": {
            "diffuseFactor": [0.1, 0.2, 0.3, 0.4], "specularFactor": [0.04, 0.2, 0.8], "glossinessFactor": 0.75,
            "specularGlossinessTexture": { "index": 0 },
        } },
    }))
    .load();
    let (material, f) = (&loaded.graph.materials[0], loaded.graph.materials[0].factors);
    assert_near(
        &[f.base_color, f.specular_color, [f.opacity, f.metallic, f.roughness]].concat(),
        &[0.1, 0.2, 0.3, 1.0, 5.0, 20.0, 0.4, 0.0, 0.25],
    );
    let slots: Vec<_> = material.textures.iter().map(|texture| texture.slot).collect();
    assert_eq!(slots, [Slot::SpecularColor, Slot::Glossiness]);
}

#[test]
fn textures_carry_their_sampler_transform_and_coordinates() {
    let transform =
        json!({ "offset": [1, 2], "scale": [3, 4], "rotation": std::f64::consts::FRAC_PI_2, "texCoord": 3 });
    let mut file = with_material(json!({
        "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "extensions": { "KHR_texture_transform": transform } } },
        "emissiveTexture": { "index": 1 },
    }));
    file.set_floats("TEXCOORD_3", "VEC2", &[0.5; 6]);
    let loaded = file.load();
    let [color, emissive] = loaded.graph.materials[0].textures[..] else { panic!() };
    assert_eq!(loaded.images, [1, 2]);
    assert_eq!(
        (color.wrap_u, color.wrap_v, color.nearest, color.offset),
        (Wrap::Clamp, Wrap::Mirror, true, [1.0, 2.0])
    );
    assert_near(&color.matrix(), &[0.0, -3.0, 4.0, 0.0]);
    assert_eq!((color.uv_set, emissive.uv_set, emissive.image), (1, 0, 1));
    assert_eq!(loaded.meshes[0].primitives[0][Attribute::Uv1], [0.5; 6]);
}

#[test]
fn a_triangle_glows_as_much_as_its_part_of_the_texture() {
    let right_half: Vec<u8> =
        (0..64).flat_map(|pixel| [0, if pixel % 8 < 4 { 0 } else { 255 }, 0, 255]).collect();
    let mut file = File::triangle();
    file.set_floats("TEXCOORD_0", "VEC2", &[0.0, 0.0, 0.4, 0.0, 0.0, 1.0]);
    let primitive = file.load().meshes.remove(0).primitives.remove(0);
    let glow = |offset, scale, wrap_u| {
        let texture = TextureUse {
            offset: [offset, 0.0],
            scale: [scale, 1.0],
            wrap_u,
            ..TextureUse::new(Slot::Emissive, 0)
        };
        Glow::new(&right_half).over_triangles(&texture, &primitive)[0]
    };
    assert_near(&[glow(0.0, 1.0, Wrap::Repeat), glow(1.0, 1.0, Wrap::Mirror)], &[0.01001, 1.01001]);
    let small = |offset| {
        let texture =
            TextureUse { offset: [offset, 0.0], scale: [0.1; 2], ..TextureUse::new(Slot::Emissive, 0) };
        Glow::new(&right_half).over_triangles(&texture, &primitive)[0]
    };
    assert_eq!(small(0.1), 0.0);
    assert_near(&[small(0.48), small(0.6)], &[0.01001 + 1.0 / 3.0, 1.01001]);
    assert!((glow(0.0, 2.5, Wrap::Clamp) - 0.25).abs() < 0.08);
}
