//! The built-in families, one a file.

mod bernoulli;
mod gamma;
mod half_normal;
mod normal;
mod poisson;

pub use bernoulli::Bernoulli;
pub use gamma::Gamma;
pub use half_normal::HalfNormal;
pub use normal::Normal;
pub use poisson::Poisson;
use priory_graph::{Distribution, Registry};

/// Adds every built-in distribution to `registry`.
pub fn register(registry: &mut Registry) {
    add(registry, [Bernoulli::P, Bernoulli::Logit, Bernoulli::Probit]);
    add(registry, [Gamma::Rate, Gamma::Scale]);
    add(registry, [HalfNormal]);
    add(registry, [Normal::Sd, Normal::Variance, Normal::Precision]);
    add(registry, [Poisson::Rate, Poisson::LogRate]);
}

fn add(registry: &mut Registry, family: impl IntoIterator<Item = impl Distribution>) {
    family.into_iter().for_each(|distribution| registry.add_distribution(distribution));
}
