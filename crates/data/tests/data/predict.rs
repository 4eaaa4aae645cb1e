//! New data for a fitted model.

use crate::fixture::{Case, says};

#[test]
fn new_labels_follow_the_fitted_ones() {
    let fit = Case::trial().csv("site,dose,yield\nd,1,2\nb,3,4\n").unwrap();
    let new = fit.predict(&[("new.csv", "site,dose\nc,1\nd,2\na,3\n")]).unwrap();
    assert_eq!(new.labels("site"), ["b", "d", "a", "c"]);
    assert_eq!((new.array("site"), new.size("row")), (&[3.0, 1.0, 2.0][..], 3));
    assert!(!new.has("yield"));
    says(fit.predict(&[("new.csv", "site\nc\n")]), &["`dose`"]);
}

#[test]
fn categories_and_fixed_ranges_cannot_grow() {
    let labels = Case::default().labels("c row", "class").category("class");
    let fit = labels.csv("c\na\nb\n").unwrap();
    says(fit.predict(&[("new.csv", "c\nb\nz\n")]), &["line 3", "`z`", "not met in fitting"]);

    let new = [("new.csv", "g\n5\n")];
    let positions = |case: Case| case.positions("g row", "k", 1);
    let predict = |case: Case| case.csv("g\n1\n2\n").unwrap().predict(&new);
    assert_eq!(predict(positions(Case::default())).unwrap().size("k"), 5);
    says(predict(positions(Case::default()).category("k")), &["`5`", "outside"]);
    says(predict(positions(Case::default().fixed("k", 2))), &["`5`", "outside"]);
}

#[test]
fn other_variables_keep_their_fitted_values() {
    let case = Case::default().positions("g row", "k", 0).data("u k").data("s");
    let fit = case.json(r#"{"g": [0, 1], "u": [7, 8], "s": 2}"#).unwrap();
    let wide = fit.predict(&[("new.csv", "g,u,s\n0,a,1\n1,b,2\n0,c,3\n")]).unwrap();
    assert_eq!((wide.array("u"), wide.array("s")), (&[7.0, 8.0][..], &[2.0][..]));
    let json = |text| fit.predict(&[("new.json", text)]);
    let grown = json(r#"{"g": [2], "u": [1, 2, 3], "s": 4}"#).unwrap();
    assert_eq!((grown.size("k"), grown.array("s")), (3, &[4.0][..]));
    says(json(r#"{"g": [2]}"#), &["size 3", "fitted `u`"]);
    says(json(r#"{"g": [0], "u": [1]}"#), &["size 2 in the fit", "size 1 in `u`"]);
}

#[test]
fn a_joined_variable_merges_old_and_new() {
    let case = Case::default().labels("town row", "town").data("size town").by("town");
    let fit = case.fit(&[("d.csv", "town\nb\nc\n"), ("towns.csv", "town,size\nb,2\nc,3\n")]);
    let (fit, rows) = (fit.unwrap(), ("new.csv", "town\na\nc\n"));
    let new = fit.predict(&[rows, ("more.csv", "town,size\nc,30\na,10\n")]).unwrap();
    assert_eq!(new.array("size"), [2.0, 30.0, 10.0]);
    assert_eq!(fit.predict(&[("new.csv", "town\nc\n")]).unwrap().array("size"), [2.0, 3.0]);
    let wide = fit.predict(&[("new.csv", "town,size\nc,8\nc,9\n")]).unwrap();
    assert_eq!(wide.array("size"), [2.0, 3.0]);
    says(fit.predict(&[rows]), &["`size`", "`a`"]);
}

#[test]
fn wildcards_keep_their_fitted_columns() {
    let case = Case::default().data("x row feature").columns(&["d.csv:pc*"]).data("y row").real();
    let fit = case.csv("pc1,pc2,y\n1,2,3\n").unwrap();
    let new = fit.predict(&[("new.csv", "pc3,PC2,pc1\n30,20,10\n")]).unwrap();
    assert_eq!(new.array("x"), [10.0, 20.0]);
    assert_eq!(new.labels("feature"), ["pc1", "pc2"]);
    says(fit.predict(&[("new.csv", "pc1,pc3\n1,3\n")]), &["pc2", "did you mean"]);
}
