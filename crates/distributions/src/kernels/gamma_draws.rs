//! Reparameterised draws from the gamma distribution with scale 1.

use priory_functions::{exp, log};
use priory_graph::{Expr, Function, Noise, Range, Real, ShapeError, Signature, Stream, Tile};
use priory_numerics::{special, vectorize};

/// A draw for each element of `shape`.
pub fn gamma_draw(shape: &Expr, noise: &mut Noise) -> Expr {
    let (draw, log_factor) = boosted(shape, noise);
    draw * exp(log_factor)
}

/// The logarithm of a draw, which a tiny shape cannot make underflow.
pub fn log_gamma_draw(shape: &Expr, noise: &mut Noise) -> Expr {
    let (draw, log_factor) = boosted(shape, noise);
    log(draw) + log_factor
}

/// A shape below 1 is raised by 1, and its draw multiplied by `uniform ^ (1 / shape)`.
fn boosted(shape: &Expr, noise: &mut Noise) -> (Expr, Expr) {
    let is_small = shape.less_than(1);
    let draw = Expr::apply(GammaDraws { name: noise.name() }, [shape + &is_small]);
    if shape.as_number().is_some_and(|shape| shape >= 1.0) {
        return (draw, 0.into());
    }
    (draw, log(noise.over(shape.ranges()).uniform()) * (is_small / shape))
}

/// An attempt succeeds at least 19 times in 20.
const MAX_ATTEMPTS: u64 = 32;

/// One attempt by the method of Marsaglia and Tsang (2000). A rejection is `−shape`.
#[inline(always)]
fn attempt<T: Real>(shape: T, [normals, uniforms]: [Stream; 2], position: u64) -> T {
    let (normal, uniform): (T, T) = (normals.normal(position), uniforms.uniform(position));
    let (centre, three) = (shape - T::of(1.0 / 3.0), T::of(3.0));
    let step = normal / (three * centre.sqrt());
    // `1 − v + ln v` for `v = (1 + step)³`, in a form that keeps its digits for a huge shape.
    let bend = three * (step.ln_1p() - step) - step * step * (three + step);
    let draw = centre * (T::ONE + step) * (T::ONE + step) * (T::ONE + step);
    if uniform.ln() < centre.mul_add(bend, T::of(0.5) * normal * normal) { draw } else { -shape }
}

/// Draws for shapes of 1 or more.
struct GammaDraws {
    name: u64,
}

impl Function for GammaDraws {
    fn name(&self) -> &str {
        "gamma_draw"
    }

    fn signature(&self, _: &[&[Range]]) -> Result<Signature, ShapeError> {
        Ok(Signature { consumes: vec![0], produces: Vec::new() })
    }

    fn is_differentiable(&self, _: usize) -> bool {
        true
    }

    fn is_random(&self) -> bool {
        true
    }

    fn forward<T: Real>(&self, tile: &Tile<T>, result: &mut [T], _: &mut [T]) {
        match tile.operands[0] {
            &[shape] => result.fill(shape),
            shapes => result.copy_from_slice(shapes),
        }
        let own = tile.stream.child(self.name);
        let streams = |round: u64| [own.child(2 * round), own.child(2 * round + 1)];
        let (first_round, first) = (streams(0), tile.first as u64);
        vectorize(
            #[inline(always)]
            || {
                for (i, slot) in result.iter_mut().enumerate() {
                    let shape = if *slot >= T::ONE { *slot } else { T::NAN };
                    *slot = attempt(shape, first_round, first + i as u64);
                }
                for (i, slot) in result.iter_mut().enumerate() {
                    let mut round = 1;
                    while *slot < T::ZERO && round < MAX_ATTEMPTS {
                        *slot = attempt(-*slot, streams(round), first + i as u64);
                        round += 1;
                    }
                }
            },
        );
    }

    /// The draw moves with the shape so as to keep its tail probabilities (Figurnov, Mohamed and
    /// Mnih, 2018).
    fn backward<T: Real>(
        &self,
        tile: &Tile<T>,
        result: &[T],
        adjoint: &[T],
        gradients: &mut [&mut [T]],
        _: &mut [T],
    ) {
        for (item, (draw, adjoint)) in result.iter().zip(adjoint).enumerate() {
            let at = tile.span(0, item).start;
            let [lower, _] = special::gamma_tails(tile.operands[0][at].to_f64(), draw.to_f64());
            gradients[0][at] += adjoint.weigh(T::of(-lower.slopes[0] / lower.slopes[1]));
        }
    }
}
