//! What a law may be unable to do.

use thiserror::Error;

/// Why a law has no density, or no draws.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum LawError {
    /// A draw from a distribution that has none, such as an improper one.
    #[error("`{distribution}` cannot be drawn from: use a proper distribution in its place")]
    NoDraws {
        /// The name of the distribution.
        distribution: String,
    },
    /// Truncation or censoring of a distribution that does not state its tails.
    #[error("`{distribution}` has no distribution function, so it cannot be truncated or censored")]
    NoTails {
        /// The name of the distribution.
        distribution: String,
    },
    /// A constraint to which the distribution cannot be renormalised.
    #[error(
        "`{distribution}` cannot be constrained to be {must_be}: \
        use a distribution with that support, or `Flat`"
    )]
    Constraint {
        /// The name of the distribution.
        distribution: String,
        /// The constraint in words.
        must_be: &'static str,
    },
}
