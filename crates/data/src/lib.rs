//! Files and arrays, bound to the data variables of a Priory model.
//!
//! ```
//! use priory_data::{Data, Purpose};
//! use priory_graph::Model;
//!
//! let mut model = Model::new();
//! let (row, site) = (model.range("row")?, model.range("site")?);
//! let site_of = model.labels("site_of", [row], site)?;
//! let dose = model.data("dose", [row])?;
//!
//! let data = Data::new().with(site_of, ["Oslo", "Bern", "Oslo"]).with(dose, [0.5, 1.0, 2.0]);
//! let binding = data.bind(&model, Purpose::Fit)?;
//! assert_eq!(*binding.labels[&site], ["Bern", "Oslo"]);
//! assert_eq!(*binding.arrays[&site_of], [1.0, 0.0, 1.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod array;
mod bind;
mod cells;
mod check;
mod data;
mod error;
mod formats;
mod input;
mod join;
mod labels;
mod locate;
mod names;
mod notation;
mod origin;
mod point;
mod ranges;
mod values;

pub use data::{Data, Purpose};
pub use error::DataError;
pub use values::{Element, Values};

/// The most elements that a range, or an array in a binary file, may have.
pub const MAX_ELEMENTS: usize = 1 << 31;

type Result<T, E = DataError> = std::result::Result<T, E>;
