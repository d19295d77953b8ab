//! Shows the demo in a window: `cargo run -p rayfront-native --features window --bin window`.

mod demo;

use std::sync::Arc;

use demo::{Demo, Outcome};
use rayfront_gpu::{Frame, Gpu, Presenter, Request};
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    window::{Window, WindowId},
};

struct App {
    demo: Demo,
    frame: Frame,
    screen: Option<(Arc<Window>, Presenter)>,
    outcome: Outcome,
}

impl App {
    fn open(&mut self, events: &ActiveEventLoop) -> Outcome {
        let window = Arc::new(events.create_window(Window::default_attributes().with_title("Rayfront"))?);
        self.screen = Some((window.clone(), Presenter::new(self.frame.gpu(), window.into(), false)?));
        Ok(())
    }

    fn redraw(&mut self) -> Outcome {
        let Some((window, presenter)) = &self.screen else { return Ok(()) };
        let [width, height] = <[u32; 2]>::from(window.inner_size()).map(|side| side.max(1));
        if self.frame.size() != [width, height] {
            self.frame = Frame::new(self.frame.gpu(), width, height)?;
        }
        let is_finished = self.demo.draw(&self.frame, window.scale_factor() as f32)?;
        if !presenter.present(&self.frame)? || !is_finished {
            window.request_redraw();
        }
        Ok(())
    }

    fn attempt(&mut self, events: &ActiveEventLoop, action: impl FnOnce(&mut Self) -> Outcome) {
        if let Err(error) = action(self) {
            self.outcome = Err(error);
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.attempt(events, |app| app.open(events));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::RedrawRequested => self.attempt(events, Self::redraw),
            WindowEvent::CloseRequested => events.exit(),
            _ => {}
        }
    }
}

fn main() -> Outcome {
    let gpu = pollster::block_on(Gpu::new(Request::default()))?;
    let mut app =
        App { demo: Demo::new(&gpu, 1024)?, frame: Frame::new(&gpu, 1, 1)?, screen: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}
