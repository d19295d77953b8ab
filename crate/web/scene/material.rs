//! Materials to and from JavaScript objects, by the names in the table of parameters.

use js_sys::{Object, Reflect};
use rayfront_error::{Result, bail};
use rayfront_pathtracer::scene::{MaterialImage, TexturedMaterial};
use rayfront_scene::material::{PARAMETERS, Parameter, Slot, Wrap};
use rayfront_scene::{AlphaMode, Material, TextureUse};
use wasm_bindgen::prelude::*;

use super::parts::RawParts;
use super::{RawScene, array, narrow, widen};
use crate::options::Options;
use crate::task::object;
use crate::texture::RawTexture;

/// What code starts from. glTF's own default is a rough metal, which few people mean.
pub fn plain() -> Material {
    let mut material = Material { double_sided: true, ..Material::default() };
    (material.factors.metallic, material.factors.roughness) = (0.0, 0.5);
    material
}

#[wasm_bindgen]
impl RawScene {
    #[wasm_bindgen(js_name = materialIds)]
    pub fn material_ids(&self) -> Vec<u32> {
        self.0.material_ids()
    }

    #[wasm_bindgen(js_name = findMaterial)]
    pub fn find_material(&self, name: &str) -> Option<u32> {
        self.0.find_material(name)
    }

    /// Without an id, it adds a material. A texture's `image` is its number in `parts`.
    #[wasm_bindgen(js_name = setMaterial)]
    pub fn set_material(&self, id: Option<u32>, options: JsValue, parts: &RawParts) -> Result<u32> {
        let new = || Ok(TexturedMaterial { material: plain(), images: Vec::new() });
        let TexturedMaterial { mut material, mut images } = id.map_or_else(new, |id| self.0.material(id))?;
        let options = Options::new(options)?;
        for key in options.keys().iter().filter(|key| options.value(key).is_some()) {
            set_field(&mut material, &options, key, images.len() as u32)?;
        }
        images.extend(parts.images.borrow().iter().cloned());
        let material = TexturedMaterial { material, images };
        match id {
            Some(id) => self.0.set_material(id, material).map(|()| id),
            None => self.0.add_material(material),
        }
    }

    #[wasm_bindgen(js_name = getMaterial)]
    pub fn get_material(&self, id: u32) -> Result<Object> {
        let TexturedMaterial { material, images } = self.0.material(id)?;
        let values = object(&[
            ("name", &material.name.as_str().into()),
            ("alphaMode", &material.alpha_mode.name().into()),
            ("doubleSided", &material.double_sided.into()),
            ("unlit", &material.unlit.into()),
            ("shadowCatcher", &material.shadow_catcher.into()),
        ]);
        let set = |name: &str, value: JsValue| _ = Reflect::set(&values, &name.into(), &value);
        for parameter in PARAMETERS {
            let numbers = widen(material.factors.get(parameter));
            set(parameter.name, if let [one] = numbers[..] { one.into() } else { array(&numbers) });
        }
        for (texture, MaterialImage { image, .. }) in material.textures.iter().zip(&images) {
            let fields = object(&[
                ("width", &image.desc().width.into()),
                ("height", &image.desc().height.into()),
                ("uvSet", &texture.uv_set.into()),
                ("offset", &array(&widen(&texture.offset))),
                ("rotation", &texture.rotation.into()),
                ("scale", &array(&widen(&texture.scale))),
                ("shear", &texture.shear.into()),
                ("wrapU", &texture.wrap_u.name().into()),
                ("wrapV", &texture.wrap_v.name().into()),
                ("filter", &if texture.nearest { "nearest" } else { "linear" }.into()),
            ]);
            set(texture.slot.name(), fields);
        }
        Ok(values.unchecked_into())
    }

    #[wasm_bindgen(js_name = getTexture)]
    pub fn get_texture(&self, id: u32, slot: &str) -> Result<Option<RawTexture>> {
        let TexturedMaterial { material, images } = self.0.material(id)?;
        let texture = Slot::from_name(slot).and_then(|slot| material.texture(slot));
        Ok(texture.map(|texture| RawTexture(images[texture.image as usize].image.clone())))
    }

    #[wasm_bindgen(js_name = removeMaterial)]
    pub fn remove_material(&self, id: u32) -> Result<()> {
        self.0.remove_material(id)
    }
}

fn set_field(material: &mut Material, options: &Options, key: &str, first_image: u32) -> Result<()> {
    if let Some(parameter) = PARAMETERS.iter().find(|parameter| parameter.name == key) {
        material.factors.set(parameter, &numbers(options, parameter)?);
        return Ok(());
    }
    match key {
        "name" => material.name = options.required(key, Options::string)?,
        "alphaMode" => {
            material.alpha_mode = AlphaMode::ALL[options.position(key, AlphaMode::NAMES)?.unwrap_or(0)]
        }
        "doubleSided" => material.double_sided = options.required(key, Options::boolean)?,
        "unlit" => material.unlit = options.required(key, Options::boolean)?,
        "shadowCatcher" => material.shadow_catcher = options.required(key, Options::boolean)?,
        _ => {
            let Some(slot) = Slot::from_name(key) else {
                bail!(InvalidArgument, "a material has no `{key}`")
            };
            let old = material.texture(slot).copied();
            material.textures.retain(|texture| texture.slot != slot);
            if !options.value(key).is_some_and(|value| value.is_null()) {
                let given = options.required(key, Options::object);
                let given = given.map_err(|_| options.invalid(key, "a texture from loadTexture, or null"))?;
                material.textures.push(texture(&given, slot, old, first_image)?);
            }
        }
    }
    Ok(())
}

fn numbers(options: &Options, parameter: &Parameter) -> Result<Vec<f32>> {
    let &Parameter { name, width, min, max, .. } = parameter;
    let numbers = match width {
        1 => narrow(&[options.value(name).and_then(|value| value.as_f64()).unwrap_or(f64::NAN)]),
        3 => options.required(name, Options::color)?[..3].to_vec(),
        _ => narrow(&options.required(name, Options::numbers)?),
    };
    if numbers.len() == usize::from(width) && numbers.iter().all(|number| (min..=max).contains(number)) {
        return Ok(numbers);
    }
    let what = match width {
        1 => "a number".to_owned(),
        _ => format!("{width} numbers"),
    };
    let range = match (min < 0.0, max > 1e9) {
        (true, _) => String::new(),
        (_, true) => if min > 0.0 { " above zero" } else { ", not negative" }.to_owned(),
        _ => format!(" from {} to {}", min as u32, max as u32),
    };
    Err(options.invalid(name, &(what + &range)))
}

/// What the options leave out stays as it was in `old`, so that a new fabric keeps the model's tiling.
fn texture(options: &Options, slot: Slot, old: Option<TextureUse>, first_image: u32) -> Result<TextureUse> {
    let image = options.count("image")?.map(|image| first_image + image).or(old.map(|old| old.image));
    let image = image.ok_or_else(|| options.invalid("texture", "a texture"))?;
    let mut used = TextureUse { image, ..old.unwrap_or(TextureUse::new(slot, 0)) };
    used.uv_set = options.count_in("uvSet", 0, 1)?.unwrap_or(used.uv_set);
    used.rotation = options.number("rotation")?.map_or(used.rotation, |degrees| degrees as f32);
    for (name, pair) in [("offset", &mut used.offset), ("scale", &mut used.scale)] {
        *pair = options.array::<2>(name)?.map_or(*pair, |[u, v]| [u as f32, v as f32]);
    }
    used.shear = options.number("shear")?.map_or(used.shear, |shear| shear as f32);
    if let Some(matrix) = options.array::<9>("matrix")? {
        let [a, b, _, c, d, _, u, v, _] = matrix.map(|number| number as f32);
        used.set_matrix([a, b, c, d]);
        used.offset = [u, v];
    }
    for (name, wrap) in [("wrapU", &mut used.wrap_u), ("wrapV", &mut used.wrap_v)] {
        let given = options.position(name, Wrap::NAMES)?.or(options.position("wrap", Wrap::NAMES)?);
        *wrap = given.map_or(*wrap, |at| Wrap::ALL[at]);
    }
    used.nearest = options.position("filter", &["linear", "nearest"])?.map_or(used.nearest, |at| at == 1);
    Ok(used)
}
