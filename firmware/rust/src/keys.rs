use core::ptr;

use ed25519::Signature;

use crate::device::{Device, output, source};
use crate::error::{Error, check};
use crate::ffi::{self, Object, Opaque};
use crate::job::{Job, Running};
use crate::room::{Lent, Room};

/// The result of an exchange, which is wiped when it is dropped. Hash it before using it as a key.
pub struct SharedSecret<'r>(Lent<'r>);

impl SharedSecret<'_> {
    /// Its bytes.
    pub fn as_bytes(&self) -> &[u8; 32] {
        self.0.bytes()
    }
}

/// An X25519 private key, in memory or in a slot.
pub struct ExchangeKey<'a, 'b> {
    device: &'a Device<'b>,
    raw: Lent<'a>,
}

impl<'a, 'b> ExchangeKey<'a, 'b> {
    /// From any 32 random bytes.
    pub fn new(
        device: &'a Device<'b>,
        room: &'a mut Room,
        secret: &[u8; 32],
    ) -> Result<Self, Error> {
        // SAFETY: in this file, every buffer has the size that its call takes.
        Self::made(device, room, |key| unsafe {
            ffi::octa_x25519_load_key(device.raw(), key, secret.as_ptr())
        })
    }

    pub(crate) fn made(
        device: &'a Device<'b>,
        room: &'a mut Room,
        make: impl FnOnce(Object) -> ffi::Status,
    ) -> Result<Self, Error> {
        let raw = room.lend();
        check(make(raw.get())).map(|()| Self { device, raw })
    }

    /// Its public key.
    pub fn public_key(&self) -> Result<[u8; 32], Error> {
        // SAFETY: as above.
        output(|out| unsafe { ffi::octa_x25519_public_key(self.device.raw(), out, self.raw.get()) })
    }

    /// The secret that it shares with a peer.
    pub fn exchange<'r>(
        &self,
        room: &'r mut Room,
        peer: &[u8; 32],
    ) -> Result<SharedSecret<'r>, Error> {
        let (device, secret) = (self.device.raw(), SharedSecret(room.lend()));
        let shared = secret.0.get().cast();
        // SAFETY: as above.
        check(unsafe { ffi::octa_x25519(device, shared, self.raw.get(), peer.as_ptr()) })?;
        Ok(secret)
    }

    /// The same, without waiting for the core. The secret lies in the job.
    pub fn start_exchange<'j>(
        &'j self,
        job: &'j mut Job,
        peer: &'j [u8; 32],
    ) -> Result<Running<'j, SharedSecret<'j>>, Error> {
        let (device, key) = (self.device.raw(), self.raw.get());
        job.start(
            // SAFETY: as above.
            |job, out| unsafe { ffi::octa_x25519_start(device, job, out, key, peer.as_ptr()) },
            SharedSecret,
        )
    }
}

/// An Ed25519 private key, in memory or in a slot.
pub struct SigningKey<'a, 'b> {
    raw: Lent<'a>,
    public: VerifyingKey<'a, 'b>,
}

impl<'a, 'b> SigningKey<'a, 'b> {
    /// From a seed of 32 random bytes.
    pub fn new(device: &'a Device<'b>, room: &'a mut Room, seed: &[u8; 32]) -> Result<Self, Error> {
        // SAFETY: as above.
        Self::made(device, room, |key| unsafe {
            ffi::octa_ed25519_load_key(device.raw(), key, seed.as_ptr())
        })
    }

    pub(crate) fn made(
        device: &'a Device<'b>,
        room: &'a mut Room,
        make: impl FnOnce(Object) -> ffi::Status,
    ) -> Result<Self, Error> {
        let raw = room.lend();
        check(make(raw.get()))?;
        // SAFETY: as above.
        let bytes =
            output(|out| unsafe { ffi::octa_ed25519_public_key(device.raw(), out, raw.get()) })?;
        let public = VerifyingKey::new(device, bytes);
        Ok(Self { raw, public })
    }

    /// Signs as [`signature::Signer`] does, but says why it failed.
    pub fn sign_message(&self, message: &[u8]) -> Result<Signature, Error> {
        self.start_signing(&mut Job::new(), message)?.finish()
    }

    /// The same, without waiting for the core.
    pub fn start_signing<'j>(
        &'j self,
        job: &'j mut Job,
        message: &'j [u8],
    ) -> Result<Running<'j, Signature>, Error> {
        self.start(job, message, ptr::null_mut())
    }

    /// Signs with fresh bytes in the nonce. `fill` is as for [`Device::protect`].
    pub fn sign_hedged(
        &self,
        message: &[u8],
        fill: impl Fn(&mut [u8]) -> bool,
    ) -> Result<Signature, Error> {
        self.start_signing_hedged(&mut Job::new(), message, fill)?
            .finish()
    }

    /// The same, without waiting for the core.
    pub fn start_signing_hedged<'j>(
        &'j self,
        job: &'j mut Job,
        message: &'j [u8],
        fill: impl Fn(&mut [u8]) -> bool,
    ) -> Result<Running<'j, Signature>, Error> {
        let (hedge, (draw, context)) = (Opaque::<{ ffi::room::HEDGE }>::new(), source(&fill));
        // SAFETY: a job draws from its hedge only as it starts.
        check(unsafe { ffi::octa_hedge_init(hedge.get(), draw, context) })?;
        self.start(job, message, hedge.get())
    }

    fn start<'j>(
        &'j self,
        job: &'j mut Job,
        message: &'j [u8],
        hedge: Object,
    ) -> Result<Running<'j, Signature>, Error> {
        let options = ffi::SignatureOptions {
            variant: 0,
            context: ptr::null(),
            context_size: 0,
            hedge,
        };
        let (device, key) = (self.public.device.raw(), self.raw.get());
        let (bytes, size) = (message.as_ptr(), message.len());
        job.start(
            // SAFETY: as above.
            |job, out| unsafe {
                ffi::octa_ed25519_sign_start(device, job, out, key, bytes, size, &options)
            },
            |output| Signature::from_bytes(output.bytes()),
        )
    }
}

impl signature::Signer<Signature> for SigningKey<'_, '_> {
    fn try_sign(&self, message: &[u8]) -> Result<Signature, signature::Error> {
        Ok(self.sign_message(message)?)
    }
}

impl<'a, 'b> signature::Keypair for SigningKey<'a, 'b> {
    type VerifyingKey = VerifyingKey<'a, 'b>;

    fn verifying_key(&self) -> Self::VerifyingKey {
        self.public
    }
}

/// An Ed25519 public key.
#[derive(Clone, Copy)]
pub struct VerifyingKey<'a, 'b> {
    device: &'a Device<'b>,
    bytes: [u8; 32],
}

impl<'a, 'b> VerifyingKey<'a, 'b> {
    /// Any bytes will do, since each verification checks them.
    pub fn new(device: &'a Device<'b>, bytes: [u8; 32]) -> Self {
        Self { device, bytes }
    }

    /// Its encoding.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.bytes
    }

    /// [`Error::BadPoint`] unless it is a point of prime order.
    pub fn check(&self) -> Result<(), Error> {
        // SAFETY: as above.
        check(unsafe { ffi::octa_ed25519_check_public_key(self.device.raw(), self.bytes.as_ptr()) })
    }

    /// Verifies as [`signature::Verifier`] does, but tells a forgery from a dead core.
    pub fn verify_message(&self, message: &[u8], signature: &Signature) -> Result<(), Error> {
        let (device, signature) = (self.device.raw(), signature.to_bytes());
        let (key, bytes, size) = (self.bytes.as_ptr(), message.as_ptr(), message.len());
        // SAFETY: as above.
        check(unsafe {
            ffi::octa_ed25519_verify(device, signature.as_ptr(), key, bytes, size, ptr::null())
        })
    }
}

impl signature::Verifier<Signature> for VerifyingKey<'_, '_> {
    fn verify(&self, message: &[u8], signature: &Signature) -> Result<(), signature::Error> {
        Ok(self.verify_message(message, signature)?)
    }
}
