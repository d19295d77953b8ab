use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use rayfront_error::{Result, ensure};
use wgpu::{TextureFormat, TextureUsages, TextureViewDimension};

use crate::{
    Gpu, PerDevice, Pixels, Readback, Region,
    allocation::{Allocation, texel_size},
    blit,
    pixels::Patches,
};

#[derive(Clone, Copy, Debug)]
pub struct ImageDesc {
    pub label: &'static str,
    pub width: u32,
    pub height: u32,
    pub layers: u32,
    pub format: TextureFormat,
    /// A full chain of mips, made again whenever it is read after a write.
    pub mips: bool,
}

impl ImageDesc {
    /// One layer, no mips.
    pub fn new(label: &'static str, width: u32, height: u32, format: TextureFormat) -> Self {
        Self { label, width, height, layers: 1, format, mips: false }
    }

    /// In bytes.
    pub fn texel_size(&self) -> u32 {
        texel_size(self.format)
    }

    pub fn levels(&self) -> u32 {
        if self.mips { self.width.max(self.height).ilog2() + 1 } else { 1 }
    }

    /// The whole of the first layer at a mip level.
    pub fn level(&self, level: u32) -> Region {
        Region::of_size((self.width >> level).max(1), (self.height >> level).max(1))
    }
}

/// A 2D texture or an array of them. Clones share it, and the last one frees it.
///
/// It takes no GPU memory until it is used. What the CPU wrote comes back after a lost device.
#[derive(Clone)]
pub struct Image(Rc<Inner>);

struct Inner {
    gpu: Gpu,
    desc: ImageDesc,
    patches: RefCell<Patches>,
    allocation: PerDevice<Allocation<wgpu::Texture>>,
    /// Grows with each write.
    version: Cell<u64>,
    stamp: Cell<u64>,
    mips_version: Cell<Option<u64>>,
    is_destroyed: Cell<bool>,
}

impl Image {
    pub fn new(gpu: &Gpu, desc: ImageDesc) -> Result<Self> {
        let ImageDesc { label, width, height, layers, format, mips } = desc;
        let limits = &gpu.link().limits;
        let (side, most_layers) = (limits.max_texture_dimension_2d, limits.max_texture_array_layers);
        ensure!(width.min(height).min(layers) > 0, InvalidArgument, "{label} has no pixels");
        ensure!(
            width.max(height) <= side && layers <= most_layers,
            LimitExceeded,
            "{label} is {width}×{height}×{layers}, and this device's limit is {side}×{side}×{most_layers}"
        );
        let is_float = matches!(format.sample_type(None, None), Some(wgpu::TextureSampleType::Float { .. }));
        ensure!(is_float || !mips, InvalidArgument, "{label} holds integers, so it cannot have mips");
        let (patches, allocation, version, mips_version, is_destroyed) = Default::default();
        Ok(Self(Rc::new(Inner {
            gpu: gpu.clone(),
            desc,
            patches,
            allocation,
            version,
            stamp: gpu.0.ledger.new_id().into(),
            mips_version,
            is_destroyed,
        })))
    }

    /// An image whose first layer holds `pixels`.
    pub fn with_pixels(gpu: &Gpu, desc: ImageDesc, pixels: Pixels) -> Result<Self> {
        let image = Self::new(gpu, desc)?;
        image.write(desc.level(0), pixels)?;
        Ok(image)
    }

    pub fn gpu(&self) -> &Gpu {
        &self.0.gpu
    }

    pub fn desc(&self) -> ImageDesc {
        self.0.desc
    }

    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// Grows with each write, by the CPU or by a kernel.
    pub fn version(&self) -> u64 {
        self.0.version.get()
    }

    /// Changes when the CPU writes to it, and is that of no other resource.
    pub fn stamp(&self) -> u64 {
        self.0.stamp.get()
    }

    pub fn write(&self, region: Region, pixels: Pixels) -> Result<()> {
        let Inner { gpu, desc, .. } = &*self.0;
        self.check_region(region, 0)?;
        let texel_size = desc.texel_size();
        if let Pixels::Bytes(bytes) = &pixels {
            let (given, needed) =
                (bytes.len() as u64, u64::from(region.width * region.height) * u64::from(texel_size));
            ensure!(
                given == needed,
                InvalidArgument,
                "the write to {} needs {needed} bytes, not {given}",
                desc.label
            );
        }
        if let Some(allocation) = self.0.allocation.peek(gpu) {
            pixels.upload(&gpu.link().queue, allocation.for_write(gpu), region);
        }
        let layer = Region { layer: region.layer, ..desc.level(0) };
        self.0.patches.borrow_mut().add(layer, region, pixels, texel_size as usize);
        self.0.stamp.set(gpu.0.ledger.new_id());
        self.touch();
        Ok(())
    }

    /// Submits what is recorded and starts to read a region of a mip level, with every row padded alike.
    pub fn read(&self, region: Region, level: u32) -> Result<Readback> {
        self.check_region(region, level)?;
        let allocation = self.for_reading()?;
        let row = region.width * self.0.desc.texel_size();
        let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let (size, most) =
            (u64::from(stride) * u64::from(region.height), self.0.gpu.link().limits.max_buffer_size);
        ensure!(size <= most, LimitExceeded, "one read holds {most} bytes, and this region has {size}");
        Ok(self.0.gpu.read_back(size, |encoder, buffer| {
            let layout =
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
            let target = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(region.within(&allocation.raw, level), target, region.extent());
        }))
    }

    /// Copies a region of another image of the same texel layout to `to`, on the GPU.
    pub fn copy_from(&self, to: Region, source: &Self, from: Region) -> Result<()> {
        self.check_region(Region { width: from.width, height: from.height, ..to }, 0)?;
        source.check_region(from, 0)?;
        let (source, target) = (source.allocation()?, self.for_writing()?);
        self.0.gpu.record(|encoder| {
            let (source, target) = (source.for_command(), target.for_command());
            encoder.copy_texture_to_texture(from.within(source, 0), to.within(target, 0), from.extent());
        });
        Ok(())
    }

    /// Fills the first layer on the GPU.
    pub fn clear(&self, color: [f32; 4]) -> Result<()> {
        let view = view(self.for_writing()?.for_command(), TextureViewDimension::D2, Some(0), 0);
        self.0.gpu.record(|encoder| drop(blit::begin(encoder, &view, color)));
        Ok(())
    }

    /// The wgpu texture, with all recorded work submitted. It changes with the device.
    pub fn raw(&self) -> Result<wgpu::Texture> {
        let allocation = self.for_reading()?;
        self.0.gpu.flush();
        Ok(allocation.raw.clone())
    }

    /// Frees the memory now. Any later use of a clone is an error.
    pub fn destroy(&self) {
        self.0.is_destroyed.set(true);
        self.0.patches.take();
        self.0.allocation.clear();
    }

    pub fn is_destroyed(&self) -> bool {
        self.0.is_destroyed.get()
    }

    fn touch(&self) {
        self.0.version.update(|version| version + 1);
    }

    fn check_region(&self, region: Region, level: u32) -> Result<()> {
        let ImageDesc { label, width, height, layers, .. } = self.0.desc;
        ensure!(!self.is_destroyed(), Destroyed, "{label} was destroyed");
        let is_inside = level < self.0.desc.levels()
            && region.layer < layers
            && region.width.min(region.height) > 0
            && self.0.desc.level(level).contains(&Region { layer: 0, ..region });
        ensure!(
            is_inside,
            OutOfRange,
            "the region is empty or outside {label}, which is {width}×{height}×{layers}"
        );
        Ok(())
    }

    /// Lends the texture, and leaves it off the GPU if that is where it was.
    pub(crate) fn visit(&self, visit: impl FnOnce(&Allocation<wgpu::Texture>)) -> Result<()> {
        let was_resident = self.0.allocation.peek(&self.0.gpu).is_some();
        visit(&*self.for_reading()?);
        if !was_resident {
            self.0.allocation.clear();
        }
        Ok(())
    }

    pub(crate) fn for_writing(&self) -> Result<Rc<Allocation<wgpu::Texture>>> {
        // In this order, or a new texture would count the coming write as one that its mips have seen.
        self.allocation().inspect(|_| self.touch())
    }

    /// With its mips up to date.
    pub(crate) fn for_reading(&self) -> Result<Rc<Allocation<wgpu::Texture>>> {
        let allocation = self.allocation()?;
        let version = Some(self.version());
        if self.0.desc.mips && self.0.mips_version.replace(version) != version {
            blit::generate_mips(&self.0.gpu, &allocation)?;
        }
        Ok(allocation)
    }

    fn allocation(&self) -> Result<Rc<Allocation<wgpu::Texture>>> {
        let Inner { gpu, desc, patches, .. } = &*self.0;
        self.check_region(desc.level(0), 0)?;
        self.0.allocation.get(gpu, || {
            let allowed = desc.format.guaranteed_format_features(wgpu::Features::empty()).allowed_usages;
            let wanted = TextureUsages::STORAGE_BINDING | TextureUsages::RENDER_ATTACHMENT;
            let size = wgpu::Extent3d { depth_or_array_layers: desc.layers, ..desc.level(0).extent() };
            let mut descriptor = texture_descriptor(desc.label, size, desc.format, allowed & wanted);
            descriptor.mip_level_count = desc.levels();
            let allocation = Allocation::texture(gpu, &descriptor);
            patches.borrow().upload(&gpu.link().queue, &allocation.raw);
            self.0.mips_version.set(patches.borrow().is_empty().then(|| self.version()));
            Ok(allocation)
        })
    }
}

/// Without mips. It can be sampled and copied, besides `usage`.
pub(crate) fn texture_descriptor(
    label: &'static str,
    size: wgpu::Extent3d,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

/// Of one mip level or all, and from `layer` on as many layers as `dimension` takes.
pub(crate) fn view(
    texture: &wgpu::Texture,
    dimension: TextureViewDimension,
    level: Option<u32>,
    layer: u32,
) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(dimension),
        base_mip_level: level.unwrap_or(0),
        mip_level_count: level.map(|_| 1),
        base_array_layer: layer,
        array_layer_count: (dimension == TextureViewDimension::D2).then_some(1),
        ..Default::default()
    })
}
