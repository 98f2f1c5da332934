//! X25519 and Ed25519 on the Octacurve accelerator, over its C library.
//!
//! Keys borrow their [`Device`] and a [`Room`], which is wiped when they are dropped. A [`Running`]
//! job is cancelled when it is dropped.

#![no_std]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

mod device;
mod error;
mod ffi;
mod job;
mod keys;
mod room;
mod slot;

pub use device::{Bus, Device};
pub use ed25519::Signature;
pub use error::Error;
pub use job::{Job, Running};
pub use keys::{ExchangeKey, SharedSecret, SigningKey, VerifyingKey};
pub use room::Room;
pub use signature;
pub use slot::{Scheme, Slot, SlotState};
