//! What every layer shares: errors, progress events, byte blobs, text and safe file writing.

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
