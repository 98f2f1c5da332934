//! Alice signs her half of a key exchange, and Bob checks it. On a SoC, use `Device::mapped`.

use std::error::Error;
use std::fs::File;
use std::io::Read;

use octacurve::signature::{Keypair, Signer, Verifier};
use octacurve::{Device, ExchangeKey, Room, SigningKey};

fn random() -> std::io::Result<[u8; 32]> {
    let mut bytes = [0; 32];
    File::open("/dev/urandom")?.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn main() -> Result<(), Box<dyn Error>> {
    let device = Device::software()?;
    let [for_identity, for_alice, for_bob, hers, his] = &mut [const { Room::new() }; 5];
    let identity = SigningKey::new(&device, for_identity, &random()?)?;
    let alice = ExchangeKey::new(&device, for_alice, &random()?)?;
    let bob = ExchangeKey::new(&device, for_bob, &random()?)?;

    let offer = alice.public_key()?;
    let signature = identity.try_sign(&offer)?;
    identity.verifying_key().verify(&offer, &signature)?;

    let hers = alice.exchange(hers, &bob.public_key()?)?;
    let his = bob.exchange(his, &offer)?;
    assert_eq!(hers.as_bytes(), his.as_bytes());
    println!("Alice and Bob share a secret.");
    Ok(())
}
