use core::ffi::CStr;
use core::fmt;

use crate::ffi;

/// A failure, with the value of its `octa_status`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The signature is not valid.
    BadSignature = -1,
    /// That is not the encoding of a suitable point.
    BadPoint = -2,
    /// The peer's key has small order.
    ZeroResult = -3,
    /// An argument is out of range.
    BadArgument = -4,
    /// No core answers.
    NoCore = -5,
    /// The core was built without this, or is of an unknown kind.
    Unsupported = -6,
    /// Another job has the core, or it is wiping after a reset.
    Busy = -7,
    /// The core did not finish in time.
    Timeout = -8,
    /// The core was disturbed, or an answer failed a check.
    Fault = -9,
    /// The source of random bytes failed.
    NoRandomness = -10,
    /// The core is for another curve.
    WrongCurve = -11,
    /// The slot is not as the call needs it.
    BadSlot = -12,
    /// The message or the key changed during a signature.
    MessageChanged = -13,
    /// The slot's key is guarded, and the device is not protected.
    NeedsProtection = -15,
}

/// A status that the crate does not know is a fault.
pub(crate) fn check(status: ffi::Status) -> Result<(), Error> {
    use Error::*;
    let known = [
        BadSignature,
        BadPoint,
        ZeroResult,
        BadArgument,
        NoCore,
        Unsupported,
        Busy,
        Timeout,
        NoRandomness,
        WrongCurve,
        BadSlot,
        MessageChanged,
        NeedsProtection,
    ];
    match known.into_iter().find(|&e| e as ffi::Status == status) {
        None if status == 0 => Ok(()),
        error => Err(error.unwrap_or(Fault)),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: the library gives a static string for any status.
        let text = unsafe { CStr::from_ptr(ffi::octa_status_text(*self as ffi::Status)) };
        formatter.write_str(text.to_str().map_err(|_| fmt::Error)?)
    }
}

impl core::error::Error for Error {}

impl From<Error> for signature::Error {
    fn from(_: Error) -> Self {
        Self::new()
    }
}
