//! The operations that distributions, laws and transforms share.

pub mod axes;
pub mod counts;
pub mod gamma_draws;
pub mod logs;
pub mod matrix;
pub mod penalties;
pub mod pick;
pub mod place;
pub mod sort;
pub mod special;
