//! The crate on the simulated core, with the vectors of RFC 8032 and RFC 7748.

use std::cell::Cell;
use std::env;
use std::fs::File;
use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::mem::MaybeUninit;
use std::os::fd::FromRawFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::sync::{LazyLock, Mutex, MutexGuard};

use octacurve::signature::{Keypair, Signer, Verifier};
use octacurve::{Bus, Device, Error, ExchangeKey, Job, Room, Scheme, SigningKey, VerifyingKey};

const SEED: &str = "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb";
const PUBLIC: &str = "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c";
const R: &str = "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da";
const ALICE: &str = "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a";
const BOB: &str = "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f";
const SHARED: &str = "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742";

fn bytes(hex: &str) -> [u8; 32] {
    std::array::from_fn(|i| u8::from_str_radix(&hex[2 * i..][..2], 16).unwrap())
}

static LINK: LazyLock<Mutex<UnixStream>> = LazyLock::new(|| {
    let descriptor = env::var("OCTACURVE_SIMULATOR").unwrap().parse().unwrap();
    // SAFETY: nothing else in this process has that descriptor.
    Mutex::new(unsafe { UnixStream::from_raw_fd(descriptor) })
});

struct Core {
    link: MutexGuard<'static, UnixStream>,
    is_dead: Cell<bool>,
}

impl Core {
    fn take() -> Self {
        let (link, is_dead) = (LINK.lock().unwrap(), Cell::new(false));
        Self { link, is_dead }
    }

    fn tell(&self, order: String) {
        (&*self.link).write_all(order.as_bytes()).unwrap();
    }
}

impl Bus for Core {
    fn read(&self, offset: u32) -> u32 {
        let mut line = String::new();
        self.tell(format!("read {}\n", offset / 4));
        BufReader::new(&*self.link).read_line(&mut line).unwrap();
        line.trim().parse::<u32>().unwrap() * u32::from(!self.is_dead.get())
    }

    fn write(&self, offset: u32, word: u32) {
        self.tell(format!("write {} {word}\n", offset / 4));
    }
}

#[test]
fn the_traits_sign_and_verify() {
    let core = Core::take();
    let device = Device::on_bus(&core).unwrap();
    let mut room = Room::new();
    let key = SigningKey::new(&device, &mut room, &bytes(SEED)).unwrap();
    let (public, signature) = (key.verifying_key(), key.sign(b"\x72"));
    assert_eq!(public.as_bytes(), &bytes(PUBLIC));
    assert_eq!(signature.r_bytes(), &bytes(R));
    assert!(public.check().is_ok() && public.verify(b"\x72", &signature).is_ok());
    let refusal = public.verify_message(b"\x73", &signature);
    assert_eq!(refusal, Err(Error::BadSignature));
    let small = VerifyingKey::new(&device, [0; 32]);
    assert_eq!(small.check(), Err(Error::BadPoint));
    assert_eq!(device.sha384(b"abc").unwrap()[..2], [0xcb, 0x00]);

    core.is_dead.set(true);
    assert!(key.try_sign(b"").is_err());
    let failure = public.verify_message(b"\x72", &signature);
    assert_eq!(failure, Err(Error::NoCore));
}

#[test]
fn a_job_has_the_core_until_it_is_finished_or_dropped() {
    let core = Core::take();
    let device = Device::on_bus(&core).unwrap();
    let mut room = Room::new();
    let key = ExchangeKey::new(&device, &mut room, &bytes(ALICE)).unwrap();
    let (mut job, peer) = (Job::new(), bytes(BOB));
    let running = key.start_exchange(&mut job, &peer).unwrap();
    assert!(running.is_busy());
    assert_eq!(key.public_key(), Err(Error::Busy));
    drop(running);
    let running = key.start_exchange(&mut job, &peer).unwrap();
    assert_eq!(running.finish().unwrap().as_bytes(), &bytes(SHARED));
    assert_eq!(
        key.exchange(&mut Room::new(), &[0; 32]).err(),
        Some(Error::ZeroResult)
    );
}

#[test]
fn a_dropped_secret_is_in_no_room_and_on_no_stack() {
    /// Runs it so deep that reading the stack afterwards disturbs nothing.
    #[inline(never)]
    fn stack_after(call: &dyn Fn()) -> u64 {
        let gap = [0_u8; 16384];
        call();
        black_box(&gap).as_ptr() as u64 - 32768
    }
    #[inline(never)]
    fn exchange(secret: &[u8; 32], peer: &[u8; 32], forgets: bool) {
        let device = Device::software().unwrap();
        let [first, second] = &mut [const { MaybeUninit::new(Room::new()) }; 2];
        // SAFETY: both are initialised. Since they are never dropped, they wipe nothing themselves.
        let (first, second) = unsafe { (first.assume_init_mut(), second.assume_init_mut()) };
        let key = black_box(ExchangeKey::new(&device, first, secret)).unwrap();
        let shared = black_box(key.exchange(second, peer)).unwrap();
        if forgets {
            std::mem::forget((key, shared));
        }
    }
    let (secret, peer, shared) = (bytes(ALICE), bytes(BOB), bytes(SHARED));
    let (memory, mut stack) = (File::open("/proc/self/mem").unwrap(), vec![0; 32768]);
    for forgets in [false, true] {
        let at = stack_after(&|| exchange(&secret, &peer, forgets));
        memory.read_exact_at(&mut stack, at).unwrap();
        let is_left = |all: [u8; 32]| stack.windows(16).any(|each| each == &all[8..24]);
        assert_eq!([is_left(secret), is_left(shared)], [forgets; 2]);
    }
}

#[test]
fn a_slot_keeps_its_key() {
    let core = Core::take();
    let device = Device::on_bus(&core).unwrap();
    let mut room = Room::new();
    let slot = device.slot(2);
    assert_eq!(slot.lock(), Err(Error::BadSlot));
    drop(slot.store_signing_key(&mut room, &bytes(SEED)).unwrap());
    slot.pin().unwrap();
    assert_eq!(slot.erase(), Err(Error::BadSlot));
    let state = slot.state().unwrap();
    assert!(state.scheme == Some(Scheme::Ed25519) && state.locked && state.pinned);
    let signature = slot.signing_key(&mut room).unwrap().sign(b"\x72");
    assert_eq!(signature.r_bytes(), &bytes(R));
}

fn source(is_sound: &Cell<bool>) -> impl Fn(&mut [u8]) -> bool {
    let count = Cell::new(0_u8);
    move |bytes| {
        bytes.fill_with(|| count.replace(count.get().wrapping_mul(5).wrapping_add(1)));
        is_sound.get()
    }
}

#[test]
fn hedged_signatures_differ_and_verify() {
    let (core, is_sound) = (Core::take(), Cell::new(true));
    let (device, fill) = (Device::on_bus(&core).unwrap(), source(&is_sound));
    let mut room = Room::new();
    let key = SigningKey::new(&device, &mut room, &bytes(SEED)).unwrap();
    let both = [(); 2].map(|()| key.sign_hedged(b"\x72", &fill).unwrap());
    assert_ne!(both[0], both[1]);
    for signature in both {
        assert!(key.verifying_key().verify(b"\x72", &signature).is_ok());
    }
    is_sound.set(false);
    assert_eq!(key.sign_hedged(b"", &fill), Err(Error::NoRandomness));
}

#[test]
fn a_guarded_key_needs_protection() {
    let (core, is_sound) = (Core::take(), Cell::new(true));
    let (fill, mut room) = (source(&is_sound), Room::new());
    let mut device = Device::on_bus(&core).unwrap();
    device.protect(&fill).unwrap();
    let stored = device
        .slot(0)
        .store_guarded_signing_key(&mut room, &bytes(SEED));
    assert_eq!(stored.unwrap().sign(b"\x72").r_bytes(), &bytes(R));
    drop(
        device
            .slot(1)
            .store_guarded_exchange_key(&mut room, &bytes(ALICE))
            .unwrap(),
    );

    let device = Device::on_bus(&core).unwrap();
    assert_eq!(
        device.slot(0).signing_key(&mut room).err(),
        Some(Error::NeedsProtection)
    );
    assert_eq!(
        device.slot(1).exchange_key(&mut room).err(),
        Some(Error::NeedsProtection)
    );
}

#[test]
fn protection_needs_its_source() {
    let is_sound = Cell::new(true);
    let fill = source(&is_sound);
    let mut device = Device::software().unwrap();
    device.protect(&fill).unwrap();
    let mut room = Room::new();
    let key = ExchangeKey::new(&device, &mut room, &bytes(ALICE)).unwrap();
    let mut other = Room::new();
    let shared = key.exchange(&mut other, &bytes(BOB)).unwrap();
    assert_eq!(shared.as_bytes(), &bytes(SHARED));
    is_sound.set(false);
    assert_eq!(key.public_key(), Err(Error::NoRandomness));
}
