use std::{cell::RefCell, rc::Rc};

use rayfront_error::Result;

use crate::{Gpu, PerDevice};

/// The values are those that `gpu/heap_image` reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    #[default]
    Repeat = 0,
    Clamp = 1,
    Mirror = 2,
}

/// How an image is sampled, through a sampler or in a heap slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sampling {
    pub wrap: [Wrap; 2],
    pub nearest: bool,
}

impl Sampling {
    pub const CLAMPED: Self = Self { wrap: [Wrap::Clamp; 2], nearest: false };
}

pub(crate) struct Sampler {
    sampling: Sampling,
    pub raw: wgpu::Sampler,
    pub id: u64,
}

type Samplers = RefCell<Vec<Rc<Sampler>>>;

pub(crate) fn sampler(gpu: &Gpu, sampling: Sampling) -> Result<Rc<Sampler>> {
    let samplers =
        gpu.shared(|_| Ok(PerDevice::<Samplers>::default()))?.get(gpu, || Ok(Samplers::default()))?;
    if let Some(known) = samplers.borrow().iter().find(|it| it.sampling == sampling) {
        return Ok(known.clone());
    }
    let [address_mode_u, address_mode_v] = sampling.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    });
    let (filter, mipmap_filter) = match sampling.nearest {
        true => (wgpu::FilterMode::Nearest, wgpu::MipmapFilterMode::Nearest),
        false => (wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Linear),
    };
    let raw = gpu.device().create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter,
        ..Default::default()
    });
    let sampler = Rc::new(Sampler { sampling, raw, id: gpu.0.ledger.new_id() });
    samplers.borrow_mut().push(sampler.clone());
    Ok(sampler)
}
