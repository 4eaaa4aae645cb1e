//! Tables of text, as people save them.

use priory_data::Purpose;

use crate::fixture::{Bound, Case, says, with_files};

const CLEAN: &str = "site,dose,yield\nMalmö,0.5,1250\nOslo,-1.5,4\nMalmö,2.125,3\n";

#[track_caller]
fn assert_clean(bound: Bound) {
    assert_eq!(bound.labels("site"), ["Malmö", "Oslo"]);
    assert_eq!(bound.array("site"), [0.0, 1.0, 0.0]);
    assert_eq!(bound.array("dose"), [0.5, -1.5, 2.125]);
    assert_eq!(bound.array("yield"), [1250.0, 4.0, 3.0]);
}

#[test]
fn every_way_to_save_a_table_reads_alike() {
    let semicolons = CLEAN.replace(',', ";").replace('.', ",");
    let rows = |start: &str| {
        CLEAN.replace("\nM", &format!("\n{start}M")).replace("\nO", &format!("\n{start}O"))
    };
    for text in [
        CLEAN.to_owned(),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "|"),
        CLEAN.replace(',', "   "),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace("site,dose,yield", " Site , DOSE ,\"Yield\""),
        CLEAN.replace("1250", "\"1,250\"").replace('-', "−"),
        CLEAN.replace("1250", "1 250").replace("Oslo", "\"Oslo\""),
        CLEAN.replacen('ö', "o\u{308}", 1),
        format!("Field trial 2024,,\nYear,2024,\n,,\n{CLEAN},,\n  \n# end\n"),
        format!("Year,2024,spring\n{CLEAN}"),
        format!("yield\n\n{CLEAN}"),
        format!(",{}", rows("7,")),
        rows("r,").replace(',', "\t"),
        format!("sep=;\n{semicolons}"),
        semicolons.replace("1250", "1.250"),
    ] {
        assert_clean(Case::trial().csv(&text).unwrap_or_else(|error| panic!("{text}\n{error}")));
    }
}

#[test]
fn encodings_come_from_a_mark_or_the_option() {
    let case = Case::trial();
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let text = format!("\u{feff}{CLEAN}");
        assert_clean(case.csv(Vec::from_iter(text.encode_utf16().flat_map(order))).unwrap());
    }
    let latin: Vec<u8> = CLEAN.chars().map(|c| c as u8).collect();
    with_files(&[("d.csv", latin)], |data| {
        let read = |name: &str| case.bind(&data.clone().encoding(name), Purpose::Fit);
        says(case.bind(&data, Purpose::Fit), &["line 2", "UTF-8", "--encoding"]);
        says(read("utf-8"), &["not UTF-8"]);
        says(read("klingon"), &["klingon"]);
        assert_clean(read("windows-1252").unwrap());
        assert_clean(read("latin-1").unwrap());
    });
}

#[test]
fn a_bad_cell_is_named_by_its_line_in_the_file() {
    for end in ["\n", "\r\n", "\r"] {
        let text = |dose: &str| {
            format!("Title\n\nsite,dose,yield\n\"a\nb\",1,2\n\nb,{dose},3").replace('\n', end)
        };
        says(Case::trial().csv(text("two")), &["d.csv, line 7, column `dose`", "`two`"]);
        says(Case::trial().csv(text("NA")), &["d.csv, line 7, column `dose`", "observed"]);
    }
}

#[test]
fn numbers_that_could_be_either_are_refused() {
    let case = Case::default().data("x row");
    says(case.csv("id;x\n1;1.234\n2;5\n"), &["line 2", "1.234 or 1234"]);
    says(case.csv("x\n5\n\"1,234\"\n"), &["line 3", "`1,234`", "1.234 or 1234"]);
    says(case.csv("id;x\n1;0.5\n2;0,5\n"), &["line 3", "decimal mark"]);
    for wrong in ["1.2.3", "12 34", "5%", "-", "1e999", "--1", "0x10", "."] {
        says(case.csv(format!("id;x\n1;{wrong}\n")), &["line 2", wrong]);
    }
    assert_eq!(case.csv("x\n1.234\n").unwrap().array("x"), [1.234]);
    assert_eq!(case.csv("x\n1,234\n0,5\n1,5e3\n").unwrap().array("x"), [1.234, 0.5, 1500.0]);
    assert_eq!(case.csv("x\n1.234\n1.000.000\n").unwrap().array("x"), [1234.0, 1e6]);
}

#[test]
fn words_are_gaps_truths_or_bounds() {
    let case = Case::default().data("x row").data("y row").real();
    let bound = case.csv("x,y\nYes,NA\nfalse,\n-inf,nan\nInf,NULL\n1e2,TRUE\n").unwrap();
    assert_eq!(bound.shown("x"), "[1.0, 0.0, -inf, inf, 100.0]");
    assert_eq!(bound.shown("y"), "[NaN, NaN, NaN, NaN, 1.0]");
    says(case.csv("x,y\n1,inf\n"), &["line 2", "not finite"]);
    let alone = Case::default().data("y row").real();
    assert_eq!(alone.csv("y\n1\n\"\"\n\n2\n").unwrap().shown("y"), "[1.0, NaN, 2.0]");
}

#[test]
fn broken_tables_are_refused() {
    let case = Case::trial();
    says(case.csv(""), &["d.csv has no rows"]);
    says(case.csv("site,dose,yield\n\n"), &["d.csv has no rows"]);
    says(case.csv(format!("{CLEAN}Oslo,1\n")), &["line 5", "3 cells", "has 2"]);
    says(case.csv(format!("{CLEAN}Oslo,1,5,2\n")), &["line 5", "has 4"]);
    says(case.csv(format!("{CLEAN}Oslo,1,\"5\nOslo,2,3\n")), &["line 5", "quote"]);
    says(case.csv(format!("{CLEAN}Total,1,5\n")), &["line 5", "total"]);
    says(case.csv("0.5,1\n2,3\n"), &["line 1", "add a header"]);
    says(case.fit(&[("d.parquet", "")]), &["Parquet", "not supported"]);
    says(case.fit(&[("d.svm", "")]), &["LIBSVM", "not supported"]);
    with_files(&[("d.csv", CLEAN)], |data| {
        says(case.bind(&data.file("absent.csv"), Purpose::Fit), &["cannot read absent.csv"]);
    });
}

#[test]
fn an_exact_name_wins_and_a_tie_is_refused() {
    let case = Case::default().data("dose row");
    assert_eq!(case.csv("DOSE,dose\n1,2\n").unwrap().array("dose"), [2.0]);
    says(case.csv("Dose,DOSE\n1,2\n"), &["column 1 `Dose`", "column 2 `DOSE`"]);
    says(case.csv("dose,dose\n1,2\n"), &["column 1", "column 2"]);
    says(case.csv("site,dosis\na,2\n"), &["`dose`", "did you mean `dosis`?"]);
    says(case.csv("a;b\n1;2\n"), &["there are `a`, `b`"]);
    let files = [("a.csv", "dose\n1\n"), ("b.csv", "dose\n2\n")];
    says(case.fit(&files), &["a.csv", "b.csv"]);
    assert_eq!(case.columns(&["b.csv:dose"]).fit(&files).unwrap().array("dose"), [2.0]);
    says(Case::default().data("n").data("N").csv("n\n1\n"), &["`N`"]);
}

#[test]
fn columns_make_a_matrix_and_label_its_range() {
    let case = Case::default().data("x row feature").columns(&["age", "pc*"]).data("w feature");
    let files = [("d.csv", "pc2,id, pc1,Age\n1,a,2,3\n4,b,5,6\n"), ("w.json", r#"{"w": [1,2,3]}"#)];
    let bound = case.fit(&files).unwrap();
    assert_eq!(bound.array("x"), [3.0, 1.0, 2.0, 6.0, 4.0, 5.0]);
    assert_eq!(bound.labels("feature"), ["Age", "pc2", "pc1"]);

    let case = Case::default().data("x row feature").columns(&["a", "b", "c"]);
    let bound = case.fit(&[("d.csv", "a,c\n1,3\n4,6\n"), ("d.json", r#"{"b": [2, 5]}"#)]);
    assert_eq!(bound.unwrap().array("x"), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    says(case.csv("a,b,c\n1,2,3\n4,,6\n"), &["line 3, column `b`"]);

    let every = Case::default().data("x row feature").columns(&["*"]);
    assert_eq!(every.csv(",a,b\n0,1,2\n1,3,4\n").unwrap().labels("feature"), ["a", "b"]);
    assert_eq!(Case::default().data("x row feature").csv("x\n1\n2\n").unwrap().size("feature"), 1);
}

#[test]
fn a_scalar_is_a_constant_column() {
    let case = Case::default().data("s");
    assert_eq!(case.csv("s\n2\n2\n").unwrap().array("s"), [2.0]);
    says(case.csv("s\n2\n3\n"), &["line 3", "scalar"]);
}
