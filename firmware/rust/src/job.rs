use core::marker::PhantomData;
use core::mem::ManuallyDrop;

use crate::error::{Error, check};
use crate::ffi::{self, Object, Opaque};

const OUTPUT_BYTES: usize = 64;

/// The room that a call needs while it runs. It may serve one call after another.
pub struct Job {
    raw: Opaque<{ ffi::room::JOB }>,
    output: Opaque<{ OUTPUT_BYTES / 8 }>,
}

impl Job {
    /// An idle job.
    pub const fn new() -> Self {
        Self {
            raw: Opaque::new(),
            output: Opaque::new(),
        }
    }

    /// `start` gets the job and its output. The caller ties `'a` to all that it lends the call.
    pub(crate) fn start<'a, T>(
        &'a mut self,
        start: impl FnOnce(Object, *mut u8) -> ffi::Status,
        convert: fn(&[u8; OUTPUT_BYTES]) -> T,
    ) -> Result<Running<'a, T>, Error> {
        check(start(self.raw.get(), self.output.get().cast()))?;
        let (job, device) = (&*self, PhantomData);
        Ok(Running {
            job,
            convert,
            device,
        })
    }
}

impl Default for Job {
    fn default() -> Self {
        Self::new()
    }
}

/// A call that has the core until it is finished. Dropping it cancels it, and wipes the core.
#[must_use = "dropping a job cancels it"]
pub struct Running<'a, T> {
    job: &'a Job,
    convert: fn(&[u8; OUTPUT_BYTES]) -> T,
    device: PhantomData<*mut ()>,
}

impl<T> Running<'_, T> {
    /// Whether the core is still at work.
    pub fn is_busy(&self) -> bool {
        // SAFETY: here and below, the job has begun, and all that it points to is borrowed.
        unsafe { ffi::octa_poll_busy(self.job.raw.get()) }
    }

    /// Waits for the core if need be, and returns the result.
    pub fn finish(self) -> Result<T, Error> {
        let this = ManuallyDrop::new(self);
        let output = this.job.output.get();
        // SAFETY: as above. The output is read only once the library has done with it.
        unsafe {
            let result = check(ffi::octa_finish(this.job.raw.get()));
            let result = result.map(|()| (this.convert)(&*output.cast()));
            ffi::octa_wipe(output, OUTPUT_BYTES);
            result
        }
    }
}

impl<T> Drop for Running<'_, T> {
    fn drop(&mut self) {
        // SAFETY: as above. If the core does not recover, the next call says so.
        unsafe { ffi::octa_cancel(self.job.raw.get()) };
    }
}
