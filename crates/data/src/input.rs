//! Reads every data variable that is present, with one pass over each file.

use priory_graph::{Meaning, Model, Range, Role, Source, Var};

use crate::array::Array;
use crate::bind::Context;
use crate::cells::Content;
use crate::formats::{Request, Store, given};
use crate::join::Join;
use crate::locate::{Catalogue, Column, Location, Need};
use crate::names::{folded, is_wildcard, matches, split_file, suggest, trimmed};
use crate::{Data, DataError, Result};

/// A data variable and what was read for it, with as many axes as it has ranges.
pub struct Input {
    pub var: Var,
    pub array: Array,
    pub join: Option<Join>,
    /// The names of its columns, if they label its last range.
    pub columns: Option<Vec<String>>,
}

/// The data variables of `model`, and where each says it is.
pub fn sources(model: &Model) -> impl Iterator<Item = (Var, &Source)> {
    model.variables().filter_map(|variable| match &variable.role {
        Role::Data(source) => Some((variable.var, source)),
        _ => None,
    })
}

/// The inputs, in the order of their declarations.
pub fn read(data: &Data, context: &Context) -> Result<Vec<Input>> {
    let model = context.model;
    if let Some(&var) = data.given.keys().find(|&&var| !model.is_data(var)) {
        let names: Vec<&str> = sources(model).map(|(var, _)| model.name(var)).collect();
        let place = format!("the array given for `{}`", model.name(var));
        return Err(DataError::Unexpected { place, advice: suggest(model.name(var), &names) });
    }
    let sought = sources(model).filter(|(var, _)| !data.given.contains_key(var));
    let needs: Vec<Need> = sought.map(|(var, source)| need(context, var, source)).collect();
    let joins = needs.iter().filter_map(|need| need.join.map(String::from));
    let wanted: Vec<String> = needs.iter().flat_map(|n| n.names.clone()).chain(joins).collect();
    let mut stores = data.open(&wanted)?;
    let located = locate(context, &stores, &needs)?;

    let mut groups: Vec<(&[Column], Content)> = Vec::new();
    for (var, location) in &located {
        groups.push((&location.columns, content(*var)));
        groups.extend(location.join.as_ref().map(|c| (std::slice::from_ref(c), Content::Labels)));
    }
    let mut arrays = read_groups(&mut stores, &groups)?.into_iter();
    let mut located = located.iter().peekable();
    let mut inputs = Vec::new();
    for (var, source) in sources(model) {
        let mut input = if let Some(values) = data.given.get(&var) {
            let array = given(model.name(var), values, content(var))?;
            Input { var, array, join: None, columns: None }
        } else if let Some((_, location)) = located.next_if(|(found, _)| *found == var) {
            let mut next = || arrays.next().expect("one array for each group");
            let (array, join) = (next(), location.join.map(|_| Join::new(next())));
            let name = |c: &Column| trimmed(&stores[c.store].keys()[c.key]).to_owned();
            let columns = names_columns(var, source) && array.width() == location.columns.len();
            let columns = columns.then(|| location.columns.iter().map(name).collect());
            Input { var, array, join, columns }
        } else {
            continue;
        };
        match fit_axes(model, &mut input) {
            // A column that varies is not the fitted scalar, whatever its name.
            Err(DataError::Value { .. }) if context.kept(var).is_some() => {}
            fitted => inputs.push(fitted.map(|()| input)?),
        }
    }
    Ok(inputs)
}

/// One array for each group of columns.
pub fn read_groups(
    stores: &mut [Box<dyn Store>],
    groups: &[(&[Column], Content)],
) -> Result<Vec<Array>> {
    let mut parts: Vec<Vec<(usize, Array)>> = groups.iter().map(|_| Vec::new()).collect();
    for (index, store) in stores.iter_mut().enumerate() {
        let (mut slots, mut requests) = (Vec::new(), Vec::new());
        for (group, &(columns, content)) in groups.iter().enumerate() {
            let runs = columns.chunk_by(|a, b| a.store == b.store).enumerate();
            for (order, run) in runs.filter(|(_, run)| run[0].store == index) {
                slots.push((group, order));
                requests.push(Request { keys: run.iter().map(|c| c.key).collect(), content });
            }
        }
        if !requests.is_empty() {
            for ((group, order), array) in slots.into_iter().zip(store.read(&requests)?) {
                parts[group].push((order, array));
            }
        }
    }
    let assemble = |mut parts: Vec<(usize, Array)>| {
        parts.sort_by_key(|&(order, _)| order);
        Array::beside(parts.into_iter().map(|(_, array)| array).collect())
    };
    parts.into_iter().map(assemble).collect()
}

fn content(var: Var) -> Content {
    if matches!(var.meaning(), Meaning::Label(_)) { Content::Labels } else { Content::Numbers }
}

/// Whether the variable is a matrix whose `from` names its columns.
fn names_columns(var: Var, source: &Source) -> bool {
    matches!(var.ranges(), [_, last] if !last.is_anonymous()) && !source.columns.is_empty()
}

fn need<'a>(context: &Context<'a>, var: Var, source: &'a Source) -> Need<'a> {
    let variable = context.model.name(var);
    let names = match &source.columns[..] {
        [] => vec![variable.to_owned()],
        names => fitted_columns(context, var, source).unwrap_or_else(|| names.to_vec()),
    };
    Need { var, variable, names, join: source.join.as_deref() }
}

/// The columns that a variable's wildcards matched in fitting, if they labelled its last range.
fn fitted_columns(context: &Context, var: Var, source: &Source) -> Option<Vec<String>> {
    let has_wildcard = source.columns.iter().any(|name| is_wildcard(name));
    let range = var.ranges().last().filter(|_| has_wildcard && names_columns(var, source))?;
    let name_of = |label: &String| {
        source.columns.iter().find_map(|name| {
            let (file, pattern) = split_file(name);
            let name = file.map_or_else(|| label.clone(), |file| format!("{file}:{label}"));
            matches(&folded(pattern), &folded(label)).then_some(name)
        })
    };
    let names: Vec<String> =
        context.fitted_labels(*range)?.iter().map(name_of).collect::<Option<_>>()?;
    Some(names).filter(|names| !names.is_empty())
}

/// Where each variable that is present is, in the order of `needs`.
fn locate(
    context: &Context,
    stores: &[Box<dyn Store>],
    needs: &[Need],
) -> Result<Vec<(Var, Location)>> {
    let catalogue = Catalogue::new(stores, needs, context.fitted.is_some());
    let find = |need: &Need, barred: &[usize]| {
        let is_absent = context.may_lack(need.var) && !catalogue.offers(need, barred);
        if is_absent { Ok(None) } else { catalogue.locate(need, barred).map(Some) }
    };
    // A table of new rows cannot also run over a fitted range, whatever its columns are called.
    let mut row_tables = Vec::new();
    for need in needs.iter().filter(|n| context.fitted.is_some() && context.is_over_rows(n.var)) {
        let columns = find(need, &[])?.into_iter().flat_map(|location| location.columns);
        row_tables.extend(columns.map(|c| c.store).filter(|&store| stores[store].is_table()));
    }
    row_tables.dedup();
    let mut located = Vec::new();
    for need in needs {
        let is_kept = context.kept(need.var).is_some() && !need.var.ranges().is_empty();
        let barred = if is_kept { &row_tables[..] } else { &[] };
        located.extend(find(need, barred)?.map(|location| (need.var, location)));
    }
    Ok(located)
}

/// Gives the array one axis for each of its variable's ranges.
fn fit_axes(model: &Model, Input { var, array, .. }: &mut Input) -> Result<()> {
    let (name, ranges) = (model.name(*var), var.ranges());
    if ranges.is_empty() && array.origin().lines.is_some() && array.width() == 1 {
        let first = array.values[0].to_bits();
        let problem = format!(
            "differs from the first row, but `{name}` is a scalar; for one value a row, declare \
             `{name}[row]`"
        );
        array.refuse(|value| value.to_bits() != first, problem)?;
        array.pick(vec![0]);
    }
    if array.fit_rank(ranges.len()) {
        return Ok(());
    }
    Err(array.misshapen(format!("`{name}` is {}", axes(model, ranges))))
}

/// `ranges` in words, to follow "is".
pub fn axes(model: &Model, ranges: &[Range]) -> String {
    let names: Vec<String> = ranges.iter().map(|&range| model.range_name(range)).collect();
    if ranges.is_empty() { "a scalar".into() } else { format!("over [{}]", names.join(", ")) }
}
