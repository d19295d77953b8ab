//! Which nodes and meshes of a file belong to the chosen scene.

use super::json::{Json, Within};
use super::{Gltf, Renumbering, SceneChoice};
use crate::limits;
use rayfront_error::{Result, bail, ensure, error};

#[derive(Default)]
pub struct Hierarchy {
    /// By the file's numbering, as is `shown`.
    pub parents: Vec<Option<usize>>,
    pub shown: Vec<bool>,
    /// The nodes shown, and any others that their skins hang from.
    pub kept: Renumbering,
}

fn parents(nodes: Json) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.items()?.enumerate() {
        for child in node.get("children").items().within("node", index)? {
            let child = child.index_in(nodes).within("node", index)?;
            if let Some(other) = parents[child].replace(index).filter(|&other| other != index) {
                bail!(
                    InvalidFile,
                    "node {child} has two parents, {other} and {index}: a cycle or a shared node"
                );
            }
        }
    }
    // Each walk to the root marks its path, and stops where an earlier one has been.
    let mut walked_by = vec![usize::MAX; parents.len()];
    for start in 0..parents.len() {
        let mut at = Some(start);
        while let Some(index) = at.filter(|&index| walked_by[index] >= start) {
            ensure!(walked_by[index] != start, InvalidFile, "node {index} is its own ancestor: a cycle");
            walked_by[index] = start;
            at = parents[index];
        }
    }
    Ok(parents)
}

fn roots(root: Json, choice: SceneChoice) -> Result<Vec<usize>> {
    let (scenes, nodes) = (root.get("scenes"), root.get("nodes"));
    let count = scenes.len();
    let index = match choice {
        SceneChoice::Default if count == 0 => return Ok((0..nodes.len()).collect()),
        SceneChoice::Default => root.get("scene").optional_index_in(scenes)?.unwrap_or(0),
        SceneChoice::Index(index) if index < count => index,
        SceneChoice::Index(index) => bail!(OutOfRange, "there is no scene {index}: it has {count}"),
        SceneChoice::Name(name) => (0..count)
            .find(|&index| scenes.at(index).get("name").text() == name)
            .ok_or_else(|| error!(NotFound, "it has no scene named \"{name}\""))?,
    };
    scenes.at(index).get("nodes").items()?.map(|node| node.index_in(nodes).within("scene", index)).collect()
}

impl Hierarchy {
    pub fn read(root: Json, choice: SceneChoice) -> Result<Self> {
        let (nodes, skins) = (root.get("nodes"), root.get("skins"));
        let parents = parents(nodes)?;
        let (mut shown, mut skin_seen) = (vec![false; nodes.len()], vec![false; skins.len()]);
        let (mut pending, mut needed) = (roots(root, choice)?, Vec::new());
        while let Some(index) = pending.pop() {
            if std::mem::replace(&mut shown[index], true) {
                continue;
            }
            needed.push(index);
            for child in nodes.at(index).get("children").items()? {
                pending.push(child.index_in(nodes)?);
            }
            let skin = nodes.at(index).get("skin").optional_index_in(skins).within("node", index)?;
            if let Some(skin) = skin.filter(|&skin| !std::mem::replace(&mut skin_seen[skin], true)) {
                for joint in skins.at(skin).get("joints").items()? {
                    needed.push(joint.index_in(nodes).within("skin", skin)?);
                }
            }
        }

        let mut keep = vec![false; nodes.len()];
        while let Some(index) = needed.pop() {
            if !std::mem::replace(&mut keep[index], true) {
                needed.extend(parents[index]);
            }
        }
        let mut kept = Renumbering::default();
        for index in (0..keep.len()).filter(|&index| keep[index]) {
            kept.number(index);
        }
        Ok(Self { parents, shown, kept })
    }
}

impl Gltf {
    /// Lists the meshes to load, and refuses a scene that is too large, from the JSON alone.
    pub(super) fn survey_meshes(&mut self) -> Result<()> {
        let root = Json::new(&self.document);
        let (nodes, meshes) = (root.get("nodes"), root.get("meshes"));
        let mut seen = vec![false; meshes.len()];
        let (mut triangles, mut skipped, mut needs_default) = (0, 0, false);
        for node in (0..nodes.len()).filter(|&node| self.hierarchy.shown[node]) {
            self.forecast.has_lights |= nodes.at(node).extension("KHR_lights_punctual").exists();
            let mesh = nodes.at(node).get("mesh").optional_index_in(meshes).within("node", node)?;
            let Some(mesh) = mesh.filter(|&mesh| !std::mem::replace(&mut seen[mesh], true)) else { continue };
            for primitive in meshes.at(mesh).get("primitives").items().within("mesh", mesh)? {
                match self.triangle_count(primitive).within("mesh", mesh)? {
                    0 => skipped += 1,
                    count => {
                        triangles += count as u64;
                        let material = primitive.get("material");
                        needs_default |= !material.exists();
                        // A bad index is reported when the mesh is read.
                        if let Ok(index) = material.index_in(root.get("materials")) {
                            self.forecast.include(&self.materials.list[index]);
                        }
                        self.needs_draco |= primitive.extension(super::mesh::DRACO).exists();
                        self.meshes.number(mesh);
                    }
                }
            }
        }
        let limit = limits::TRIANGLES;
        ensure!(triangles <= limit, LimitExceeded, "it has {triangles} triangles; the limit is {limit}");
        if skipped > 0 {
            self.warnings.push(format!("skipped {skipped} primitives that are points, lines or empty"));
        }
        if needs_default {
            self.materials.add_default();
        }
        Ok(())
    }
}
