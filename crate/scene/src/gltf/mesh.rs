//! Meshes: every triangle mode as an indexed list, and every attribute as floats.

use super::Gltf;
use super::accessor::Accessor;
use super::json::{Json, Within};
use crate::mesh::{DracoMesh, MORPH_WIDTH, normalize_influences};
use crate::{Attribute, MeshData, Primitive, tangents};
use rayfront_error::{Result, bail, ensure, error};

const TRIANGLES: u64 = 4;
const STRIP: u64 = 5;
const FAN: u64 = 6;
pub const DRACO: &str = "KHR_draco_mesh_compression";

/// Reads the attributes of one primitive, for the vertices that its triangles use.
struct Vertices<'a> {
    gltf: &'a Gltf,
    json: Json<'a>,
    draco: Option<DracoMesh>,
    stored: usize,
    selection: Option<Vec<u32>>,
}

impl Vertices<'_> {
    fn raw_floats(&self, accessor: &Accessor, name: &str) -> Result<Vec<f32>> {
        let (count, stored) = (accessor.count, self.stored);
        ensure!(count >= stored, InvalidFile, "{name} has {count} elements for {stored} vertices");
        let mut values = accessor.raw_floats(self.selection.as_deref())?;
        values.truncate(stored * accessor.width);
        Ok(values)
    }

    /// Empty where the primitive lacks the attribute.
    fn attribute(&self, name: &str, widths: &[usize]) -> Result<Vec<f32>> {
        let reference = self.json.get("attributes").get(name);
        if !reference.exists() {
            return Ok(Vec::new());
        }
        let accessor = self.gltf.accessor(reference)?.expect_width(widths, name)?;
        let id = self.json.extension(DRACO).get("attributes").get(name);
        let mut values = match self.draco.as_ref().filter(|_| id.exists()) {
            None => self.raw_floats(&accessor, name)?,
            Some(draco) => {
                let (id, length) = (id.count()?, self.stored * accessor.width);
                let found =
                    draco.attributes.iter().find(|a| u64::from(a.id) == id && a.values.len() == length);
                let found = found.ok_or_else(|| error!(InvalidFile, "its Draco data has no such {name}"))?;
                self.gltf.numbers.spend(length as u64)?;
                found.values.clone()
            }
        };
        // Integer colours and weights mean nothing else, whether or not the writer said so.
        accessor.normalize(&mut values, name.starts_with("COLOR") || name.starts_with("WEIGHTS"));
        if name != "POSITION" {
            make_finite(&mut values);
        }
        Ok(values)
    }

    fn influences(&self, count: usize) -> Result<Vec<f32>> {
        let mut sets = Vec::new();
        loop {
            let joints = self.attribute(&format!("JOINTS_{}", sets.len()), &[4])?;
            let weights = self.attribute(&format!("WEIGHTS_{}", sets.len()), &[4])?;
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            sets.push((joints, weights));
        }
        let mut pairs = Vec::with_capacity(count * sets.len() * 8);
        for vertex in (0..count).take_while(|_| !sets.is_empty()) {
            let start = pairs.len();
            for (joints, weights) in &sets {
                (vertex * 4..vertex * 4 + 4)
                    .for_each(|i| pairs.extend([joints[i].max(0.0), weights[i].max(0.0)]));
            }
            normalize_influences(&mut pairs[start..]);
        }
        Ok(pairs)
    }

    fn morphs(&self, count: usize) -> Result<Vec<f32>> {
        let targets = self.json.get("targets");
        let width = targets.len() * MORPH_WIDTH;
        self.gltf.numbers.spend(count as u64 * width as u64)?;
        let mut morphs = vec![0.0; count * width];
        for (index, target) in targets.items()?.enumerate() {
            for (part, name) in ["POSITION", "NORMAL", "TANGENT"].into_iter().enumerate() {
                if !target.get(name).exists() {
                    continue;
                }
                let accessor = self.gltf.accessor(target.get(name))?.expect_width(&[3, 4], name)?;
                let mut offsets = self.raw_floats(&accessor, name)?;
                accessor.normalize(&mut offsets, false);
                for (vertex, offset) in morphs.chunks_mut(width).zip(offsets.chunks(accessor.width)) {
                    vertex[index * MORPH_WIDTH + part * 3..][..3].copy_from_slice(&offset[..3]);
                }
                self.gltf.numbers.refund(offsets.len() as u64);
            }
        }
        make_finite(&mut morphs);
        Ok(morphs)
    }
}

fn make_finite(values: &mut [f32]) {
    values.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
}

fn triangulate(mut indices: Vec<u32>, mode: u64) -> Vec<u32> {
    let corners = |i: usize| if mode == FAN { [i + 1, i + 2, 0] } else { [i, i + 1 + i % 2, i + 2 - i % 2] };
    if mode == TRIANGLES {
        indices.truncate(indices.len() / 3 * 3);
        return indices;
    }
    (0..indices.len().saturating_sub(2)).flat_map(corners).map(|corner| indices[corner]).collect()
}

/// Where primitives share one long vertex array, each keeps only its own part: this lists that
/// part, and renumbers the indices to match.
fn compact(indices: &mut [u32], stored: usize) -> Option<Vec<u32>> {
    let highest = indices.iter().max().map_or(0, |&index| index as usize);
    if indices.len() >= stored && highest + 1 == stored && indices.contains(&0) {
        return None;
    }
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    indices.iter_mut().for_each(|index| *index = used.partition_point(|vertex| vertex < index) as u32);
    Some(used)
}

impl Gltf {
    /// How many triangles a primitive has, from its description alone; 0 for points and lines.
    pub(super) fn triangle_count(&self, primitive: Json) -> Result<usize> {
        let (positions, indices) = (primitive.get("attributes").get("POSITION"), primitive.get("indices"));
        if !positions.exists() {
            return Ok(0);
        }
        let vertices = self.accessor(positions)?.count;
        let corners = if indices.exists() { self.accessor(indices)?.count } else { vertices };
        Ok(match primitive.get("mode").count_or(TRIANGLES)? {
            0..TRIANGLES => 0,
            TRIANGLES => corners / 3,
            STRIP | FAN => corners.saturating_sub(2),
            other => bail!(InvalidFile, "{other} is not a primitive mode"),
        })
    }

    /// One of the [`Self::mesh_count`] meshes that the scene shows.
    pub fn mesh(&self, number: usize) -> Result<MeshData> {
        let index = self.meshes.originals[number];
        let mut primitives = Vec::new();
        for (place, json) in self.root().get("meshes").at(index).get("primitives").items()?.enumerate() {
            if self.triangle_count(json)? > 0 {
                primitives.push(self.primitive(json).within("primitive", place).within("mesh", index)?);
            }
        }
        Ok(MeshData::new(primitives))
    }

    fn primitive(&self, json: Json) -> Result<Primitive> {
        let compressed = json.extension(DRACO).get("bufferView");
        let mut stored = self.accessor(json.get("attributes").get("POSITION"))?.count;
        let mut draco =
            compressed.exists().then(|| self.codecs.draco(self.view(compressed)?.0)).transpose()?;
        let mut indices = if let Some(draco) = &mut draco {
            // The encoder may split or merge vertices, and not every writer updates the accessors.
            stored =
                draco.attributes.first().map_or(0, |first| first.values.len() / first.width.max(1) as usize);
            self.numbers.spend(draco.indices.len() as u64)?;
            triangulate(std::mem::take(&mut draco.indices), TRIANGLES)
        } else {
            let listed = match json.get("indices") {
                indices if indices.exists() => {
                    self.accessor(indices)?.expect_width(&[1], "indices")?.integers()?
                }
                _ => (0..stored as u32).collect(),
            };
            triangulate(listed, json.get("mode").count_or(TRIANGLES)?)
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= stored) {
            bail!(InvalidFile, "index {index} is out of range: there are {stored} vertices");
        }
        let selection = if draco.is_none() { compact(&mut indices, stored) } else { None };
        let vertices = Vertices { gltf: self, json, draco, stored, selection };

        let mut primitive = Primitive { indices, ..Primitive::default() };
        self.assign_materials(json, &mut primitive)?;
        primitive[Attribute::Position] = vertices.attribute("POSITION", &[3])?;
        primitive[Attribute::Normal] = vertices.attribute("NORMAL", &[3])?;
        if !primitive[Attribute::Normal].is_empty() {
            primitive[Attribute::Tangent] = vertices.attribute("TANGENT", &[4])?;
        }
        let sets = self.materials.uv_sources[primitive.material as usize];
        for (attribute, set) in [Attribute::Uv0, Attribute::Uv1].into_iter().zip(sets) {
            primitive[attribute] = vertices.attribute(&format!("TEXCOORD_{set}"), &[2])?;
        }
        primitive[Attribute::Color] = vertices.attribute("COLOR_0", &[3, 4])?;
        primitive[Attribute::Influences] = vertices.influences(primitive.vertex_count())?;
        primitive[Attribute::Morphs] = vertices.morphs(primitive.vertex_count())?;

        let mut materials =
            primitive.variants.iter().map(|[_, material]| material).chain(Some(&primitive.material));
        let coordinates =
            materials.find_map(|&index| tangents::coordinates_for(&self.materials.list[index as usize]));
        if let Some(coordinates) = coordinates.filter(|_| primitive[Attribute::Tangent].is_empty()) {
            tangents::generate(&mut primitive, coordinates);
        }
        Ok(primitive)
    }

    fn assign_materials(&self, json: Json, primitive: &mut Primitive) -> Result<()> {
        let materials = self.root().get("materials");
        primitive.material =
            json.get("material").optional_index_in(materials)?.unwrap_or(materials.len()) as u32;
        let variants = self.root().extension("KHR_materials_variants").get("variants");
        for mapping in json.extension("KHR_materials_variants").get("mappings").items()? {
            let material = mapping.get("material").index_in(materials)?;
            for variant in mapping.get("variants").items()? {
                primitive.variants.push([variant.index_in(variants)? as u32, material as u32]);
            }
        }
        Ok(())
    }
}
