use core::marker::PhantomData;
use core::{ptr, slice};

use crate::error::{Error, check};
use crate::ffi::{self, Config, Object, Opaque};

/// A way to the registers of a core that is not mapped, as behind SPI. Offsets count bytes.
pub trait Bus {
    /// Reads a register.
    fn read(&self, offset: u32) -> u32;

    /// Writes a register.
    fn write(&self, offset: u32, word: u32);

    /// Called between polls while the core multiplies.
    fn wait(&self) {}
}

/// A core, or the software path. It serves one thread, and borrows its bus for `'b`.
pub struct Device<'b> {
    raw: Opaque<{ ffi::room::DEVICE }>,
    borrows: PhantomData<*mut &'b ()>,
}

impl<'b> Device<'b> {
    /// The core at an address. This stops whatever it is doing.
    ///
    /// # Safety
    ///
    /// The core's registers must be mapped there, and nothing else may use them meanwhile.
    pub unsafe fn mapped(base: usize) -> Result<Self, Error> {
        let config = Config {
            base,
            ..Config::DEFAULT
        };
        // SAFETY: the caller vouches for the address.
        Self::new(|raw| unsafe { ffi::octa_init_accelerator(raw, &config) })
    }

    /// The core on a bus. This stops whatever it is doing.
    pub fn on_bus<B: Bus>(bus: &'b B) -> Result<Self, Error> {
        unsafe extern "C" fn read<B: Bus>(bus: Object, offset: u32) -> u32 {
            // SAFETY: here and below, the context is the bus, which outlives the device.
            unsafe { &*bus.cast::<B>() }.read(offset)
        }
        unsafe extern "C" fn write<B: Bus>(bus: Object, offset: u32, word: u32) {
            // SAFETY: as above.
            unsafe { &*bus.cast::<B>() }.write(offset, word);
        }
        unsafe extern "C" fn wait<B: Bus>(bus: Object) {
            // SAFETY: as above.
            unsafe { &*bus.cast::<B>() }.wait();
        }
        let config = Config {
            read_word: Some(read::<B>),
            write_word: Some(write::<B>),
            wait: Some(wait::<B>),
            context: ptr::from_ref(bus).cast_mut().cast(),
            ..Config::DEFAULT
        };
        // SAFETY: the hooks suit their context.
        Self::new(|raw| unsafe { ffi::octa_init_accelerator(raw, &config) })
    }

    /// A device that computes on the CPU.
    #[cfg(feature = "software")]
    pub fn software() -> Result<Self, Error> {
        // SAFETY: it takes no config.
        Self::new(|raw| unsafe { ffi::octa_init_software(raw, ptr::null()) })
    }

    fn new(set_up: impl FnOnce(Object) -> ffi::Status) -> Result<Self, Error> {
        let raw = Opaque::new();
        check(set_up(raw.get()))?;
        let borrows = PhantomData;
        Ok(Self { raw, borrows })
    }

    /// Switches the countermeasures on. `fill` gives cryptographic random bytes, or returns false.
    pub fn protect<F: Fn(&mut [u8]) -> bool>(&mut self, fill: &'b F) -> Result<(), Error> {
        let (draw, context) = source(fill);
        // SAFETY: `fill` outlives the device.
        check(unsafe { ffi::octa_protect(self.raw(), draw, context) })
    }

    /// The SHA-512 digest of a message.
    pub fn sha512(&self, message: &[u8]) -> Result<[u8; 64], Error> {
        // SAFETY: the buffers have those sizes.
        output(|out| unsafe { ffi::octa_sha512(self.raw(), out, message.as_ptr(), message.len()) })
    }

    /// The SHA-384 digest of a message.
    pub fn sha384(&self, message: &[u8]) -> Result<[u8; 48], Error> {
        // SAFETY: the buffers have those sizes.
        output(|out| unsafe { ffi::octa_sha384(self.raw(), out, message.as_ptr(), message.len()) })
    }

    pub(crate) fn raw(&self) -> Object {
        self.raw.get()
    }
}

/// A random source of the library's and its context, which serve for as long as `fill` lives.
pub(crate) fn source<F: Fn(&mut [u8]) -> bool>(fill: &F) -> (ffi::Source, Object) {
    unsafe extern "C" fn draw<F: Fn(&mut [u8]) -> bool>(
        fill: Object,
        bytes: *mut u8,
        size: usize,
    ) -> bool {
        // SAFETY: the context is `fill`, and the bytes are initialised before they are lent.
        unsafe {
            bytes.write_bytes(0, size);
            (*fill.cast::<F>())(slice::from_raw_parts_mut(bytes, size))
        }
    }
    (draw::<F>, ptr::from_ref(fill).cast_mut().cast())
}

/// The bytes that a call writes.
pub(crate) fn output<const N: usize>(
    call: impl FnOnce(*mut u8) -> ffi::Status,
) -> Result<[u8; N], Error> {
    let mut bytes = [0; N];
    check(call(bytes.as_mut_ptr()))?;
    Ok(bytes)
}
