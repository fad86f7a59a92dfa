//! What every layer shares: errors, progress events, blobs, text, units, safe file writing,
//! interruption, and ordered work on all cores.

mod blob;
mod error;
mod events;
pub mod files;
pub mod interrupt;
mod shard;
pub mod text;
pub mod units;
pub mod workers;

pub use blob::Blob;
pub use error::{Context, Error, Result};
pub use events::{Event, Events};
pub use shard::Shard;
