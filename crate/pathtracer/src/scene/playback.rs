//! Which animations pose the scene, and their clock.

use rayfront_error::{Result, ensure};
use rayfront_scene::{Animation, Property};

use super::{Scene, Stale, State};

#[derive(Clone, Copy, Default)]
pub struct Playback {
    /// Seconds into the animations.
    pub time: f64,
    /// Zero while paused.
    pub speed: f64,
    pub loops: bool,
}

#[derive(Default)]
pub(super) struct Player {
    /// For each animation, as far as it reaches.
    active: Vec<bool>,
    playback: Playback,
    last_tick: Option<f64>,
    /// What the active animations replaced, by node id.
    rest: Vec<(u32, Property, Vec<f64>)>,
}

impl Player {
    pub fn keep_animations(&mut self, kept: &[bool]) {
        let mut keeps = kept.iter();
        self.active.retain(|_| keeps.next() == Some(&true));
    }

    fn active(&self) -> impl Iterator<Item = usize> {
        (0..self.active.len()).filter(|&index| self.active[index])
    }
}

impl Scene {
    /// The name and duration of each.
    pub fn animations(&self) -> Vec<(String, f32)> {
        self.read(|state| state.graph.animations.iter().map(|it| (it.name.clone(), it.duration())).collect())
    }

    /// Its channels name nodes by id.
    pub fn add_animation(&self, mut animation: Animation) -> Result<()> {
        let mut state = self.state()?;
        for channel in &mut animation.channels {
            channel.validate()?;
            channel.node = state.node_index(channel.node)? as u32;
        }
        state.graph.animations.push(animation);
        Ok(())
    }

    /// Whether any animation poses it, playing or not.
    pub fn is_animated(&self) -> bool {
        self.read(|state| state.player.active.contains(&true))
    }

    pub fn playback(&self) -> Playback {
        self.read(|state| state.player.playback)
    }

    /// Poses the scene by some animations: those of before, if none is listed. What the earlier ones moved
    /// goes back to rest first.
    pub fn play(&self, animations: Option<&[u32]>, playback: Playback) -> Result<()> {
        let state = &mut *self.edit(Stale::POSE)?;
        if let Some(animations) = animations {
            let count = state.graph.animations.len();
            let mut active = vec![false; count];
            for &index in animations {
                ensure!(
                    (index as usize) < count,
                    OutOfRange,
                    "there is no animation {index}: the scene has {count}"
                );
                active[index as usize] = true;
            }
            state.activate(active);
        }
        (state.player.playback, state.player.last_tick) = (playback, None);
        state.apply_time();
        Ok(())
    }

    /// Advances what is playing to a time on any steady clock, in seconds. True while it plays on.
    pub fn tick(&self, now: f64) -> bool {
        let elapsed = match self.state() {
            Ok(mut state) if state.player.playback.speed != 0.0 => {
                now - state.player.last_tick.replace(now).unwrap_or(now)
            }
            _ => return false,
        };
        // What is framed by the bounds should not sway with every step.
        let bounds = self.read(|state| state.bounds);
        if elapsed > 0.0
            && let Ok(mut state) = self.edit(Stale::POSE)
        {
            state.player.playback.time += elapsed * state.player.playback.speed;
            state.apply_time();
            state.bounds = bounds;
        }
        self.playback().speed != 0.0
    }
}

impl State {
    fn activate(&mut self, active: Vec<bool>) {
        for (id, property, values) in std::mem::take(&mut self.player.rest) {
            if let Ok(index) = self.node_index(id) {
                self.graph.nodes[index].set(property, &values);
            }
        }
        self.player.active = active;
        let channels = self.player.active().flat_map(|index| &self.graph.animations[index].channels);
        let rest = channels.map(|channel| {
            let (index, property) = (channel.node as usize, channel.property);
            (self.entries[index].id, property, self.graph.nodes[index].get(property))
        });
        self.player.rest = rest.collect();
    }

    fn apply_time(&mut self) {
        let durations = self.player.active().map(|index| self.graph.animations[index].duration());
        let duration = f64::from(durations.fold(0.0, f32::max));
        let Playback { time, speed, loops } = &mut self.player.playback;
        if *loops && duration > 0.0 {
            *time = (*time - (*time / duration).floor() * duration).max(0.0).min(duration);
        } else if (*speed > 0.0 && *time >= duration) || (*speed < 0.0 && *time <= 0.0) {
            (*time, *speed) = (time.max(0.0).min(duration), 0.0);
        }
        for index in self.player.active() {
            self.graph.pose(index, self.player.playback.time as f32);
        }
    }
}
