//! Sizes, labels, positions, joins and supports.

use priory_data::{Data, Purpose};
use priory_graph::Support;

use crate::fixture::{Case, law, says, with_files};

#[test]
fn labels_are_shared_and_ordered() {
    let case = Case::default().labels("a game", "player").labels("b game", "player");
    let bound = case.csv("a,b\n10,9\n-1, 10.0\n").unwrap();
    assert_eq!(bound.labels("player"), ["-1", "9", "10"]);
    assert_eq!((bound.array("a"), bound.array("b")), (&[2.0, 0.0][..], &[1.0, 2.0][..]));
    assert_eq!(case.csv("a,b\n10,9\nNA,9\n").unwrap().labels("player"), ["10", "9", "NA"]);
    says(case.csv("a,b\nx,y\nx,\n"), &["line 3, column `b`", "empty"]);
    let observed = Case::default().labels("c row", "class").category("class");
    assert_eq!(observed.csv("id,c\n1,b\n2,\n3,a\n").unwrap().shown("c"), "[1.0, NaN, 0.0]");
}

#[test]
fn an_array_over_labels_needs_a_join_unless_they_count() {
    let case = Case::default().labels("g row", "group").data("u group");
    assert_eq!(case.json(r#"{"g": [2, 1, 2], "u": [5, 6]}"#).unwrap().array("u"), [5.0, 6.0]);
    says(case.json(r#"{"g": [3, 1], "u": [5, 6]}"#), &["`u`", "`by"]);
    says(case.json(r#"{"g": [1, 2], "u": [5, 6, 7]}"#), &["size 2", "`g`", "size 3", "`u`"]);
}

#[test]
fn sizes_must_exist_and_agree() {
    let case = Case::default().data("x row").data("y row");
    says(case.json(r#"{"x": [1, 2], "y": [1]}"#), &["`row`", "2 in `x`", "1 in `y`"]);
    says(Case::default().fixed("k", 3).data("x k").csv("x\n1\n"), &["3 in the model", "`x`"]);
    says(Case::default().data("x row").param("w k").csv("x\n1\n"), &["nothing sizes", "`k`"]);
    says(Case::default().fixed("k", 1 << 40).bind(&Data::new(), Purpose::Fit), &["`k`", "limit"]);
}

#[test]
fn sampling_may_leave_observations_out() {
    let case = Case::trial();
    with_files(&[("d.csv", "site,dose\na,1\n")], |data| {
        assert!(!case.bind(&data, Purpose::Sample).unwrap().has("yield"));
        says(case.bind(&data, Purpose::Fit), &["`yield`"]);
    });
    says(case.bind(&Data::new(), Purpose::Sample), &["`site`", "--data"]);
}

#[test]
fn positions_stay_inside_their_range_or_size_it() {
    let die = |base| Case::default().fixed("face", 6).positions("roll row", "face", base);
    says(die(0).csv("roll\n1\n6\n"), &["line 3", "`6`", "base 1"]);
    says(die(1).csv("roll\n0\n5\n"), &["line 2", "`0`", "base 0"]);
    says(die(1).csv("roll\n1.5\n"), &["1.5", "whole"]);
    assert!(!die(0).csv("roll\n0\n6\n").unwrap_err().to_string().contains("base"));

    let free = Case::default().positions("g row", "group", 1);
    let bound = free.csv("g\n4\n1\n").unwrap();
    assert_eq!((bound.size("group"), bound.array("g")), (4, &[4.0, 1.0][..]));
    says(free.csv("g\n0\n3\n"), &["base 0"]);
    says(free.csv("g\n1\n20240131\n"), &["line 3", "far past"]);
    let sized = free.data("u group");
    assert_eq!(sized.json(r#"{"g": [1], "u": [7, 8]}"#).unwrap().size("group"), 2);
    says(sized.json(r#"{"g": [3], "u": [7, 8]}"#), &["element [0]", "from 1 to 2"]);
}

#[test]
fn observations_lie_in_their_support() {
    let case = |law| Case::default().data("y row").observed(law);
    for (law, value) in [
        (law(Support::Binary), "2"),
        (law(Support::Count), "1.5"),
        (law(Support::UpTo(3.into())), "-1"),
        (law(Support::Positive), "-0.1"),
        (law(Support::Unit), "1.1"),
        (law(Support::Real).within(Support::Positive), "-2"),
    ] {
        says(case(law).csv(format!("y\n1\nNA\n{value}\n")), &["line 4", value, "must be"]);
    }
    let binary = case(law(Support::Binary));
    for text in ["y\n0\n1\n", "y\n-1\n+1\n", "y\nNo\nYES\n", "y\nFalse\ntrue\n"] {
        assert_eq!(binary.csv(text).unwrap().array("y"), [0.0, 1.0]);
    }
    says(binary.csv("y\n0\n1\n-1\n"), &["line 4", "line 2"]);
    let classes = Case::default().fixed("k", 2).data("y row").category("k");
    says(classes.csv("y\n1\n2\n"), &["line 3", "in k base 1"]);
}

#[test]
fn a_second_table_is_joined_on_its_labels() {
    let case = Case::default().labels("town row", "town").data("y row").real();
    let case = case.data("size town").by("town").labels("region town", "region").by("town");
    let fit = |towns: &str| {
        let towns = format!("town,size,region\n{towns}");
        case.fit(&[("d.csv", "town,y\nb,1\na,2\nb,3\n"), ("towns.csv", &towns)])
    };
    let bound = fit("z,NA,east\nb,20,north\na,10,south\n").unwrap();
    assert_eq!(bound.array("size"), [10.0, 20.0]);
    assert_eq!(bound.labels("region"), ["north", "south"]);
    assert_eq!(bound.array("region"), [1.0, 0.0]);
    says(fit("z,1,e\nb,NA,n\na,1,s\n"), &["towns.csv, line 3, column `size`"]);
    says(fit("a,1,n\nb,2,n\na,3,n\n"), &["line 4", "line 2", "`a`"]);
    says(fit("a,1,n\n"), &["no value for the label `b`", "towns.csv"]);
    says(fit("z,1,n\n"), &["towns.csv"]);
}

#[test]
fn joins_also_take_positions_or_make_their_own_labels() {
    let table = ("u.csv", "id,u\n2,20\n1,10\n");
    let case = Case::default().positions("g row", "group", 1).data("u group").by("id");
    assert_eq!(case.fit(&[("d.csv", "g\n2\n"), table]).unwrap().array("u"), [10.0, 20.0]);
    let bound = Case::default().data("u group").by("id").fit(&[table]).unwrap();
    assert_eq!(bound.labels("group"), ["1", "2"]);
    let tree = Case::default().labels("parent node", "node").by("id");
    assert_eq!(tree.csv("id,parent\nb,a\na,b\n").unwrap().array("parent"), [1.0, 0.0]);
}
