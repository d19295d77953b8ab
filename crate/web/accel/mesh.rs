use js_sys::{Float32Array, Uint8Array, Uint32Array};
use rayfront_error::{Result, ensure, error};
use rayfront_rt::accel::{Attribute, Geometry, Mesh, Scalar, Shape, Tree, Values};
use wasm_bindgen::prelude::*;

use crate::{
    buffer::RawBuffer,
    gpu::RawGpu,
    options::{Options, index},
};

#[wasm_bindgen]
pub struct RawMesh(pub(crate) Mesh);

/// `{ data, format, offset, stride, count }`. For data on the GPU, `byteLength` stands in for `data`.
struct Source {
    /// From the offset on.
    bytes: Option<Vec<u8>>,
    format: (Scalar, u32),
    offset: u64,
    stride: u64,
    count: u32,
}

impl Source {
    /// Without a format the values are floats, and `components` says how many, given how many there are in all.
    fn new(options: &Options, name: &str, components: &dyn Fn(u64) -> u32) -> Result<Self> {
        let data = options.get("data", "bytes", |value| value.dyn_into::<Uint8Array>().ok())?;
        let length =
            data.as_ref().map(|data| data.length().into()).or(options.size("byteLength")?).unwrap_or(0);
        let format = options
            .get("format", "a vertex format, such as 'unorm8x4'", |it| Scalar::parse(&it.as_string()?))?;
        let format = format.unwrap_or_else(|| (Scalar::Float32, components(length / 4)));
        ensure!(
            data.is_some() || format.0 == Scalar::Float32,
            Unsupported,
            "{name} on the GPU must be 32-bit floats"
        );
        let size = format.0.size() as u64 * u64::from(format.1);
        let (offset, stride, count) =
            (options.size("offset")?.unwrap_or(0), options.size("stride")?, options.count("count")?);
        let rest = length
            .checked_sub(offset)
            .ok_or_else(|| error!(OutOfRange, "the offset of {name} is past its end"))?;
        let is_whole = stride.is_some() || count.is_some() || rest.is_multiple_of(size);
        ensure!(
            is_whole,
            InvalidArgument,
            "{name} does not hold a whole number of values of {} components",
            format.1
        );
        let stride = stride.unwrap_or(size);
        ensure!(
            stride >= size,
            InvalidArgument,
            "the stride of {name} is {stride} bytes, less than one value"
        );
        let held = rest.checked_sub(size).map_or(0, |rest| rest / stride + 1) as u32;
        let count = count.unwrap_or(held);
        ensure!(count <= held, OutOfRange, "{name} holds {held} values, not {count}");
        let end = count.checked_sub(1).map_or(0, |last| u64::from(last) * stride + size);
        let bytes =
            data.map(|data| copy(&data.subarray(offset as u32, (offset + end) as u32), name)).transpose()?;
        Ok(Self { bytes, format, offset, stride, count })
    }

    fn values(&self) -> Values<'_> {
        match &self.bytes {
            Some(bytes) => Values::new(bytes, self.format, self.stride as usize),
            None => Values::zeros(self.count, self.format.1),
        }
    }
}

/// Past this, the copies of a mesh would not fit in wasm memory.
const MAX_ARRAY_BYTES: u32 = 1 << 30;

fn copy(data: &Uint8Array, name: &str) -> Result<Vec<u8>> {
    ensure!(data.length() <= MAX_ARRAY_BYTES, LimitExceeded, "{name} is over 1 GiB");
    Ok(data.to_vec())
}

struct Given {
    sources: Vec<(Attribute, Source)>,
    indices: Option<Vec<u32>>,
    opaque: bool,
}

impl Given {
    fn new(options: &Options) -> Result<Self> {
        let mut sources: Vec<(_, Source)> = Vec::new();
        for attribute in Attribute::all() {
            let Some(source) = options.object(attribute.name())? else { continue };
            let vertices = sources.first().map_or(0, |(_, positions)| positions.count.into());
            let components = |floats: u64| match attribute {
                Attribute::POSITION | Attribute::NORMAL => 3,
                Attribute::UV0 | Attribute::UV1 => 2,
                _ => floats.checked_div(vertices).unwrap_or(4).clamp(1, 4) as u32,
            };
            sources.push((attribute, Source::new(&source, attribute.name(), &components)?));
        }
        let indices =
            options.get("indices", "whole numbers", |value| value.dyn_into::<Uint32Array>().ok())?;
        let fits = indices.as_ref().is_none_or(|indices| indices.length() <= MAX_ARRAY_BYTES / 4);
        ensure!(fits, LimitExceeded, "indices is over 1 GiB");
        Ok(Self {
            sources,
            indices: indices.map(|it| it.to_vec()),
            opaque: options.boolean("opaque")?.unwrap_or(false),
        })
    }

    fn geometry(&self) -> Geometry<'_> {
        let attributes =
            self.sources.iter().map(|(attribute, source)| (*attribute, source.values())).collect();
        Geometry { attributes, indices: self.indices.as_deref(), opaque: self.opaque }
    }
}

#[wasm_bindgen]
impl RawMesh {
    /// A mesh that the GPU will build a tree for, unless it is given one first.
    #[wasm_bindgen(constructor)]
    pub fn new(gpu: &RawGpu, geometries: Vec<JsValue>, is_boxes: bool) -> Result<Self> {
        let given: Vec<_> =
            geometries.into_iter().map(|it| Given::new(&Options::new(it)?)).collect::<Result<_>>()?;
        let shape = if is_boxes { Shape::Boxes } else { Shape::Triangles };
        Mesh::new(&gpu.0, shape, &given.iter().map(Given::geometry).collect::<Vec<_>>(), None).map(Self)
    }

    /// Another handle, for a call that consumes one.
    pub fn share(&self) -> Self {
        Self(self.0.clone())
    }

    #[wasm_bindgen(js_name = primitiveCount)]
    pub fn primitive_count(&self) -> Result<u32> {
        self.0.primitive_count()
    }

    #[wasm_bindgen(js_name = primitiveBoxes)]
    pub fn primitive_boxes(&self) -> Result<Float32Array> {
        let (all, mut start) = (Float32Array::new_with_length(6 * self.0.primitive_count()?), 0);
        self.0.primitive_boxes(&mut |chunk| {
            let end = start + 6 * chunk.len() as u32;
            all.subarray(start, end).copy_from(bytemuck::cast_slice(chunk));
            start = end;
        })?;
        Ok(all)
    }

    #[wasm_bindgen(js_name = setTree)]
    pub fn set_tree(&self, bytes: Vec<u8>) -> Result<()> {
        let tree = Tree::from_bytes(&bytes)?;
        drop(bytes);
        self.0.set_tree(tree)
    }

    /// `buffer` is a handle to the data if that is on the GPU.
    pub fn write(
        &self,
        geometry: JsValue,
        name: &str,
        source: JsValue,
        buffer: Option<RawBuffer>,
    ) -> Result<()> {
        let attribute = Attribute::all().find(|it| it.name() == name);
        let attribute = attribute.ok_or_else(|| error!(InvalidArgument, "`{name}` is not an attribute"))?;
        let geometry = index(geometry, "`geometry`")?;
        let components = self.0.components(geometry, attribute)?;
        let source = Source::new(&Options::new(source)?, name, &|_| components)?;
        match buffer {
            Some(buffer) => self.0.write_from(geometry, attribute, &buffer.0, source.offset, source.stride),
            None => self.0.write(geometry, attribute, &source.values()),
        }
    }

    #[wasm_bindgen(js_name = setOpaque)]
    pub fn set_opaque(&self, geometry: JsValue, is_opaque: bool) -> Result<()> {
        self.0.set_opaque(index(geometry, "`geometry`")?, is_opaque)
    }

    pub fn rebuild(&self) -> Result<()> {
        self.0.rebuild()
    }

    pub fn destroy(&self) {
        self.0.destroy();
    }
}

#[wasm_bindgen]
impl RawBuffer {
    /// Another handle, for a call that consumes one.
    pub fn share(&self) -> Self {
        Self(self.0.clone())
    }
}
