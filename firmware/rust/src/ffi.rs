//! The part of octacurve.h that the crate uses.

use core::cell::UnsafeCell;
use core::ffi::{c_char, c_int, c_uint, c_void};

pub mod room {
    include!(concat!(env!("OUT_DIR"), "/room.rs"));
}

/// A struct whose members are the library's own. It is wiped when it is dropped.
pub struct Opaque<const WORDS: usize>(UnsafeCell<[u64; WORDS]>);

impl<const WORDS: usize> Opaque<WORDS> {
    pub const fn new() -> Self {
        Self(UnsafeCell::new([0; WORDS]))
    }

    pub fn get(&self) -> Object {
        self.0.get().cast()
    }
}

impl<const WORDS: usize> Drop for Opaque<WORDS> {
    fn drop(&mut self) {
        // SAFETY: that is its own memory.
        unsafe { octa_wipe(self.get(), size_of::<Self>()) }
    }
}

pub type Object = *mut c_void;
type Hook = Option<unsafe extern "C" fn(Object)>;

#[repr(C)]
pub struct Config {
    pub base: usize,
    pub read_word: Option<unsafe extern "C" fn(Object, u32) -> u32>,
    pub write_word: Option<unsafe extern "C" fn(Object, u32, u32)>,
    pub lock: Hook,
    pub unlock: Hook,
    pub wait: Hook,
    pub context: Object,
    pub max_polls: u32,
    pub interrupt: bool,
    pub try_lock: Option<unsafe extern "C" fn(Object) -> bool>,
}

impl Config {
    pub const DEFAULT: Self = Self {
        base: 0,
        read_word: None,
        write_word: None,
        lock: None,
        unlock: None,
        wait: None,
        context: core::ptr::null_mut(),
        max_polls: 0,
        interrupt: false,
        try_lock: None,
    };
}

#[repr(C)]
#[derive(Default)]
pub struct SlotState {
    pub content: c_uint,
    pub locked: bool,
    pub pinned: bool,
    pub from_port: bool,
    pub guarded: bool,
}

#[repr(C)]
pub struct SignatureOptions {
    pub variant: c_uint,
    pub context: *const c_void,
    pub context_size: usize,
    pub hedge: Object,
}

/// An enum of the library's. With short enums a compiler returns it widened.
pub type Status = c_int;
pub type Source = unsafe extern "C" fn(Object, *mut u8, usize) -> bool;
type In = *const u8;
type Out = *mut u8;

unsafe extern "C" {
    pub fn octa_wipe(memory: Object, size: usize);
    pub fn octa_status_text(status: Status) -> *const c_char;
    pub fn octa_init_accelerator(device: Object, config: *const Config) -> Status;
    #[cfg(feature = "software")]
    pub fn octa_init_software(device: Object, config: *const Config) -> Status;
    pub fn octa_protect(device: Object, source: Source, context: Object) -> Status;
    pub fn octa_hedge_init(hedge: Object, source: Source, context: Object) -> Status;
    pub fn octa_sha512(device: Object, digest: Out, message: In, size: usize) -> Status;
    pub fn octa_sha384(device: Object, digest: Out, message: In, size: usize) -> Status;

    pub fn octa_x25519_load_key(device: Object, key: Object, secret: In) -> Status;
    pub fn octa_x25519_store_key(device: Object, key: Object, slot: c_uint, secret: In) -> Status;
    pub fn octa_x25519_store_guarded_key(
        device: Object,
        key: Object,
        slot: c_uint,
        secret: In,
    ) -> Status;
    pub fn octa_x25519_open_key(device: Object, key: Object, slot: c_uint) -> Status;
    pub fn octa_x25519_public_key(device: Object, public_key: Out, key: Object) -> Status;
    pub fn octa_x25519(device: Object, shared: Out, key: Object, peer: In) -> Status;
    pub fn octa_x25519_start(
        device: Object,
        job: Object,
        shared: Out,
        key: Object,
        peer: In,
    ) -> Status;

    pub fn octa_ed25519_load_key(device: Object, key: Object, seed: In) -> Status;
    pub fn octa_ed25519_store_key(device: Object, key: Object, slot: c_uint, seed: In) -> Status;
    pub fn octa_ed25519_store_guarded_key(
        device: Object,
        key: Object,
        slot: c_uint,
        seed: In,
    ) -> Status;
    pub fn octa_ed25519_open_key(device: Object, key: Object, slot: c_uint) -> Status;
    pub fn octa_ed25519_public_key(device: Object, public_key: Out, key: Object) -> Status;
    pub fn octa_ed25519_check_public_key(device: Object, public_key: In) -> Status;
    pub fn octa_ed25519_sign_start(
        device: Object,
        job: Object,
        signature: Out,
        key: Object,
        message: In,
        size: usize,
        options: *const SignatureOptions,
    ) -> Status;
    pub fn octa_ed25519_verify(
        device: Object,
        signature: In,
        public_key: In,
        message: In,
        size: usize,
        options: *const SignatureOptions,
    ) -> Status;

    pub fn octa_inspect_slot(device: Object, state: *mut SlotState, slot: c_uint) -> Status;
    pub fn octa_lock_slot(device: Object, slot: c_uint) -> Status;
    pub fn octa_pin_slot(device: Object, slot: c_uint) -> Status;
    pub fn octa_seal_slot(device: Object, slot: c_uint) -> Status;
    pub fn octa_disable_slot(device: Object, slot: c_uint) -> Status;
    pub fn octa_erase_slot(device: Object, slot: c_uint) -> Status;

    pub fn octa_poll_busy(job: Object) -> bool;
    pub fn octa_finish(job: Object) -> Status;
    pub fn octa_cancel(job: Object) -> Status;
}
