//! Materials and the images that they use.

use super::Renumbering;
use super::json::{Json, Within};
use crate::material::{PARAMETERS, Slot, Wrap};
use crate::{AlphaMode, Material, TextureUse};
use rayfront_error::Result;

const CORE: &str = "";
const METALLIC: &str = "pbrMetallicRoughness";
const ANISOTROPY: &str = "KHR_materials_anisotropy";
const CLEARCOAT: &str = "KHR_materials_clearcoat";
const DIFFUSE: &str = "KHR_materials_diffuse_transmission";
const GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
const IRIDESCENCE: &str = "KHR_materials_iridescence";
const SHEEN: &str = "KHR_materials_sheen";
const SPECULAR: &str = "KHR_materials_specular";
const TRANSMISSION: &str = "KHR_materials_transmission";
const VOLUME: &str = "KHR_materials_volume";

/// Where each parameter is. Its key is its name, with or without "Factor".
const FACTORS: &[(&str, &[&str])] = &[
    (CORE, &["emissive", "alphaCutoff"]),
    (METALLIC, &["baseColor", "metallic", "roughness"]),
    (ANISOTROPY, &["anisotropyRotation"]),
    (CLEARCOAT, &["clearcoat", "clearcoatRoughness"]),
    (DIFFUSE, &["diffuseTransmission", "diffuseTransmissionColor"]),
    (IRIDESCENCE, &["iridescence", "iridescenceIor"]),
    (SHEEN, &["sheenColor", "sheenRoughness"]),
    (SPECULAR, &["specular", "specularColor"]),
    (TRANSMISSION, &["transmission"]),
    (VOLUME, &["thickness", "attenuationColor", "attenuationDistance"]),
    ("KHR_materials_dispersion", &["dispersion"]),
    ("KHR_materials_emissive_strength", &["emissiveStrength"]),
    ("KHR_materials_ior", &["ior"]),
];

/// Occlusion and thickness textures are left out: they stand in for what rays find by themselves.
fn texture_info(material: Json, slot: Slot) -> Json {
    use Slot::*;
    let glossiness = material.extension(GLOSSINESS);
    let section = match slot {
        BaseColor if glossiness.exists() => return glossiness.get("diffuseTexture"),
        SpecularColor | Glossiness if glossiness.exists() => {
            return glossiness.get("specularGlossinessTexture");
        }
        MetallicRoughness if glossiness.exists() => GLOSSINESS,
        Glossiness => GLOSSINESS,
        BaseColor | MetallicRoughness => METALLIC,
        Normal | Emissive => CORE,
        Specular | SpecularColor => SPECULAR,
        Transmission => TRANSMISSION,
        Clearcoat | ClearcoatRoughness | ClearcoatNormal => CLEARCOAT,
        SheenColor | SheenRoughness => SHEEN,
        Iridescence | IridescenceThickness => IRIDESCENCE,
        Anisotropy => ANISOTROPY,
        DiffuseTransmission | DiffuseTransmissionColor => DIFFUSE,
        // Only programs fill these.
        Opacity | Roughness | Metallic => return material.at(0),
    };
    section_of(material, section).get(slot.name())
}

fn section_of<'a>(material: Json<'a>, section: &'a str) -> Json<'a> {
    match section {
        CORE => material,
        METALLIC => material.get(METALLIC),
        extension => material.extension(extension),
    }
}

fn set(material: &mut Material, name: &str, numbers: &[f64]) {
    let numbers: Vec<f32> = numbers.iter().map(|&number| number as f32).collect();
    for parameter in PARAMETERS.iter().filter(|parameter| parameter.name == name) {
        material.factors.set(parameter, &numbers);
    }
}

fn read_factors(json: Json, material: &mut Material) -> Result<()> {
    for &(section, names) in FACTORS.iter().filter(|(section, _)| section_of(json, section).exists()) {
        for name in names {
            for key in [name, format!("{name}Factor").as_str()] {
                set(material, name, &section_of(json, section).get(key).numbers()?);
            }
        }
    }
    let (anisotropy, iridescence) = (json.extension(ANISOTROPY), json.extension(IRIDESCENCE));
    set(material, "anisotropy", &anisotropy.get("anisotropyStrength").numbers()?);
    set(material, "anisotropyRotation", &[anisotropy.get("anisotropyRotation").number(0.0)?.to_degrees()]);
    let thinnest = iridescence.get("iridescenceThicknessMinimum").number(100.0)?;
    let thickest = iridescence.get("iridescenceThicknessMaximum").number(400.0)?;
    set(material, "iridescenceThickness", &[thinnest, thickest]);
    set(material, "normalScale", &texture_info(json, Slot::Normal).get("scale").numbers()?);
    set(material, "clearcoatNormalScale", &texture_info(json, Slot::ClearcoatNormal).get("scale").numbers()?);
    // For both of these, zero stands for infinity.
    for (section, name) in [("KHR_materials_ior", "ior"), (VOLUME, "attenuationDistance")] {
        if json.extension(section).get(name).number(1.0)? == 0.0 {
            set(material, name, &[f64::INFINITY]);
        }
    }

    let glossiness = json.extension(GLOSSINESS);
    let color = match glossiness.exists() {
        true => glossiness.get("diffuseFactor"),
        false => json.get(METALLIC).get("baseColorFactor"),
    };
    set(material, "opacity", &[color.at(3).number(1.0)?]);
    if glossiness.exists() {
        // A dielectric whose reflectance at normal incidence, 0.04 by default, is scaled to the given one.
        let specular = glossiness.get("specularFactor").vector(3)?.unwrap_or(vec![1.0; 3]);
        set(material, "specularColor", &[0, 1, 2].map(|channel| specular[channel] / 0.04));
        set(material, "baseColor", &color.vector(4)?.unwrap_or(vec![1.0; 4]));
        set(material, "roughness", &[1.0 - glossiness.get("glossinessFactor").number(1.0)?]);
        set(material, "metallic", &[0.0]);
        set(material, "ior", &[1.5]);
    }
    Ok(())
}

#[derive(Default)]
pub struct Materials {
    /// Those of the file, then the default one if a primitive needs it.
    pub list: Vec<Material>,
    /// For each material, which of the file's sets of texture coordinates become our two.
    pub uv_sources: Vec<[u32; 2]>,
    pub images: Renumbering,
}

impl Materials {
    pub fn read(root: Json, warnings: &mut Vec<String>) -> Result<Self> {
        let mut materials = Self::default();
        for (index, json) in root.get("materials").items()?.enumerate() {
            let mut material = materials.material(root, json).within("material", index)?;
            let sources = choose_uv_sets(&mut material.textures).unwrap_or_else(|sources| {
                warnings.push(format!("material {index} uses over two sets of texture coordinates"));
                sources
            });
            materials.list.push(material);
            materials.uv_sources.push(sources);
        }
        Ok(materials)
    }

    pub fn add_default(&mut self) {
        self.list.push(Material::default());
        self.uv_sources.push([0, 1]);
    }

    fn material(&mut self, root: Json, json: Json) -> Result<Material> {
        let mut material = Material {
            name: json.get("name").text().to_owned(),
            alpha_mode: AlphaMode::from_name(json.get("alphaMode").text()).unwrap_or(AlphaMode::Opaque),
            double_sided: json.get("doubleSided").flag(false),
            unlit: json.extension("KHR_materials_unlit").exists(),
            ..Material::default()
        };
        read_factors(json, &mut material)?;
        for &slot in Slot::ALL.iter().filter(|&&slot| texture_info(json, slot).exists()) {
            material.textures.extend(self.texture(root, texture_info(json, slot), slot)?);
        }
        Ok(material)
    }

    fn texture(&mut self, root: Json, info: Json, slot: Slot) -> Result<Option<TextureUse>> {
        let (textures, samplers) = (root.get("textures"), root.get("samplers"));
        let texture = textures.at(info.get("index").index_in(textures)?);
        // KTX2 comes last, because a fallback beside it saves fetching its decoder.
        let holders = [
            texture.extension("EXT_texture_webp"),
            texture.extension("EXT_texture_avif"),
            texture,
            texture.extension("KHR_texture_basisu"),
        ];
        let Some(source) = holders.iter().map(|holder| holder.get("source")).find(|source| source.exists())
        else {
            return Ok(None);
        };
        let mut used = TextureUse::new(slot, self.images.number(source.index_in(root.get("images"))?));

        if let Some(sampler) =
            texture.get("sampler").optional_index_in(samplers)?.map(|index| samplers.at(index))
        {
            let wrap = |key| {
                sampler.get(key).count_or(0).map(|mode| match mode {
                    33071 => Wrap::Clamp,
                    33648 => Wrap::Mirror,
                    _ => Wrap::Repeat,
                })
            };
            (used.wrap_u, used.wrap_v) = (wrap("wrapS")?, wrap("wrapT")?);
            used.nearest = sampler.get("magFilter").count_or(0)? == 9728;
        }
        let transform = info.extension("KHR_texture_transform");
        used.uv_set = transform.get("texCoord").count_or(info.get("texCoord").count_or(0)?)? as u32;
        used.rotation = transform.get("rotation").number(0.0)?.to_degrees() as f32;
        for (key, pair) in [("offset", &mut used.offset), ("scale", &mut used.scale)] {
            if let Some(numbers) = transform.get(key).vector(2)? {
                *pair = [numbers[0] as f32, numbers[1] as f32];
            }
        }
        Ok(Some(used))
    }
}

/// Moves sets beyond the second into whichever of the two places is free. Fails, with the best
/// that it could do, if there are too many.
fn choose_uv_sets(textures: &mut [TextureUse]) -> Result<[u32; 2], [u32; 2]> {
    let mut sources = [0, 1];
    let mut taken = sources.map(|set| textures.iter().any(|texture| texture.uv_set == set));
    let mut fits = true;
    for texture in textures.iter_mut().filter(|texture| texture.uv_set > 1) {
        let place = (0..2).find(|&i| sources[i] == texture.uv_set).or((0..2).rfind(|&i| !taken[i]));
        if let Some(place) = place {
            (sources[place], taken[place]) = (texture.uv_set, true);
        }
        fits &= place.is_some();
        texture.uv_set = place.unwrap_or(0) as u32;
    }
    if fits { Ok(sources) } else { Err(sources) }
}
