use crate::error::{Error, check};
use crate::ffi::{self, Object, Opaque};
use crate::room::{Lent, Room};

/// The room that a call needs while it runs. It may serve one call after another.
pub struct Job {
    raw: Opaque<{ ffi::room::JOB }>,
    output: Room,
}

impl Job {
    /// An idle job.
    pub const fn new() -> Self {
        Self {
            raw: Opaque::new(),
            output: Room::new(),
        }
    }

    /// `start` gets the job and its output. The caller ties `'a` to all that it lends the call.
    pub(crate) fn start<'a, T>(
        &'a mut self,
        start: impl FnOnce(Object, *mut u8) -> ffi::Status,
        convert: fn(Lent<'a>) -> T,
    ) -> Result<Running<'a, T>, Error> {
        let (job, output) = (self.raw.get(), self.output.lend());
        check(start(job, output.get().cast()))?;
        Ok(Running {
            job: Begun(job),
            output,
            convert,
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
    job: Begun, // dropped before the output that it points to
    output: Lent<'a>,
    convert: fn(Lent<'a>) -> T,
}

impl<T> Running<'_, T> {
    /// Whether the core is still at work.
    pub fn is_busy(&self) -> bool {
        // SAFETY: here and below, the job has begun, and all that it points to is borrowed.
        unsafe { ffi::octa_poll_busy(self.job.0) }
    }

    /// Waits for the core if need be, and returns the result.
    pub fn finish(self) -> Result<T, Error> {
        // SAFETY: as above.
        check(unsafe { ffi::octa_finish(self.job.0) })?;
        Ok((self.convert)(self.output))
    }
}

struct Begun(Object);

impl Drop for Begun {
    fn drop(&mut self) {
        // SAFETY: as above. It does nothing to a job that is finished. If the core does not
        // recover, the next call says so.
        unsafe { ffi::octa_cancel(self.0) };
    }
}
