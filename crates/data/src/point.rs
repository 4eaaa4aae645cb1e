//! Named values for variables that are not data.

use std::collections::HashMap;
use std::sync::Arc;

use priory_graph::{Binding, Model, Var};

use crate::array::Array;
use crate::cells::Content;
use crate::formats::{Store, given};
use crate::input::{axes, read_groups};
use crate::locate::{Catalogue, Column, Need};
use crate::names::suggest;
use crate::{Data, DataError, Result};

pub fn read(
    data: &Data,
    model: &Model,
    binding: &Binding,
    vars: &[Var],
) -> Result<HashMap<Var, Vec<f64>>> {
    let names: Vec<&str> = vars.iter().map(|&var| model.name(var)).collect();
    let unexpected =
        |place, name: &str| DataError::Unexpected { place, advice: suggest(name, &names) };
    let mut stores = data.open(&names.iter().map(|&name| name.into()).collect::<Vec<_>>())?;
    let located = locate(model, &stores, vars)?;
    for (store, keys) in stores.iter().enumerate() {
        for (key, name) in keys.keys().iter().enumerate() {
            let is_used = located.iter().any(|(_, columns)| columns[0] == Column { store, key });
            if !is_used && !name.is_empty() {
                return Err(unexpected(keys.describe(key), name));
            }
        }
    }
    let groups: Vec<_> = located.iter().map(|(_, at)| (&at[..], Content::Numbers)).collect();
    let found = located.iter().map(|&(var, _)| var);
    let mut arrays: HashMap<Var, Array> = found.zip(read_groups(&mut stores, &groups)?).collect();
    for (&var, values) in &data.given {
        let name = model.name(var);
        if !vars.contains(&var) {
            return Err(unexpected(format!("the array given for `{name}`"), name));
        }
        arrays.insert(var, given(name, values, Content::Numbers)?);
    }
    let present = vars.iter().filter_map(|var| arrays.remove_entry(var));
    present.map(|(var, array)| Ok((var, fill(model, binding, var, array)?))).collect()
}

fn locate(
    model: &Model,
    stores: &[Box<dyn Store>],
    vars: &[Var],
) -> Result<Vec<(Var, Vec<Column>)>> {
    let need = |&var: &Var| {
        let variable = model.name(var);
        Need { var, variable, names: vec![variable.to_owned()], join: None }
    };
    let needs: Vec<Need> = vars.iter().map(need).collect();
    let catalogue = Catalogue::new(stores, &needs, false);
    let present = needs.iter().filter(|need| catalogue.offers(need, &[]));
    present.map(|need| Ok((need.var, catalogue.locate(need, &[])?.columns))).collect()
}

/// A value for every element of `var`.
fn fill(model: &Model, binding: &Binding, var: Var, mut array: Array) -> Result<Vec<f64>> {
    let (name, shape) = (model.name(var), binding.sizes.shape(var.ranges()));
    let problem = format!("cannot be a value of `{name}`, which must be a finite number");
    array.refuse(|value| !value.is_finite(), problem)?;
    let is_single = array.shape.is_empty() || array.origin().lines.is_some() && array.rows() == 1;
    if is_single {
        return Ok(vec![array.values[0]; binding.sizes.count(var.ranges())]);
    }
    if !array.fit_rank(shape.len()) || array.shape != shape {
        let axes = axes(model, var.ranges());
        return Err(array.misshapen(format!("`{name}` is {axes}, with the shape {shape:?}")));
    }
    Ok(Arc::unwrap_or_clone(array.values))
}
