//! One NumPy array.

use std::io::{self, Read};
use std::sync::Arc;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use crate::array::Array;
use crate::cells::{Cells, Content, Flaw, convert};
use crate::notation::Notation;
use crate::origin::Origin;
use crate::{DataError, MAX_ELEMENTS, Result};

const MAX_HEADER_BYTES: usize = 4096;
const CHUNK_BYTES: usize = 1 << 17;
const UNSUPPORTED: &str =
    "only arrays of numbers, booleans or strings are supported; convert it with `astype`";

/// Reads an array from at most `length` bytes.
pub fn read(mut bytes: impl Read, length: u64, origin: Origin, content: Content) -> Result<Array> {
    let malformed = |problem: &str| DataError::malformed(&origin, problem);
    let damaged = |error: io::Error| malformed(&format!("the array cannot be read ({error})"));
    let header = header(&mut bytes).map_err(damaged)?;
    let DType::Plain(dtype) = header.dtype() else { return Err(malformed(UNSUPPORTED)) };
    let size = dtype.num_bytes().filter(|&size| size > 0).ok_or_else(|| malformed(UNSUPPORTED))?;
    if header.len() > MAX_ELEMENTS as u64 {
        return Err(DataError::TooLarge(origin.to_string()));
    }
    if header.len() == 0 {
        return Err(DataError::Empty(origin.to_string()));
    }
    if header.len().saturating_mul(size as u64) > length {
        let shape = header.shape();
        return Err(malformed(&format!("the shape {shape:?} claims more than the file holds")));
    }
    let shape: Vec<usize> = header.shape().iter().map(|&size| size as usize).collect();
    let is_big_endian = dtype.endianness() == Endianness::Big;
    let body = Body { bytes, count: header.len() as usize, size, is_big_endian };
    let is_fortran = header.order() == Order::Fortran && shape.len() > 1;
    let stored = || stored_positions(&shape, header.strides());

    if let kind @ (TypeChar::UnicodeStr | TypeChar::ByteStr) = dtype.type_char() {
        let mut all = Vec::new();
        body.chunks(|chunk| all.extend_from_slice(chunk)).map_err(damaged)?;
        let (mut cells, mut notation) = (Cells::new(content), Notation::default());
        let mut text = String::new();
        for (index, at) in stored().enumerate() {
            decode(&all[at * size..][..size], kind, is_big_endian, &mut text)
                .and_then(|()| cells.push_text(text.trim_end_matches('\0'), &mut notation))
                .map_err(|flaw| flaw.at(origin.element(index, &shape)))?;
        }
        return cells.finish(shape, vec![origin], &notation);
    }
    let numbers = body.numbers(dtype.type_char()).ok_or_else(|| malformed(UNSUPPORTED))?;
    let mut numbers = numbers.map_err(damaged)?;
    if is_fortran {
        numbers = stored().map(|at| numbers[at]).collect();
    }
    convert(Array::new(shape, Arc::new(numbers), vec![origin])?, content)
}

/// Reads the header, after checking what `npyz` would take on trust: its length, its nesting, and
/// that its numbers multiply without overflow.
fn header(bytes: &mut impl Read) -> io::Result<NpyHeader> {
    let mut header = vec![0; 12];
    bytes.read_exact(&mut header)?;
    let start = if header[6] == 1 { 10 } else { 12 };
    let length = header[8..start].iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte));
    if !header.starts_with(b"\x93NUMPY") || !(2..=MAX_HEADER_BYTES).contains(&length) {
        return Err(io::Error::other("it has no NumPy header"));
    }
    header.resize(start + length, 0);
    bytes.read_exact(&mut header[12..])?;
    let text = String::from_utf8_lossy(&header[start..]);
    if text.matches(['(', '[', '{']).count() > 2 || text.contains(['+', '-']) || text.contains("|O")
    {
        return Err(io::Error::other(UNSUPPORTED));
    }
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut numbers = words.filter(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    (numbers.try_fold(1u64, |product, word| product.checked_mul(word.parse::<u64>().ok()?.max(1))))
        .ok_or_else(|| io::Error::other("its shape is impossible"))?;
    NpyHeader::from_reader(&header[..])
}

/// For each element in row-major order, its position in the file.
fn stored_positions(shape: &[usize], strides: &[u64]) -> impl Iterator<Item = usize> {
    let (mut position, mut next) = (vec![0; shape.len()], 0);
    (0..shape.iter().product()).map(move |_: usize| {
        let current = next;
        for axis in (0..shape.len()).rev() {
            position[axis] += 1;
            next += strides[axis] as usize;
            if position[axis] < shape[axis] {
                break;
            }
            position[axis] = 0;
            next -= shape[axis] * strides[axis] as usize;
        }
        current
    })
}

/// Puts one fixed-width string into `text`.
fn decode(item: &[u8], kind: TypeChar, is_big_endian: bool, text: &mut String) -> Result<(), Flaw> {
    let flaw = || Flaw::Value(String::from_utf8_lossy(item).into(), "is not valid Unicode");
    text.clear();
    if kind == TypeChar::ByteStr {
        text.push_str(str::from_utf8(item).map_err(|_| flaw())?);
        return Ok(());
    }
    for &unit in item.as_chunks().0 {
        let code = if is_big_endian { u32::from_be_bytes(unit) } else { u32::from_le_bytes(unit) };
        text.push(char::from_u32(code).ok_or_else(flaw)?);
    }
    Ok(())
}

/// The `count` items of `size` bytes that follow a header.
struct Body<R> {
    bytes: R,
    count: usize,
    size: usize,
    is_big_endian: bool,
}

impl<R: Read> Body<R> {
    /// The items as numbers, if they are.
    fn numbers(self, kind: TypeChar) -> Option<io::Result<Vec<f64>>> {
        use TypeChar::{Bool, Float, Int, Uint};
        Some(match (kind, self.size) {
            (Float, 8) => self.widen(f64::from_le_bytes),
            (Float, 4) => self.widen(|item| f32::from_le_bytes(item).into()),
            (Float, 2) => self.widen(|item| half(u16::from_le_bytes(item))),
            (Int, 8) => self.widen(|item| i64::from_le_bytes(item) as f64),
            (Int, 4) => self.widen(|item| i32::from_le_bytes(item).into()),
            (Int, 2) => self.widen(|item| i16::from_le_bytes(item).into()),
            (Int, 1) => self.widen(|item| i8::from_le_bytes(item).into()),
            (Uint, 8) => self.widen(|item| u64::from_le_bytes(item) as f64),
            (Uint, 4) => self.widen(|item| u32::from_le_bytes(item).into()),
            (Uint, 2) => self.widen(|item| u16::from_le_bytes(item).into()),
            (Uint | Bool, 1) => self.widen(|[byte]| byte.into()),
            _ => return None,
        })
    }

    fn widen<const N: usize>(self, number: impl Fn([u8; N]) -> f64) -> io::Result<Vec<f64>> {
        let (mut numbers, is_big_endian) = (Vec::new(), self.is_big_endian);
        numbers.try_reserve_exact(self.count)?;
        self.chunks(|chunk| {
            let items = chunk.as_chunks_mut::<N>().0;
            if is_big_endian {
                items.iter_mut().for_each(|item| item.reverse());
            }
            numbers.extend(items.iter().map(|&item| number(item)));
        })?;
        Ok(numbers)
    }

    fn chunks(mut self, mut take: impl FnMut(&mut [u8])) -> io::Result<()> {
        let mut left = self.count * self.size;
        let mut buffer = vec![0; left.min(CHUNK_BYTES)];
        while left > 0 {
            let chunk = &mut buffer[..left.min(CHUNK_BYTES)];
            self.bytes.read_exact(chunk)?;
            left -= chunk.len();
            take(chunk);
        }
        // An archive verifies its checksum on the read that finds the end.
        match self.bytes.read(&mut [0])? {
            0 => Ok(()),
            _ => Err(io::Error::other("it is longer than its shape")),
        }
    }
}

/// The value of a 16-bit float.
fn half(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), f64::from(bits & 1023));
    let magnitude = match exponent {
        0 => fraction * 2f64.powi(-24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1024.0 + fraction) * 2f64.powi(exponent - 25),
    };
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}
