//! Buffers and buffer views, with meshopt compression.

use super::Gltf;
use super::json::{Json, Within};
use crate::limits;
use rayfront_error::{Result, ensure, error};

/// A buffer view that the meshopt decoder has to expand.
pub struct MeshoptView<'a> {
    pub bytes: &'a [u8],
    pub count: usize,
    pub stride: usize,
    pub mode: &'a str,
    pub filter: &'a str,
}

pub fn meshopt_extension(json: Json) -> Json {
    let khronos = json.extension("KHR_meshopt_compression");
    if khronos.exists() { khronos } else { json.extension("EXT_meshopt_compression") }
}

/// The bytes of a `data:` URI, or nothing for a URI of another kind.
pub fn embedded(uri: &str) -> Result<Option<Vec<u8>>> {
    let Ok(url) = data_url::DataUrl::process(uri) else { return Ok(None) };
    let (bytes, _) =
        url.decode_to_vec().map_err(|_| error!(InvalidFile, "its data URI is not valid base64"))?;
    Ok(Some(bytes))
}

impl Gltf {
    /// Decodes the embedded buffers, and lists the others with their URIs for [`Self::set_buffer`].
    pub fn missing_buffers(&mut self) -> Result<Vec<(usize, String)>> {
        let (mut missing, mut total) = (Vec::new(), 0);
        for (index, buffer) in Json::new(&self.document).get("buffers").items()?.enumerate() {
            let uri = buffer.get("uri").text();
            if uri.is_empty() || meshopt_extension(buffer).get("fallback").flag(false) {
                continue;
            }
            total += buffer.get("byteLength").count_or(0).within("buffer", index)?;
            let limit = limits::FILE_BYTES;
            ensure!(total <= limit, LimitExceeded, "its buffers hold more than the limit of {limit} bytes");
            match embedded(uri).within("buffer", index)? {
                None => missing.push((index, uri.to_owned())),
                bytes => self.buffers[index] = bytes,
            }
        }
        Ok(missing)
    }

    pub fn set_buffer(&mut self, index: usize, bytes: Vec<u8>) {
        self.buffers[index] = Some(bytes);
    }

    /// The bytes that a buffer view, or its meshopt extension, points at.
    fn range(&self, view: Json) -> Result<&[u8]> {
        let buffers = self.root().get("buffers");
        let index = view.get("buffer").index_in(buffers)?;
        let chunk = self.binary.clone().map(|range| &self.file[range]).filter(|_| index == 0);
        let bytes = self.buffers[index].as_deref().or(chunk);
        let bytes = bytes.ok_or_else(|| error!(InvalidFile, "buffer {index} has no data"))?;
        let start = view.get("byteOffset").count_or(0)?;
        let (end, size) = (start + view.get("byteLength").count()?, bytes.len());
        if end > size as u64 {
            let uri = buffers.at(index).get("uri").text();
            let name = if uri.is_empty() || uri.starts_with("data:") { "embedded" } else { uri };
            let problem = format_args!("is truncated: it has {size} bytes and needs {end}");
            return Err(error!(InvalidFile, "buffer {index} ({name}) {problem}"));
        }
        Ok(&bytes[start as usize..end as usize])
    }

    fn expand(&self, compressed: Json) -> Result<Vec<u8>> {
        let (count, stride) = (compressed.get("count").count()?, compressed.get("byteStride").count()?);
        let (mode, filter) = (compressed.get("mode").text(), compressed.get("filter").text());
        // The decoder takes these on trust.
        let valid = match (mode, filter) {
            ("ATTRIBUTES", "" | "NONE" | "EXPONENTIAL") => stride % 4 == 0 && (4..=256).contains(&stride),
            ("ATTRIBUTES", "OCTAHEDRAL" | "COLOR") => stride == 4 || stride == 8,
            ("ATTRIBUTES", "QUATERNION") => stride == 8,
            ("TRIANGLES", "" | "NONE") => count % 3 == 0 && (stride == 2 || stride == 4),
            ("INDICES", "" | "NONE") => stride == 2 || stride == 4,
            _ => false,
        };
        ensure!(
            valid,
            InvalidFile,
            "meshopt has no mode \"{mode}\" with filter \"{filter}\" and stride {stride}"
        );
        self.expanded.spend(count * stride)?;
        let (count, stride) = (count as usize, stride as usize);
        self.codecs.meshopt(MeshoptView { bytes: self.range(compressed)?, count, stride, mode, filter })
    }

    /// The bytes of the buffer view that `reference` names, and their stride: 0 if tightly packed.
    pub(super) fn view(&self, reference: Json) -> Result<(&[u8], u64)> {
        let views = self.root().get("bufferViews");
        let index = reference.index_in(views)?;
        let (view, expanded) = (views.at(index), &self.views[index]);
        let compressed = meshopt_extension(view);
        let bytes = match expanded.get() {
            Some(bytes) => Ok(bytes.as_slice()),
            None if compressed.exists() => {
                self.expand(compressed).map(|bytes| &**expanded.get_or_init(|| bytes))
            }
            None => self.range(view),
        };
        bytes.and_then(|bytes| Ok((bytes, view.get("byteStride").count_or(0)?))).within("buffer view", index)
    }
}
