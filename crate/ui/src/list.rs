//! A list of items in the order of drawing, with its stack of transforms and clips.

use std::{
    cell::RefCell,
    rc::{Rc, Weak},
};

use glam::{Affine2, Vec2};
use rayfront_error::{Error, error};

use crate::{
    Color, Rounded,
    geometry::{bounds, columns},
    store::Store,
    text::Label,
    wgsl::{RT_UI_STATE_SHIFT, RtUiItem, RtUiState, RtUiStyle},
};

/// With room to spare, they fill a binding of WebGPU's default size.
const MAX_ITEMS: usize = 3_000_000;
const MAX_CLIP_DEPTH: u32 = 64;
const MAX_SAVES: usize = 1 << 16;

/// Methods that append cannot fail. What is empty or NaN is left out, and a list that passed a limit gives its
/// error when it is drawn, until it is cleared.
pub struct List {
    pub(crate) items: Store<RtUiItem>,
    pub(crate) states: Store<RtUiState>,
    pub(crate) styles: Store<RtUiStyle>,
    pub(crate) labels: Vec<Label>,
    /// Each with the number of items before it.
    pub(crate) breaks: Vec<(u32, Break)>,
    /// The pixel ratio and atlas generation that the glyphs' items were made for.
    pub(crate) glyphs_for: Option<(f32, u64)>,
    pub(crate) is_group: bool,
    pub(crate) failure: Option<Error>,
    scope: Scope,
    saved: Vec<Scope>,
}

/// What the planner must attend to between two items.
pub(crate) enum Break {
    Group { list: Weak<RefCell<List>>, transform: Affine2, clip: u32 },
    Backdrop { edges: [f32; 4], transform: Affine2, sigma: f32 },
}

#[derive(Clone, Copy)]
struct Scope {
    transform: Affine2,
    /// `None` until an item needs it.
    state: Option<u32>,
    clip: u32,
    clip_depth: u32,
    /// The box around all that the clips let through.
    visible: [Vec2; 2],
}

const OUTERMOST: Scope = Scope {
    transform: Affine2::IDENTITY,
    state: Some(0),
    clip: 0,
    clip_depth: 0,
    visible: [Vec2::NEG_INFINITY, Vec2::INFINITY],
};

impl List {
    /// A group is drawn inside other lists. Its text is made of distance fields, so it suits every transform.
    pub fn new(is_group: bool) -> Self {
        let (items, states, styles, labels, breaks, glyphs_for, failure, saved) = Default::default();
        let scope = OUTERMOST;
        let mut list =
            Self { items, states, styles, labels, breaks, glyphs_for, is_group, failure, scope, saved };
        list.clear();
        list
    }

    /// Empties it, and forgets its transforms and clips.
    pub fn clear(&mut self) {
        self.items.clear();
        self.states.clear();
        self.styles.clear();
        self.labels.clear();
        self.breaks.clear();
        self.saved.clear();
        (self.scope, self.failure) = (OUTERMOST, None);
        self.states.push(RtUiState { list_from_local: columns(Affine2::IDENTITY), ..Default::default() });
    }

    pub fn save(&mut self) {
        if self.saved.len() == MAX_SAVES {
            return self.fail(error!(LimitExceeded, "save() was called {MAX_SAVES} times without restore()"));
        }
        self.saved.push(self.scope);
    }

    /// Goes back to the transform and clips of the latest `save`, if there is one.
    pub fn restore(&mut self) {
        self.scope = self.saved.pop().unwrap_or(self.scope);
    }

    pub fn transform(&mut self, outer_from_inner: Affine2) {
        self.scope.transform *= outer_from_inner;
        self.scope.state = None;
    }

    pub fn list_from_local(&self) -> Affine2 {
        self.scope.transform
    }

    /// The corners of the box, in the list's space, outside which the clips hide everything.
    pub fn visible(&self) -> [Vec2; 2] {
        self.scope.visible
    }

    /// Later items show only inside `shape`, and inside all earlier clips.
    pub fn clip(&mut self, shape: Rounded) {
        if self.scope.clip_depth == MAX_CLIP_DEPTH {
            return self.fail(error!(LimitExceeded, "clips nest at most {MAX_CLIP_DEPTH} deep"));
        }
        if !self.has_room(1) {
            return;
        }
        let ((rect, radii), scope) = (shape.resolve().unwrap_or_default(), &mut self.scope);
        let (list_from_local, clip) = (columns(scope.transform), self.states.len() as u32);
        self.states.push(RtUiState { rect, radii, list_from_local, clip, outer: scope.clip });
        let [low, high] = bounds(scope.transform, rect);
        scope.visible = [scope.visible[0].max(low), scope.visible[1].min(high)];
        (scope.state, scope.clip, scope.clip_depth) = (Some(clip), clip, scope.clip_depth + 1);
    }

    /// Draws whatever `group` holds when this list is drawn, under the present transform and clips.
    pub fn group(&mut self, group: &Rc<RefCell<List>>) {
        let Scope { transform, clip, .. } = self.scope;
        self.add_break(Break::Group { list: Rc::downgrade(group), transform, clip });
    }

    pub(crate) fn add_break(&mut self, it: Break) {
        if self.has_room(1) {
            self.breaks.push((self.items.len() as u32, it));
        }
    }

    /// False, and a failure, if `count` more items would be too many.
    #[inline]
    pub(crate) fn has_room(&mut self, count: usize) -> bool {
        let longest = self.items.len().max(self.states.len()).max(self.styles.len()).max(self.breaks.len());
        if count > MAX_ITEMS.saturating_sub(longest) {
            self.fail(error!(
                LimitExceeded,
                "a list holds at most {MAX_ITEMS} items. Call clear() before filling it anew"
            ));
        }
        self.failure.is_none()
    }

    pub(crate) fn fail(&mut self, error: Error) {
        self.failure.get_or_insert(error);
    }

    /// The part of an item's `head` that names the present state.
    #[inline]
    pub(crate) fn state_bits(&mut self) -> u32 {
        let Scope { transform, clip, ref mut state, .. } = self.scope;
        let make = || {
            self.states.push(RtUiState { list_from_local: columns(transform), clip, ..Default::default() })
        };
        *state.get_or_insert_with(make) << RT_UI_STATE_SHIFT
    }

    /// Items in a row often share a style.
    pub(crate) fn push_styled(&mut self, kind: u32, rect: [f32; 4], color: Color, style: RtUiStyle) {
        if self.has_room(1) {
            let is_known = self.styles.values().last() == Some(&style);
            let detail = if is_known { self.styles.len() as u32 - 1 } else { self.styles.push(style) };
            let head = kind | self.state_bits();
            self.items.push(RtUiItem { rect, color, head, value: 0, detail });
        }
    }
}
