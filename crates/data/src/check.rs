//! Checks values against what the model says of them, while their lines are still known.

use priory_graph::{Binding, Meaning, Model, Range, Support, Var};

use crate::array::Array;
use crate::{Result, labels};

/// Checks the `array` of `var`, and puts labels and binary values in the form that models read.
pub fn prepare(model: &Model, binding: &Binding, var: Var, array: &mut Array) -> Result<()> {
    let (name, support) = (model.name(var), model.observed_support(var));
    // One scan clears most arrays.
    if !array.values.iter().fold(true, |all, value| all & value.is_finite()) {
        if support.is_some() {
            array.refuse(f64::is_infinite, format!("is not finite, but `{name}` is observed"))?;
        } else {
            let problem = format!(
                "(or NA) leaves a gap in `{name}`, and only an observed variable may have gaps; \
                 fill it in, or remove the row"
            );
            array.refuse(f64::is_nan, problem)?;
        }
    }
    match (var.meaning(), support) {
        (Meaning::Label(range), _) => {
            let order = binding.labels.get(&range).map_or(&[][..], |labels| labels);
            let places = labels::positions(array, order);
            array.update(|code| places[code as usize].map_or(f64::NAN, |place| place as f64));
            array.labels = None;
        }
        (Meaning::Position(range, base), _) => positions(model, binding, var, array, range, base)?,
        (_, Some(Support::Category(range))) => positions(model, binding, var, array, range, 0)?,
        (_, Some(support)) => {
            if matches!(support, Support::Binary) {
                signs_to_bits(name, array)?;
            }
            within(&support, name, array)?;
        }
        (_, None) => {}
    }
    model.law(var).map_or(Ok(()), |law| within(&law.constraint, name, array))
}

/// Checks as much of `support` as is known without evaluating its bounds.
fn within(support: &Support, name: &str, array: &Array) -> Result<()> {
    let is_outside: fn(f64) -> bool = match support {
        Support::Binary => |value| value != 0.0 && value != 1.0,
        Support::Count | Support::UpTo(_) | Support::Counts(_) => {
            |value| value < 0.0 || value.fract() != 0.0
        }
        Support::Positive | Support::Simplex => |value| value < 0.0,
        Support::Unit => |value| !(0.0..=1.0).contains(&value),
        _ => return Ok(()),
    };
    let problem = format!("cannot be observed: `{name}` must be {}", support.describe());
    array.refuse(|value| !value.is_nan() && is_outside(value), problem)
}

fn signs_to_bits(name: &str, array: &mut Array) -> Result<()> {
    let first = |value: f64| array.values.iter().position(|&other| other == value);
    match (first(-1.0), first(0.0)) {
        (Some(minus), Some(zero)) => {
            let earlier = minus.min(zero);
            let (value, place) = (array.values[earlier], array.place(earlier));
            let problem =
                format!("cannot go with the {value} at {place}; write `{name}` as 0/1 or as -1/+1");
            return Err(array.fault(minus.max(zero), problem));
        }
        (Some(_), None) => array.update(|value| if value == -1.0 { 0.0 } else { value }),
        (None, _) => {}
    }
    Ok(())
}

fn positions(
    model: &Model,
    binding: &Binding,
    var: Var,
    array: &Array,
    range: Range,
    base: u32,
) -> Result<()> {
    let (name, target) = (model.name(var), model.range_name(range));
    let problem = format!("is not a whole number, so it is no position in `{target}`");
    array.refuse(|value| !value.is_nan() && value.fract() != 0.0, problem)?;

    let size = binding.sizes.of(range) as f64;
    let is_outside = |value: f64, base: f64| value < base || value >= base + size;
    let fits = |base: u32| !array.values.iter().any(|&value| is_outside(value, base.into()));
    if fits(base) {
        return Ok(());
    }
    let (first, other) = (f64::from(base), 1 - base);
    // A range that its largest position sized would grow to fit a base of 0.
    let starts_at_zero = array.values.iter().copied().reduce(f64::min) == Some(0.0);
    let mut problem =
        format!("is outside `{target}`, whose positions run from {base} to {}", first + size - 1.0);
    if fits(other) || base == 1 && starts_at_zero {
        problem +=
            &format!("; if `{name}` counts from {other}, declare it `in {target} base {other}`");
    }
    array.refuse(|value| is_outside(value, first), problem)
}
