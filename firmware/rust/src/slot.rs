use core::ffi::c_uint;

use crate::device::Device;
use crate::error::{Error, check};
use crate::ffi::{self, Object};
use crate::keys::{ExchangeKey, SigningKey};
use crate::room::Room;

/// What a slot's key is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    /// Key exchange.
    X25519,
    /// Signatures.
    Ed25519,
}

/// What a slot has, and what it allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlotState {
    /// `None` while it is empty.
    pub scheme: Option<Scheme>,
    /// It takes no other key.
    pub locked: bool,
    /// Its key cannot be erased.
    pub pinned: bool,
    /// Its key came through the side port.
    pub from_port: bool,
    /// Its key needs protection.
    pub guarded: bool,
}

/// A place for a key that the CPU cannot read. The key stays there when its object is dropped.
pub struct Slot<'a, 'b> {
    device: &'a Device<'b>,
    number: c_uint,
}

impl<'b> Device<'b> {
    /// One of the slots of a core with the hash option, from 0.
    pub fn slot(&self, number: u8) -> Slot<'_, 'b> {
        let (device, number) = (self, number.into());
        Slot { device, number }
    }
}

impl<'a, 'b> Slot<'a, 'b> {
    /// Looks at it.
    pub fn state(&self) -> Result<SlotState, Error> {
        let mut raw = ffi::SlotState::default();
        // SAFETY: in this file, the library checks the number, and the buffers have their sizes.
        check(unsafe { ffi::octa_inspect_slot(self.device.raw(), &mut raw, self.number) })?;
        Ok(SlotState {
            scheme: [None, Some(Scheme::X25519), Some(Scheme::Ed25519)][raw.content as usize],
            locked: raw.locked,
            pinned: raw.pinned,
            from_port: raw.from_port,
            guarded: raw.guarded,
        })
    }

    /// Fills it with an X25519 key.
    pub fn store_exchange_key(
        &self,
        room: &'a mut Room,
        secret: &[u8; 32],
    ) -> Result<ExchangeKey<'a, 'b>, Error> {
        // SAFETY: as above.
        ExchangeKey::made(self.device, room, |key| unsafe {
            ffi::octa_x25519_store_key(self.device.raw(), key, self.number, secret.as_ptr())
        })
    }

    /// Fills it with an Ed25519 seed.
    pub fn store_signing_key(
        &self,
        room: &'a mut Room,
        seed: &[u8; 32],
    ) -> Result<SigningKey<'a, 'b>, Error> {
        // SAFETY: as above.
        SigningKey::made(self.device, room, |key| unsafe {
            ffi::octa_ed25519_store_key(self.device.raw(), key, self.number, seed.as_ptr())
        })
    }

    /// Fills it with an X25519 key that the core uses only after [`Device::protect`].
    pub fn store_guarded_exchange_key(
        &self,
        room: &'a mut Room,
        secret: &[u8; 32],
    ) -> Result<ExchangeKey<'a, 'b>, Error> {
        // SAFETY: as above.
        ExchangeKey::made(self.device, room, |key| unsafe {
            ffi::octa_x25519_store_guarded_key(self.device.raw(), key, self.number, secret.as_ptr())
        })
    }

    /// The same, with an Ed25519 seed.
    pub fn store_guarded_signing_key(
        &self,
        room: &'a mut Room,
        seed: &[u8; 32],
    ) -> Result<SigningKey<'a, 'b>, Error> {
        // SAFETY: as above.
        SigningKey::made(self.device, room, |key| unsafe {
            ffi::octa_ed25519_store_guarded_key(self.device.raw(), key, self.number, seed.as_ptr())
        })
    }

    /// The X25519 key that it has.
    pub fn exchange_key(&self, room: &'a mut Room) -> Result<ExchangeKey<'a, 'b>, Error> {
        // SAFETY: as above.
        ExchangeKey::made(self.device, room, |key| unsafe {
            ffi::octa_x25519_open_key(self.device.raw(), key, self.number)
        })
    }

    /// The Ed25519 key that it has.
    pub fn signing_key(&self, room: &'a mut Room) -> Result<SigningKey<'a, 'b>, Error> {
        // SAFETY: as above.
        SigningKey::made(self.device, room, |key| unsafe {
            ffi::octa_ed25519_open_key(self.device.raw(), key, self.number)
        })
    }

    /// Keeps any other key out of a full slot, until the core is reset.
    pub fn lock(&self) -> Result<(), Error> {
        self.apply(ffi::octa_lock_slot)
    }

    /// The same, and its key cannot be erased or disabled.
    pub fn pin(&self) -> Result<(), Error> {
        self.apply(ffi::octa_pin_slot)
    }

    /// Keeps an empty slot empty, until the core is reset.
    pub fn seal(&self) -> Result<(), Error> {
        self.apply(ffi::octa_seal_slot)
    }

    /// Erases and seals it.
    pub fn disable(&self) -> Result<(), Error> {
        self.apply(ffi::octa_disable_slot)
    }

    /// Destroys its key.
    pub fn erase(&self) -> Result<(), Error> {
        self.apply(ffi::octa_erase_slot)
    }

    fn apply(
        &self,
        call: unsafe extern "C" fn(Object, c_uint) -> ffi::Status,
    ) -> Result<(), Error> {
        // SAFETY: as above.
        check(unsafe { call(self.device.raw(), self.number) })
    }
}
