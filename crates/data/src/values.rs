//! Arrays that a program hands over.

use std::sync::Arc;

/// An array of numbers or labels, made with `into()` from a scalar, a vector, a slice, an array,
/// or rows of those. Not-a-number marks an unobserved cell.
#[derive(Clone, Debug)]
pub struct Values {
    pub(crate) shape: Vec<usize>,
    pub(crate) contents: Contents,
}

#[derive(Clone, Debug)]
pub(crate) enum Contents {
    Numbers(Arc<Vec<f64>>),
    Text(Vec<String>),
    /// Rows of which this one is the first to differ in length.
    Ragged(usize),
}

impl Values {
    /// Row-major `values`, with the size of each axis in `shape`.
    pub fn shaped(shape: impl AsRef<[usize]>, values: Vec<f64>) -> Self {
        Self { shape: shape.as_ref().to_vec(), contents: Contents::Numbers(Arc::new(values)) }
    }

    fn reshaped(self, shape: &[usize]) -> Self {
        Self { shape: shape.to_vec(), ..self }
    }

    fn from_rows<T: Element>(rows: &[impl AsRef<[T]>]) -> Self {
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        let shape = vec![rows.len(), width];
        if let Some(row) = rows.iter().position(|row| row.as_ref().len() != width) {
            return Self { shape, contents: Contents::Ragged(row) };
        }
        T::vector(rows.iter().flat_map(AsRef::as_ref).cloned().collect()).reshaped(&shape)
    }
}

/// A number or a label: what [`Values`] are made of.
pub trait Element: Clone {
    /// An array of one axis.
    fn vector(elements: Vec<Self>) -> Values;
}

impl Element for f64 {
    fn vector(elements: Vec<Self>) -> Values {
        Values::shaped([elements.len()], elements)
    }
}

impl Element for String {
    fn vector(elements: Vec<Self>) -> Values {
        Values { shape: vec![elements.len()], contents: Contents::Text(elements) }
    }
}

macro_rules! elements {
    ($($from:ty => $convert:expr),*) => {$(
        impl Element for $from {
            fn vector(elements: Vec<Self>) -> Values {
                Element::vector(elements.into_iter().map($convert).collect())
            }
        }
    )*};
}

elements!(f32 => f64::from, i32 => f64::from, u32 => f64::from, bool => f64::from);
elements!(i64 => |n| n as f64, u64 => |n| n as f64, usize => |n| n as f64, &str => String::from);

impl<T: Element> From<T> for Values {
    fn from(scalar: T) -> Self {
        T::vector(vec![scalar]).reshaped(&[])
    }
}

impl<T: Element> From<Vec<T>> for Values {
    fn from(elements: Vec<T>) -> Self {
        T::vector(elements)
    }
}

macro_rules! conversions {
    ($convert:expr; $($from:ty $(where $($length:ident)+)?),*) => {$(
        impl<T: Element $($(, const $length: usize)+)?> From<$from> for Values {
            fn from(elements: $from) -> Self {
                $convert(&elements[..])
            }
        }
    )*};
}

conversions!(|all: &[T]| T::vector(all.to_vec()); &[T], &Vec<T>, [T; N] where N, &[T; N] where N);
conversions!(Self::from_rows; Vec<Vec<T>>, &Vec<Vec<T>>, &[Vec<T>]);
conversions!(Self::from_rows; Vec<[T; N]> where N, &Vec<[T; N]> where N, &[[T; N]] where N);
conversions!(Self::from_rows; [[T; N]; M] where N M, &[[T; N]; M] where N M);
