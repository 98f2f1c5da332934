use crate::ffi::{self, Object, Opaque};

/// Where a key or a shared secret lies while it lives. Rust leaves a copy behind when it moves a
/// value, so those only borrow their bytes.
pub struct Room(Opaque<{ ffi::room::KEY }>);

impl Room {
    /// An empty one. It may serve one secret after another.
    pub const fn new() -> Self {
        Self(Opaque::new())
    }

    pub(crate) fn lend(&mut self) -> Lent<'_> {
        Lent(self)
    }
}

impl Default for Room {
    fn default() -> Self {
        Self::new()
    }
}

/// A room in use, which is wiped when this is dropped.
pub(crate) struct Lent<'r>(&'r Room);

impl Lent<'_> {
    pub(crate) fn get(&self) -> Object {
        self.0.0.get()
    }

    /// The library must have done writing.
    pub(crate) fn bytes<const N: usize>(&self) -> &[u8; N] {
        const { assert!(N <= size_of::<Room>()) };
        // SAFETY: the room has that many.
        unsafe { &*self.get().cast() }
    }
}

impl Drop for Lent<'_> {
    fn drop(&mut self) {
        // SAFETY: nothing else has the room.
        unsafe { ffi::octa_wipe(self.get(), size_of::<Room>()) }
    }
}
