//! Draws of counts. Arguments that are out of range give not-a-number.

use priory_graph::{Expr, Function, Noise, Range, Real, ShapeError, Signature, Stream, Tile};
use rand::Rng;
use rand_distr::{Binomial, Poisson};

use super::axes::last;

/// Past this, double precision cannot count.
const MAX_COUNT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

pub fn poisson_draw(rate: &Expr, noise: &mut Noise) -> Expr {
    Expr::apply(CountDraws { name: noise.name(), kind: Kind::Poisson }, [rate.clone()])
}

pub fn binomial_draw(trials: &Expr, p: &Expr, noise: &mut Noise) -> Expr {
    Expr::apply(
        CountDraws { name: noise.name(), kind: Kind::Binomial },
        [trials.clone(), p.clone()],
    )
}

pub fn multinomial_draw(trials: &Expr, p: &Expr, noise: &mut Noise) -> Expr {
    let kind = Kind::Multinomial(last(p));
    Expr::apply(CountDraws { name: noise.name(), kind }, [trials.clone(), p.clone()])
}

fn poisson(rate: f64, stream: &mut Stream) -> f64 {
    if rate == 0.0 || rate > MAX_COUNT {
        return rate;
    }
    Poisson::new(rate).map_or(f64::NAN, |law| stream.sample(law))
}

fn binomial(trials: f64, p: f64, stream: &mut Stream) -> f64 {
    match Binomial::new(trials as u64, p) {
        Ok(law) if (0.0..=MAX_COUNT).contains(&trials) => stream.sample(law) as f64,
        _ => f64::NAN,
    }
}

/// Each category takes a binomial share of the trials that the later ones left.
fn multinomial<T: Real>(mut trials: f64, p: &[T], counts: &mut [T], stream: &mut Stream) {
    let mut mass = T::ZERO;
    for (up_to, &p) in counts.iter_mut().zip(p) {
        mass += p;
        *up_to = mass;
    }
    for (slot, &p) in counts.iter_mut().zip(p).rev() {
        let share = if p == T::ZERO { p } else { p / *slot };
        let count = binomial(trials, share.to_f64(), stream);
        (*slot, trials) = (T::of(count), trials - count);
    }
}

enum Kind {
    Poisson,
    Binomial,
    Multinomial(Range),
}

struct CountDraws {
    name: u64,
    kind: Kind,
}

impl Function for CountDraws {
    fn name(&self) -> &str {
        "count_draw"
    }

    fn signature(&self, _: &[&[Range]]) -> Result<Signature, ShapeError> {
        let (consumes, produces) = match self.kind {
            Kind::Poisson => (vec![0], vec![]),
            Kind::Binomial => (vec![0, 0], vec![]),
            Kind::Multinomial(categories) => (vec![0, 1], vec![categories]),
        };
        Ok(Signature { consumes, produces })
    }

    fn is_differentiable(&self, _: usize) -> bool {
        false
    }

    fn is_random(&self) -> bool {
        true
    }

    fn forward<T: Real>(&self, tile: &Tile<T>, result: &mut [T], _: &mut [T]) {
        let (streams, width) = (tile.stream.child(self.name), result.len() / tile.items);
        for (item, counts) in result.chunks_exact_mut(width).enumerate() {
            let stream = &mut streams.child((tile.first + item) as u64);
            let scalar = |operand| tile.item(operand, item)[0].to_f64();
            match self.kind {
                Kind::Poisson => counts[0] = T::of(poisson(scalar(0), stream)),
                Kind::Binomial => counts[0] = T::of(binomial(scalar(0), scalar(1), stream)),
                Kind::Multinomial(_) => multinomial(scalar(0), tile.item(1, item), counts, stream),
            }
        }
    }
}
