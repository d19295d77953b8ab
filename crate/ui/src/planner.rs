//! Turns a list and the groups in it into uploads and passes.

use std::cell::RefCell;

use glam::{Affine2, UVec2, Vec2};
use rayfront_error::{Result, ensure, error};
use rayfront_gpu::Region;

use crate::{
    List, Pass,
    atlas::Atlas,
    geometry::{bounds, columns, length, scale_of},
    list::Break,
    store::{BLOCK, Blocks, Store},
    wgsl::*,
};

const MAX_GROUP_DEPTH: u32 = 32;
const MAX_SPANS: usize = 1 << 20;
const MAX_DRAWN_ITEMS: u32 = 1 << 24;
/// Each costs a pass over the whole frame.
const MAX_BACKDROPS: u32 = 256;
/// In device pixels. Less than the least has no effect, and more than the most looks the same.
const SIGMAS: [f32; 2] = [0.2, 512.0];

/// Where a planner's uploads go.
pub trait Backend {
    /// Changes when all that was uploaded is gone.
    fn epoch(&self) -> u32;

    /// Writes to the buffer of all lists, which grows as needed.
    fn write(&self, offset: u32, bytes: &[u8]) -> Result<()>;

    /// Says how many bytes of that buffer are in use.
    fn resize(&self, size: u32) -> Result<()>;

    /// Writes RGBA texels to the glyph atlas, which gains layers as needed.
    fn write_sprite(&self, region: Region, texels: &[u8]) -> Result<()>;
}

/// Of the latest draw.
#[derive(Clone, Copy, Debug, Default)]
pub struct Statistics {
    pub items: u32,
    pub passes: u32,
    /// Of items and sprites. It leaves out the 64 bytes that say where a list is drawn.
    pub uploaded_bytes: u64,
    pub atlas_glyphs: u32,
    pub atlas_pages: u32,
}

pub struct Planner {
    blocks: Blocks,
    atlas: Atlas,
    spans: Store<RtUiSpan>,
    epoch: Option<u32>,
    pub statistics: Statistics,
}

impl Default for Planner {
    fn default() -> Self {
        let (blocks, spans, epoch, statistics) = Default::default();
        Self { blocks, atlas: Atlas::new(0), spans, epoch, statistics }
    }
}

impl Planner {
    /// Uploads what `backend` lacks, and returns the passes that draw `list` on a frame of `size` device pixels.
    pub fn plan(
        &mut self,
        list: &RefCell<List>,
        size: [u32; 2],
        ratio: f32,
        backend: &dyn Backend,
    ) -> Result<Vec<Pass>> {
        if self.epoch.replace(backend.epoch()) != Some(backend.epoch()) {
            (self.blocks, self.atlas) = (Blocks::default(), Atlas::new(self.atlas.generation() + 1));
        }
        let is_sweeping = self.atlas.begin_sweep();
        self.spans.clear();
        self.atlas.uploads = 0;
        let mut walk = Walk {
            planner: self,
            backend,
            size: size.into(),
            ratio,
            passes: Vec::new(),
            drawn: 0,
            backdrops: 0,
            uploads: 0,
        };
        let outcome = walk.visit(list, Affine2::from_scale(Vec2::splat(ratio)), [0, 0], 0);
        let Walk { mut passes, drawn, uploads, .. } = walk;
        if is_sweeping {
            self.atlas.sweep();
        }
        outcome?;

        let spans = self.spans.upload(&self.blocks, &mut |offset, bytes| backend.write(offset, bytes))?;
        backend.resize(self.blocks.borrow().end().saturating_mul(BLOCK as u32))?;
        passes.retain(|pass| pass.count > 0);
        passes.iter_mut().for_each(|pass| (pass.spans, pass.span_count) = (spans, self.spans.len() as u32));
        self.statistics = Statistics {
            items: drawn,
            passes: passes.len() as u32,
            uploaded_bytes: uploads + self.atlas.uploads,
            atlas_glyphs: self.atlas.glyphs() as u32,
            atlas_pages: self.atlas.pages(),
        };
        Ok(passes)
    }
}

struct Walk<'a> {
    planner: &'a mut Planner,
    backend: &'a dyn Backend,
    size: UVec2,
    ratio: f32,
    passes: Vec<Pass>,
    drawn: u32,
    backdrops: u32,
    uploads: u64,
}

impl Walk<'_> {
    /// `outer` is the span and the clip that the list is drawn in.
    fn visit(
        &mut self,
        list: &RefCell<List>,
        device_from_list: Affine2,
        outer: [u32; 2],
        depth: u32,
    ) -> Result<()> {
        ensure!(depth <= MAX_GROUP_DEPTH, LimitExceeded, "groups nest at most {MAX_GROUP_DEPTH} deep");
        let mut list =
            list.try_borrow_mut().map_err(|_| error!(InvalidArgument, "a group contains itself"))?;
        list.failure.clone().map_or(Ok(()), Err)?;
        list.place_glyphs(self.ratio, &mut self.planner.atlas, self.backend)?;
        let write = &mut |offset, bytes: &[u8]| {
            self.uploads += bytes.len() as u64;
            self.backend.write(offset, bytes)
        };
        let blocks = &self.planner.blocks;
        let span = RtUiSpan {
            device_from_list: columns(device_from_list),
            items: list.items.upload(blocks, write)?,
            states: list.states.upload(blocks, write)?,
            styles: list.styles.upload(blocks, write)?,
            outer: outer[0],
            outer_clip: outer[1],
            ..Default::default()
        };

        // Clips name the first span of their list, so that a walk outward ends at span 0.
        let (own, items, mut done) = (self.planner.spans.len() as u32, list.items.values(), 0);
        for (end, interruption) in
            list.breaks.iter().map(|it| (it.0, Some(&it.1))).chain([(items.len() as u32, None)])
        {
            self.add_span(
                RtUiSpan { items: span.items + done, ..span },
                &items[done as usize..end as usize],
            )?;
            done = end;
            match interruption {
                Some(Break::Group { list, transform, clip }) => {
                    let group = list
                        .upgrade()
                        .ok_or_else(|| error!(Destroyed, "a group in the list was destroyed"))?;
                    self.visit(&group, device_from_list * *transform, [own, *clip], depth + 1)?;
                }
                Some(Break::Backdrop { edges, transform, sigma }) => {
                    self.add_backdrop(device_from_list * *transform, *edges, *sigma)?;
                }
                None => {}
            }
        }
        Ok(())
    }

    fn add_span(&mut self, span: RtUiSpan, mut items: &[RtUiItem]) -> Result<()> {
        let spans = &mut self.planner.spans;
        ensure!(
            spans.len() < MAX_SPANS && self.drawn + items.len() as u32 <= MAX_DRAWN_ITEMS,
            LimitExceeded,
            "one draw has at most {MAX_DRAWN_ITEMS} items and {} uses of groups",
            MAX_SPANS / 2
        );
        spans.push(RtUiSpan { first: self.drawn, ..span });
        while !items.is_empty() {
            let used = self.passes.last().map_or(RT_UI_PASS_ITEMS, |pass| pass.count);
            let mut count = items.len().min((RT_UI_PASS_ITEMS - used) as usize);
            // A stroke is blended once only within a pass, so one that can be kept whole is.
            if let Some(next) = items.get(count).filter(|next| next.head & RT_UI_KIND_BITS == RT_UI_SEGMENT) {
                let is_other =
                    |it: &RtUiItem| it.head & RT_UI_KIND_BITS != RT_UI_SEGMENT || it.detail != next.detail;
                let start = items[..count].iter().rposition(is_other).map_or(0, |other| other + 1);
                count = if used == 0 && start == 0 { count } else { start };
            }
            self.passes.last_mut().into_iter().for_each(|pass| pass.count += count as u32);
            self.drawn += count as u32;
            items = &items[count..];
            if !items.is_empty() {
                self.passes.push(Pass { first: self.drawn, stride: 1, ..Default::default() });
            }
        }
        Ok(())
    }

    /// A backdrop needs all that is behind it to be finished, so it starts a pass.
    fn add_backdrop(&mut self, device_from_local: Affine2, edges: [f32; 4], sigma: f32) -> Result<()> {
        let sigma = length(sigma * scale_of(device_from_local)).clamp(SIGMAS[0], SIGMAS[1]);
        let stride = (sigma as u32 / 3).max(1);
        let [low, high] = bounds(device_from_local, edges).map(|corner| corner / stride as f32);
        let cells = (self.size + stride - 1) / stride;
        let (low, high) = ((low - 2.0).as_uvec2(), (high + 3.0).as_uvec2().min(cells));
        if low.cmplt(high).all() {
            self.backdrops += 1;
            ensure!(
                self.backdrops <= MAX_BACKDROPS,
                LimitExceeded,
                "one draw has at most {MAX_BACKDROPS} blurs"
            );
            let region = [low.x, low.y, high.x, high.y];
            self.passes.push(Pass { region, sigma, stride, first: self.drawn, ..Default::default() });
        }
        Ok(())
    }
}
