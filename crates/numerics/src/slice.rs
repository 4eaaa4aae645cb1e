//! Sums and updates of slices. They inline, so call them inside [`vectorize`](crate::vectorize).

use crate::Real;

/// Running sums kept apart, so that the order of additions is the same on every processor.
const LANES: usize = 16;

#[inline(always)]
fn collapse<T: Real>(mut lanes: [T; LANES]) -> T {
    for width in [8, 4, 2, 1] {
        for i in 0..width {
            lanes[i] += lanes[i + width];
        }
    }
    lanes[0]
}

/// The sum of `values`.
#[inline(always)]
pub fn sum<T: Real>(values: &[T]) -> T {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let rest = rest.iter().fold(T::ZERO, |sum, &x| sum + x);
    if chunks.is_empty() {
        return rest;
    }
    let mut lanes = [T::ZERO; LANES];
    for chunk in chunks {
        for i in 0..LANES {
            lanes[i] += chunk[i];
        }
    }
    // Seen together, the final additions would make the compiler use narrow vectors in the loop.
    collapse(std::hint::black_box(lanes)) + rest
}

/// The inner product of two slices of one length.
#[inline(always)]
pub fn dot<T: Real>(left: &[T], right: &[T]) -> T {
    let (left_chunks, left_rest) = left.as_chunks::<LANES>();
    let (right_chunks, right_rest) = right.as_chunks::<LANES>();
    let rest = left_rest.iter().zip(right_rest).fold(T::ZERO, |sum, (&a, &b)| a.mul_add(b, sum));
    if left_chunks.is_empty() {
        return rest;
    }
    let mut lanes = [T::ZERO; LANES];
    for (a, b) in left_chunks.iter().zip(right_chunks) {
        for i in 0..LANES {
            lanes[i] = a[i].mul_add(b[i], lanes[i]);
        }
    }
    collapse(std::hint::black_box(lanes)) + rest
}

/// `target += values`.
#[inline(always)]
pub fn add<T: Real>(target: &mut [T], values: &[T]) {
    for (target, &value) in target.iter_mut().zip(values) {
        *target += value;
    }
}

/// `target += factor * values`.
#[inline(always)]
pub fn add_scaled<T: Real>(target: &mut [T], factor: T, values: &[T]) {
    for (target, &value) in target.iter_mut().zip(values) {
        *target = factor.mul_add(value, *target);
    }
}
