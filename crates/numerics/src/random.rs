//! Random numbers that depend on a key and a position, never on who asks first.

use rand::RngCore;

use crate::{Real, vectorize};

/// An endless sequence of random numbers that can be read at any position.
///
/// It is the SplitMix64 generator (Steele, Lea and Flood, 2014), whose `n`th output is a hash of
/// `n`. Streams for steps, variables and rows come from [`child`](Self::child).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stream(u64);

const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline(always)]
fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

impl Stream {
    /// The stream of a seed.
    pub fn new(seed: u64) -> Self {
        Self(0).child(seed)
    }

    /// An independent stream for each `name`.
    #[inline(always)]
    pub fn child(self, name: u64) -> Self {
        Self(mix(!self.bits(name)))
    }

    /// The 64 random bits at `position`.
    #[inline(always)]
    pub fn bits(self, position: u64) -> u64 {
        mix(self.0.wrapping_add(position.wrapping_mul(GOLDEN_GAMMA)))
    }

    /// A uniform draw, strictly between 0 and 1.
    #[inline(always)]
    pub fn uniform<T: Real>(self, position: u64) -> T {
        T::open_unit(self.bits(position))
    }

    /// A standard normal draw, by the Box–Muller transform.
    #[inline(always)]
    pub fn normal<T: Real>(self, position: u64) -> T {
        let bits = self.bits(2 * position);
        // Single precision needs only half of the bits for each of its two uniforms.
        let more = if T::DOUBLE { self.bits(2 * position + 1) } else { bits << 32 };
        (T::of(-2.0) * T::open_unit(bits).ln()).sqrt() * T::open_unit(more).sin_turns()
    }

    /// Fills `draws` with the standard normal draws from position `first` on.
    pub fn fill_normal<T: Real>(self, first: usize, draws: &mut [T]) {
        vectorize(
            #[inline(always)]
            || {
                for (i, draw) in draws.iter_mut().enumerate() {
                    *draw = self.normal((first + i) as u64);
                }
            },
        );
    }

    /// Fills `draws` with the uniform draws from position `first` on.
    pub fn fill_uniform<T: Real>(self, first: usize, draws: &mut [T]) {
        vectorize(
            #[inline(always)]
            || {
                for (i, draw) in draws.iter_mut().enumerate() {
                    *draw = self.uniform((first + i) as u64);
                }
            },
        );
    }
}

/// Reads the stream in order, for samplers that take as many numbers as they need.
impl RngCore for Stream {
    #[inline]
    fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN_GAMMA);
        mix(self.0)
    }

    #[inline]
    fn next_u32(&mut self) -> u32 {
        (self.next_u64() >> 32) as u32
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        rand::rand_core::impls::fill_bytes_via_next(self, bytes);
    }
}
