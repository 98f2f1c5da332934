"""The key commands against the real `openssl` and `ssh-keygen`, in both directions."""

import base64
import random
from pathlib import Path

import pytest

from octacurve import PrivateKey, PublicKey, UserError

MESSAGE = b"\xef\xbb\xbf a message is never tidied \r\n" + random.Random(1).randbytes(5000)
PASSPHRASE = " pass phr\N{LATIN SMALL LETTER A WITH DIAERESIS}se "

# RFC 7748, section 6.1, as `wg genkey` and `wg pubkey` would write it
ALICE = "dwdtCnMYpX08FsFyUbJmRd9ML4frwJkqsXf7pR25LCo=\n"
ALICE_PUBLIC = "hSDwCYkwp1R0i33ctD73Wg2/Og0mOBr066SpjqqbTmo=\n"
BOB_PUBLIC = "3p7bfXt9wbTTW2HC7OQ1Nz+DQ8hbeGdNrfx+FG+IK08=\n"
SHARED = "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742\n"


@pytest.fixture(autouse=True)
def inputs(folder, monkeypatch):
    Path("message").write_bytes(MESSAGE)
    Path("other").write_bytes(MESSAGE + b"\n")
    monkeypatch.setenv("PASS", PASSPHRASE)


@pytest.mark.parametrize("scheme", ["ed25519", "x25519", "ed448", "x448"])
@pytest.mark.parametrize("form", ["pem", "der"])
@pytest.mark.parametrize("encrypted", [False, True])
def test_keys_go_both_ways_with_openssl(octacurve, shell, scheme, form, encrypted):
    passphrase = " --passphrase-env PASS" * encrypted
    octacurve(f"keygen --scheme {scheme} --format {form} -o ours{passphrase}")
    public = shell(f"openssl pkey -in ours -passin env:PASS -pubout -outform {form}")
    assert Path("ours.pub").read_bytes() == public
    if encrypted:
        with pytest.raises(AssertionError):
            shell("openssl pkey -in ours -passin pass:wrong")

    shell(f"openssl genpkey -algorithm {scheme} -out plain")
    encryption = "-passout env:PASS" if encrypted else "-nocrypt"
    shell(f"openssl pkcs8 -topk8 -in plain -outform {form} {encryption} -out theirs")
    public = shell(f"openssl pkey -in plain -pubout -outform {form}")
    assert octacurve(f"pubkey theirs{passphrase}").output == public


@pytest.mark.parametrize(
    ("ours", "instance", "context"),
    [
        ("", "", ""),
        ("--context boot", "ctx", "-pkeyopt context-string:boot"),
        ("--prehash", "ph", ""),
        ("--prehash --context-hex 00ff", "ph", "-pkeyopt hexcontext-string:00ff"),
    ],
    ids=["pure", "ctx", "ph", "ph with context"],
)
@pytest.mark.parametrize("scheme", ["Ed25519", "Ed448"])
def test_signatures_go_both_ways_with_openssl(octacurve, shell, scheme, ours, instance, context):
    name = (scheme + instance).replace("Ed448ctx", "Ed448")  # which always has a context
    theirs = f"-pkeyopt instance:{name} {context}"
    shell(f"openssl genpkey -algorithm {scheme} -out key")
    shell("openssl pkey -in key -pubout -out public")
    shell(f"openssl pkeyutl -sign -rawin -inkey key -in message -out theirs {theirs}")
    octacurve(f"sign key message -o ours {ours}")
    shell(f"openssl pkeyutl -verify -rawin -pubin -inkey public -in message -sigfile ours {theirs}")
    assert Path("ours").read_bytes() == Path("theirs").read_bytes()

    assert b"is valid" in octacurve(f"verify public message theirs {ours}").output
    assert b"INVALID" in octacurve(f"verify public other theirs {ours}", status=1).output
    octacurve("verify public message theirs --context other", status=1)

    octacurve(f"sign key message -o new --hedged {ours}")
    shell(f"openssl pkeyutl -verify -rawin -pubin -inkey public -in message -sigfile new {theirs}")
    assert Path("new").read_bytes() != Path("ours").read_bytes()


@pytest.mark.parametrize("form", ["hex", "base64"])
def test_signatures_as_text_through_pipes(octacurve, shell, form):
    octacurve("keygen -o key")
    raw = shell("openssl pkeyutl -sign -rawin -inkey key -in message")
    text = octacurve(f"sign key - --format {form}", stdin=MESSAGE).output
    assert text == (raw.hex().encode() if form == "hex" else base64.b64encode(raw)) + b"\n"
    wrapped = text if form == "hex" else shell("openssl base64", stdin=raw)
    octacurve("verify key.pub message -", stdin=wrapped.decode().encode("utf-16"))


@pytest.mark.parametrize(
    ("scheme", "profile"), [("x25519", "fast"), ("x25519", "compact"), ("x448", "fast")]
)
def test_shared_secret_is_that_of_openssl(octacurve, shell, scheme, profile):
    octacurve(f"keygen --scheme {scheme} -o ours")
    shell(f"openssl genpkey -algorithm {scheme} -out theirs")
    shell("openssl pkey -in theirs -pubout -out theirs.pub")
    secret = shell("openssl pkeyutl -derive -inkey theirs -peerkey ours.pub")
    assert octacurve(f"derive ours theirs.pub --profile {profile}").output == secret


def test_the_length_of_a_bare_key_names_its_curve(octacurve):
    octacurve("keygen --scheme ed448 --format hex -o signer")
    assert "as an Ed448 private key" in octacurve("sign signer message -o signature").errors
    octacurve("verify signer.pub message signature")
    octacurve("keygen --scheme x448 --format raw -o ours")
    assert len(octacurve("derive ours ours.pub").output) == 56


def test_what_does_not_suit_a_448_key_is_explained(octacurve):
    for scheme in ("ed25519", "x25519", "ed448", "x448"):
        PrivateKey.generate(scheme).save(scheme)
        PublicKey(scheme, PrivateKey.load(scheme).raw).save(f"{scheme}.pub")
    octacurve("sign ed25519 message -o bare.sig")
    octacurve("sign ed25519 message --format ssh -o ssh.sig")
    for line, cause in {
        "keygen --scheme ed448 --format openssh -o key": "OpenSSH has no format for Ed448",
        "pubkey x448 --format openssh": "OpenSSH has no format for X448",
        "sign ed448 message --format ssh": "OpenSSH has no Ed448",
        "verify ed448.pub message ssh.sig": "OpenSSH has no Ed448",
        "verify ed448.pub message bare.sig": "64 bytes (raw), but an Ed448 signature has 114",
        "derive x448 x25519.pub": "is an X25519 key, but this needs an X448 key",
        "derive ed448 x448.pub": "is an Ed448 key, but this needs an X25519 or X448 key",
    }.items():
        assert cause in octacurve(line, status=2).errors


def test_what_openssl_prints_beside_a_key_is_ignored(octacurve, shell):
    shell("openssl genpkey -algorithm ed25519 -text -out key")
    public = shell("openssl pkey -in key -pubout")
    certificate = shell("openssl req -new -x509 -key key -subj /CN=test")
    Path("bundle").write_bytes(certificate + public + Path("key").read_bytes())
    assert octacurve("pubkey bundle").output == public


@pytest.mark.parametrize("scheme", ["ed25519", "ed448"])
def test_certificates_and_pkcs12(shell, scheme):
    shell(f"openssl req -x509 -newkey {scheme} -noenc -subj /CN=a -keyout key -out certificate")
    key = PrivateKey.load("key")
    public = PublicKey.decode(shell("openssl pkey -in key -pubout"))
    export = "openssl pkcs12 -export -inkey key -in certificate"
    locked, unlocked = shell(f"{export} -passout env:PASS"), shell(f"{export} -passout pass:")
    for data in (
        shell("openssl x509 -in certificate -text"),
        shell("openssl x509 -in certificate -outform der"),
        shell("openssl req -new -key key -subj /CN=a"),
        Path("key").read_bytes() + Path("certificate").read_bytes(),
        unlocked,
    ):
        assert PublicKey.decode(data) == public
    assert PrivateKey.decode(locked, passphrase=PASSPHRASE) == PrivateKey.decode(unlocked) == key

    for data, passphrase, cause in [
        (locked, None, "is encrypted: give its passphrase"),
        (locked, "wrong", "passphrase is wrong"),
        (locked, b"\xff", "passphrase is wrong"),
        (locked, b"a\0", "zero byte"),
        (shell(f"{export} -passout pass: -nokeys"), None, "no private key"),
    ]:
        with pytest.raises(UserError, match=cause):
            PrivateKey.decode(data, passphrase=passphrase)
    for data, cause in {
        locked: "`octacurve pubkey` gives",
        2 * Path("certificate").read_bytes(): "holds 2 public keys",
    }.items():
        with pytest.raises(UserError, match=cause):
            PublicKey.decode(data)


@pytest.mark.parametrize("form", ["pem", "der"])
def test_neither_a_sound_key_nor_its_passphrase_is_blamed(octacurve, shell, monkeypatch, form):
    shell("openssl genpkey -algorithm ed25519 -out key")
    encrypt = f"openssl pkcs8 -topk8 -in key -outform {form}"
    for cipher in ("-v2 camellia256", "-v2 aes256 -v2prf hmacWithMD5", "-v1 PBE-SHA1-2DES"):
        with pytest.raises(UserError, match="cipher or a key derivation that is not supported"):
            PrivateKey.decode(shell(f"{encrypt} {cipher} -passout env:PASS"), passphrase=PASSPHRASE)

    for cipher in ("-scrypt", "-v1 PBE-SHA1-3DES", "-v2 aes256"):
        shell(f"{encrypt} {cipher} -passout pass: -out empty")
        assert PrivateKey.load("empty", passphrase="") == PrivateKey.load("key")
    monkeypatch.setenv("PASS", "")
    public = shell(f"openssl pkey -in key -pubout -outform {form}")
    assert octacurve("pubkey empty").output == public
    assert octacurve("pubkey empty --passphrase-env PASS").output == public


def test_wireguard_keys_and_configurations(octacurve):
    Path("privatekey").write_text(ALICE)
    Path("publickey").write_text(BOB_PUBLIC)
    Path("wg0.conf").write_text(f"[Interface]\nPrivateKey = {ALICE}[Peer]\nPublicKey={BOB_PUBLIC}")
    assert (
        octacurve("pubkey - --scheme x25519", stdin=ALICE.encode()).output.decode() == ALICE_PUBLIC
    )
    assert octacurve("pubkey wg0.conf").output.decode() == ALICE_PUBLIC
    assert octacurve("derive wg0.conf wg0.conf --format hex").output.decode() == SHARED
    done = octacurve("derive privatekey publickey --format hex")
    assert done.output.decode() == SHARED
    assert "bare bytes of privatekey as an X25519 private key" in done.errors


@pytest.mark.parametrize("passphrase", ["", PASSPHRASE], ids=["plain", "encrypted"])
def test_keys_go_both_ways_with_openssh(octacurve, shell, passphrase):
    option = " --passphrase-env PASS" * bool(passphrase)
    octacurve(f"keygen --format openssh -o ours{option}")
    assert shell("ssh-keygen -y -f ours -P", passphrase) == Path("ours.pub").read_bytes()

    shell("ssh-keygen -t ed25519 -a 2 -f theirs -C me@home -N", passphrase)
    public = octacurve(f"pubkey theirs{option}").output
    assert [*public.split(), b"me@home"] == Path("theirs.pub").read_bytes().split()


def test_signatures_go_both_ways_with_openssh(octacurve, shell):
    shell("ssh-keygen -t ed25519 -f key -C", "ssh-rsa AAAA is only a comment", "-N", "")
    Path("signers").write_bytes(b"me " + Path("key.pub").read_bytes())
    octacurve("sign key message --namespace git -o ours")
    shell("ssh-keygen -Y verify -f signers -I me -n git -s ours", stdin=MESSAGE)
    theirs = shell("ssh-keygen -Y sign -f key -n file", stdin=MESSAGE)
    assert octacurve("sign key message --format ssh").output == theirs

    Path("theirs").write_bytes(
        shell("ssh-keygen -Y sign -f key -n file -O hashalg=sha256", stdin=MESSAGE)
    )
    Path("exported").write_bytes(shell("ssh-keygen -e -f key.pub"))
    octacurve("keygen -o stranger")
    octacurve("verify key.pub message theirs")
    octacurve("verify exported message theirs")
    octacurve("verify key.pub other theirs", status=1)
    octacurve("verify key.pub message theirs --namespace git", status=1)
    octacurve("verify stranger.pub message theirs", status=1)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("openssl genpkey -algorithm x448 -out key", "is an X448 key, but this needs an Ed25519"),
        (
            "openssl genpkey -algorithm x25519 -out key",
            "is an X25519 key, but this needs an Ed25519",
        ),
        ("openssl genrsa -traditional -out key 1024", "a key for RSA"),
        ("openssl genpkey -algorithm rsa -pkeyopt bits:1024 -outform der -out key", "for RSA"),
        ("openssl ecparam -name prime256v1 -genkey -out key", "a key for EC"),
        ("openssl req -x509 -newkey ed25519 -noenc -subj /CN=a -keyout k -out key", "a public key"),
        ("ssh-keygen -t ecdsa -f key -a 1 -N secret -Z aes128-ctr", "cipher or a key derivation"),
        ("ssh-keygen -t ed25519 -f key -a 1 -N secret", "passphrase is wrong for key"),
        (
            "openssl genpkey -algorithm ed25519 -aes256 -pass pass:abcd -out key",
            "passphrase is wrong",
        ),
    ],
)
def test_a_key_that_will_not_do_is_named(octacurve, shell, command, cause):
    shell(command)
    assert cause in octacurve("sign key message --passphrase-env PASS", status=2).errors
