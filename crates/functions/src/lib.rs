//! The built-in operators of Priory models. They use the same traits as a third party's.

mod along;
mod axes;
mod cholesky;
mod elementwise;
mod product;
mod reductions;

pub use axes::{broadcast_to, diag, eye, positions, transpose};
pub use cholesky::{cholesky, solve_lower};
pub use elementwise::{
    abs, cos, exp, expm1, log, log1p, pow, relu, sigmoid, sin, softplus, sqrt, square, tanh,
};
pub use product::{dot, vector_times_matrix};
pub use reductions::{cumsum, lag, logsumexp, mean, prod, softmax, standardize, sum};

use priory_graph::{Expr, Range, Registry, Slot};

/// Adds every built-in function to `registry`.
pub fn register(registry: &mut Registry) {
    type OfValue = fn(Expr) -> Expr;
    type AlongRange = fn(Expr, Range) -> Expr;
    let of_value: [(&str, OfValue); 17] = [
        ("abs", abs),
        ("cholesky", cholesky),
        ("cos", cos),
        ("diag", diag),
        ("exp", exp),
        ("expm1", expm1),
        ("log", log),
        ("log1p", log1p),
        ("relu", relu),
        ("sigmoid", sigmoid),
        ("sin", sin),
        ("softplus", softplus),
        ("sqrt", sqrt),
        ("square", square),
        ("standardize", standardize),
        ("tanh", tanh),
        ("transpose", transpose),
    ];
    let along_range: [(&str, AlongRange); 6] = [
        ("cumsum", cumsum),
        ("logsumexp", logsumexp),
        ("mean", mean),
        ("prod", prod),
        ("softmax", softmax),
        ("sum", sum),
    ];
    let (a, b, range) = (("a", Slot::Expr), ("b", Slot::Expr), ("range", Slot::Range));
    for (name, function) in of_value {
        registry.add_function(name, &[a], move |x| function(x.expr(0).clone()));
    }
    for (name, function) in along_range {
        registry.add_function(name, &[a, range], move |x| function(x.expr(0).clone(), x.range(1)));
    }
    let (by, fill) = (("by", Slot::Optional(1.0)), ("fill", Slot::Optional(0.0)));
    registry.add_function("^", &[a, b], |x| pow(x.expr(0), x.expr(1)));
    registry.add_function("@", &[a, b], |x| dot(x.expr(0), x.expr(1)));
    registry.add_function("eye", &[range], |x| eye(x.range(0)));
    registry.add_function("positions", &[range], |x| positions(x.range(0)));
    registry.add_function("size", &[range], |x| Expr::size(x.range(0)));
    registry.add_function("broadcast_to", &[a, ("ranges", Slot::Ranges)], |x| {
        broadcast_to(x.expr(0), x.ranges(1))
    });
    registry.add_function("lag", &[a, range, by, fill], |x| {
        lag(x.expr(0), x.range(1), x.expr(2), x.expr(3))
    });
    registry.add_function("solve_lower", &[a, b], |x| solve_lower(x.expr(0), x.expr(1)));
    registry.add_function("where", &[("condition", Slot::Expr), a, b], |x| {
        x.expr(0).select(x.expr(1), x.expr(2))
    });
}
