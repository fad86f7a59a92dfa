//! Progress and warnings. Only `cli` prints, so the other layers send these events instead.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

#[derive(Debug, Clone, Copy)]
pub enum Event<'a> {
    /// Something the user should know, such as a guard that the kernel cannot enforce.
    Notice(&'a str),
    /// A new stage of the work begins, with `total` steps if that is known.
    Stage { label: &'a str, total: Option<u64> },
    /// This many more steps of the current stage are done.
    Advance(u64),
    /// A status line for the current stage. The next one replaces it, and a log may leave it out.
    Remark(&'a str),
}

#[derive(Clone)]
pub struct Events {
    sink: Arc<dyn Fn(Event<'_>) + Send + Sync>,
    noticed: Arc<Mutex<HashSet<String>>>,
}

impl Events {
    pub fn new(sink: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self {
            sink: Arc::new(sink),
            noticed: Arc::default(),
        }
    }

    /// Sends a warning, unless the same text has been sent before.
    pub fn notice(&self, text: impl Into<String>) {
        let text = text.into();
        let mut noticed = self.noticed.lock().expect("no panic holds this lock");
        if !noticed.contains(&text) {
            (self.sink)(Event::Notice(&text));
            noticed.insert(text);
        }
    }

    pub fn stage(&self, label: &str, total: Option<u64>) {
        (self.sink)(Event::Stage { label, total });
    }

    pub fn remark(&self, text: &str) {
        (self.sink)(Event::Remark(text));
    }

    pub fn advance(&self, steps: u64) {
        (self.sink)(Event::Advance(steps));
    }
}

/// Discards every event.
impl Default for Events {
    fn default() -> Self {
        Self::new(|_| {})
    }
}
