//! JSON, `.npz` and arrays in memory.

use priory_data::{Data, Purpose, Values};
use zip::CompressionMethod::{Deflated, Stored};

use crate::fixture::{Case, npy, npz, says, with_files};

#[test]
fn json_nests_by_axis() {
    let case = Case::default().data("s").data("x row k").labels("g row", "g").data("y row").real();
    let text = r#"{"s": [2], "X": [[1, true], ["3.5", -Infinity], [5, 6]], "g": [10, 9.0, "10"],
                   "y": [[null], [NaN], [1]], "note": {"NaN \" ": 1}}"#;
    let bound = case.json(text).unwrap();
    assert_eq!(bound.array("s"), [2.0]);
    assert_eq!(bound.shown("x"), "[1.0, 1.0, 3.5, -inf, 5.0, 6.0]");
    assert_eq!(bound.labels("g"), ["9", "10"]);
    assert_eq!(bound.shown("y"), "[NaN, NaN, 1.0]");
}

#[test]
fn json_errors_name_the_key_and_element() {
    let case = Case::default().data("x row k");
    for (text, part) in [
        (r#"{"x": [[1, 2], [3, "a"]]}"#, "key `x`, element [1, 1]: `a`"),
        (r#"{"x": [[1, 2], [null, 4]]}"#, "key `x`, element [1, 0]"),
        (r#"{"x": [[1, 2], [3]]}"#, "element [1]: the lists differ"),
        (r#"{"x": [1, [2]]}"#, "jagged"),
        (r#"{"x": [[], 2]}"#, "jagged"),
        (r#"{"x": [[[1, 2], [3, 4]], [[1, 2], [3, 4]]]}"#, "[2, 2, 2], but `x` is over [row, k]"),
        (r#"{"x": {"a": 1}}"#, "a list"),
        (r#"{"x": []}"#, "no rows"),
        (r#"{"x": [1], "x": [2]}"#, "could be"),
        (r#"[{"x": 1}]"#, "one key for each variable"),
        ("{\n\"x\": [1,", "line 2"),
    ] {
        says(case.json(text), &["d.json", part]);
    }
}

#[test]
fn npz_reads_every_common_type_in_either_order() {
    let case = Case::default().data("x row k");
    let numbers = [1u8, 2, 3, 4, 5, 6];
    let halves = [0x3c00u16, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600];
    for (dtype, order, body) in [
        ("<f8", "False", numbers.map(|n| f64::from(n).to_le_bytes()).concat()),
        (">f4", "False", numbers.map(|n| f32::from(n).to_be_bytes()).concat()),
        ("<f2", "False", halves.map(u16::to_le_bytes).concat()),
        ("<i8", "False", numbers.map(|n| i64::from(n).to_le_bytes()).concat()),
        (">u2", "False", numbers.map(|n| u16::from(n).to_be_bytes()).concat()),
        ("|i1", "True", vec![1, 4, 2, 5, 3, 6]),
        ("|S1", "True", b"142536".to_vec()),
    ] {
        for method in [Stored, Deflated] {
            let file = npz(&[("x", npy(dtype, order, "2, 3", &body))], method);
            let bound = case.fit(&[("d.npz", file)]).unwrap();
            assert_eq!((bound.array("x"), bound.size("k")), (&numbers.map(f64::from)[..], 3));
        }
    }
    let text: Vec<u8> = "öb\0a\0\0".chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
    let arrays = [("g", npy("<U3", "False", "2,", &text)), ("s", npy("|b1", "False", "", &[1]))];
    let case = Case::default().labels("g row", "g").data("s");
    let bound = case.fit(&[("d.npz", npz(&arrays, Stored))]).unwrap();
    assert_eq!(bound.labels("g"), ["a", "öb"]);
    assert_eq!(bound.array("s"), [1.0]);
}

#[test]
fn npz_headers_are_not_trusted() {
    let case = Case::default().data("x row");
    for (array, part) in [
        (npy("<f8", "False", "1000000000,", &[0; 8]), "more than the file holds"),
        (npy("<f8", "False", "10000000000,", &[0; 8]), "limit"),
        (npy("<f8", "False", "4294967296, 4294967296", &[]), "impossible"),
        (npy("<f8", "False", "0,", &[]), "no rows"),
        (npy("|O", "False", "1,", &[0; 8]), "astype"),
        (npy("<c16", "False", "1,", &[0; 16]), "astype"),
        (b"\x93NUMPY\x02\0\xff\xff\xff\xff".to_vec(), "no NumPy header"),
    ] {
        says(case.fit(&[("d.npz", npz(&[("x", array)], Deflated))]), &["key `x`", part]);
    }
    let mut file = npz(&[("x", npy("|u1", "False", "4,", b"@@@@"))], Stored);
    let body = file.windows(4).position(|bytes| bytes == b"@@@@").unwrap();
    file[body] = 0;
    says(case.fit(&[("d.npz", file)]), &["checksum"]);
    says(case.fit(&[("d.npz", "x\n1\n")]), &["not a .npz file"]);
}

#[test]
fn arrays_in_memory_take_many_forms() {
    let case = Case::default().data("x row k");
    let read = |values: Values| case.bind(&Data::new().with(case.var("x"), values), Purpose::Fit);
    let rows = [[1.0, 0.0], [0.0, 1.0]];
    for values in [
        rows.into(),
        rows[..].into(),
        vec![vec![1, 0], vec![0, 1]].into(),
        [[true, false], [false, true]].into(),
        Values::shaped([2, 2], rows.concat()),
    ] {
        assert_eq!(read(values).unwrap().array("x"), rows.concat());
    }
    assert_eq!(read([1usize, 2][..].into()).unwrap().size("k"), 1);
    says(read(vec![vec![1], vec![2, 3]].into()), &["rows 0 and 1"]);
    says(read(Values::shaped([usize::MAX, 2], vec![1.0])), &["holds 1 values"]);
    says(read(Vec::<f64>::new().into()), &["no rows"]);

    let case = Case::default().labels("g row", "g").data("s").param("p");
    let data = Data::new().named("G", vec![3i64, 1, 3]).named("s", 2.5);
    assert_eq!(case.bind(&data, Purpose::Fit).unwrap().labels("g"), ["1", "3"]);
    says(case.bind(&data.clone().with(case.var("g"), [1.5]), Purpose::Fit), &["1.5", "label"]);
    says(case.bind(&data.with(case.var("p"), 1), Purpose::Fit), &["`p`"]);
}

#[test]
fn named_values_fill_the_variables_that_they_name() {
    let case = Case::default().fixed("k", 2).param("slope k").param("noise").param("c k k");
    let binding = Data::new().bind(&case.model, Purpose::Fit).unwrap();
    let vars = ["slope", "noise", "c"].map(|name| case.var(name));
    let read = |text| with_files(&[("at.json", text)], |d| d.values(&case.model, &binding, &vars));
    let values = read(r#"{"Slope": 3, "c": [[1, 2], [3, 4]]}"#).unwrap();
    assert_eq!(values, [(vars[0], vec![3.0; 2]), (vars[2], vec![1.0, 2.0, 3.0, 4.0])].into());
    says(read(r#"{"slope": [1, 2, 3]}"#), &["[3]", "[2]"]);
    says(read(r#"{"c": [1, 2, 3, 4]}"#), &["[4]", "[2, 2]"]);
    says(read(r#"{"noise": "inf"}"#), &["finite"]);
    says(read(r#"{"noice": 1}"#), &["`noice`", "did you mean `noise`?"]);
}
