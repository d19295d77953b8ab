//! The state of everything that can be pressed, by name, and of the actions bound to those names.

/// A trigger or stick counts as pressed from here on.
const PRESS_THRESHOLD: f64 = 0.5;

#[derive(Default)]
pub struct Button {
    pub name: String,
    /// 0 to 1.
    pub value: f64,
    /// Since the last frame. A quick tap sets both.
    pub pressed: bool,
    pub released: bool,
    /// For an action: the names that it is bound to.
    sources: Vec<String>,
}

impl Button {
    pub fn is_down(&self) -> bool {
        self.value >= PRESS_THRESHOLD
    }

    /// Returns whether it went down or up.
    fn set(&mut self, value: f64) -> bool {
        let was_down = self.is_down();
        self.value = value;
        self.pressed |= self.is_down() && !was_down;
        self.released |= !self.is_down() && was_down;
        self.is_down() != was_down
    }
}

#[derive(Default)]
pub struct Buttons {
    /// Only what is held or has just changed, so it stays short.
    pub physical: Vec<Button>,
    actions: Vec<Button>,
    /// Actions that went down (true) or up, and have not been announced yet.
    pub changes: Vec<(String, bool)>,
}

fn value_in(buttons: &[Button], name: &str) -> f64 {
    buttons.iter().find(|button| button.name == name).map_or(0.0, |button| button.value)
}

fn entry<'a>(buttons: &'a mut Vec<Button>, name: &str) -> &'a mut Button {
    let index = buttons.iter().position(|button| button.name == name).unwrap_or_else(|| {
        buttons.push(Button { name: name.into(), ..Button::default() });
        buttons.len() - 1
    });
    &mut buttons[index]
}

impl Buttons {
    pub fn get(&self, name: &str) -> Option<&Button> {
        self.actions.iter().chain(&self.physical).find(|button| button.name == name)
    }

    /// The greatest value among some physical names, which are separated by spaces.
    pub fn strongest(&self, names: &str) -> f64 {
        names.split_ascii_whitespace().map(|name| value_in(&self.physical, name)).fold(0.0, f64::max)
    }

    /// Returns whether the value changed.
    pub fn set(&mut self, name: &str, value: f64) -> bool {
        let changed = value_in(&self.physical, name) != value;
        if changed {
            entry(&mut self.physical, name).set(value);
            self.update_actions();
        }
        changed
    }

    pub fn release_where(&mut self, matches: fn(&str) -> bool) {
        for button in self.physical.iter_mut().filter(|button| matches(&button.name)) {
            button.set(0.0);
        }
        self.update_actions();
    }

    pub fn bind(&mut self, action: &str, sources: Vec<String>) {
        entry(&mut self.actions, action).sources = sources;
        self.update_actions();
    }

    pub fn is_bound(&self, name: &str) -> bool {
        self.actions.iter().flat_map(|action| &action.sources).any(|source| source == name)
    }

    fn update_actions(&mut self) {
        for action in &mut self.actions {
            let value = action.sources.iter().map(|name| value_in(&self.physical, name)).fold(0.0, f64::max);
            if action.set(value) {
                self.changes.push((action.name.clone(), action.is_down()));
            }
        }
    }

    pub fn end_frame(&mut self) {
        self.physical.retain(|button| button.value > 0.0);
        for button in self.physical.iter_mut().chain(&mut self.actions) {
            (button.pressed, button.released) = (false, false);
        }
    }
}
