//! Damaged files are read or refused, and never panic.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use zip::CompressionMethod::{Deflated, Stored};

use crate::fixture::{Case, npy, npz};

const ROUNDS: usize = 500;

fn mutate(bytes: &[u8], rng: &mut StdRng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.random_range(1..4) {
        let at = rng.random_range(0..=bytes.len());
        let end = bytes.len().min(at + rng.random_range(0..4));
        let patch = match rng.random_range(0..4) {
            0 => vec![rng.random(); end - at],
            1 => bytes[at..end].repeat(rng.random_range(0..6)),
            _ => vec![*b"\",;\t\n\r .-e09[]{}()*#".choose(rng).unwrap()],
        };
        bytes.splice(at..end, patch);
    }
    bytes
}

#[test]
fn damaged_files_never_panic() {
    let case = Case::default().labels("g row", "group").positions("p row", "k", 1);
    let case = case.data("x row feature").columns(&["x*"]).data("s").data("u group").by("id");
    let table = "Title\ng;p;x1;x2;s;id;u\nö;1;0,5;1.234;2;b;1\n\"b\";3;-1;4;2;ö;2\n";
    let json = r#"{"g": ["ö", 2], "p": [1, 3], "x": [[1, -Inf], [3, 4]], "s": 2,
                   "id": [2, "ö"], "u": [1, 2]}"#;
    let vector = npy("|u1", "False", "2,", &[1, 2]);
    let mut arrays = ["g", "p", "u"].map(|name| (name, vector.clone())).to_vec();
    arrays.push(("id", npy("<U1", "False", "2,", b"2\0\0\x001\0\0\0")));
    arrays.extend([
        ("x", npy("<f4", "True", "2, 2", &[1; 16])),
        ("s", npy("|S2", "False", "", b"12")),
    ]);
    let archive = npz(&arrays, Deflated);
    let files = [("d.csv", table.as_bytes()), ("d.json", json.as_bytes()), ("d.npz", &archive)];

    let rng = &mut StdRng::seed_from_u64(1);
    for (name, bytes) in files {
        let fit = case.fit(&[(name, bytes)]).unwrap();
        for _ in 0..ROUNDS {
            let damaged = mutate(bytes, rng);
            _ = case.fit(&[(name, &damaged)]);
            _ = str::from_utf8(&damaged).map(|text| fit.predict(&[(name, text)]));
        }
    }
    // Damage inside an archive, where its checksum does not catch it first.
    for round in 0..ROUNDS {
        let mut arrays = arrays.clone();
        let (_, array) = &mut arrays[round % 6];
        *array = mutate(array, rng);
        _ = case.fit(&[("d.npz", npz(&arrays, Stored))]);
    }
}
