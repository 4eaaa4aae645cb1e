//! The draws behind the reference tables, exactly as `reference/generate.py` makes them.

/// Nearly standard normal: twelve uniforms from a congruential generator.
fn noise() -> impl Iterator<Item = f64> {
    let mut state = 1_u64;
    std::iter::repeat_with(move || {
        (0..12).fold(-6.0, |total, _| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            total + (state >> 11) as f64 / (1_u64 << 53) as f64
        })
    })
}

/// An AR(1) series, distorted according to `kind` and cut into chains.
pub fn draws(kind: &str, chains: usize, length: usize) -> Vec<f64> {
    let persistence = match kind {
        "independent" => 0.0,
        "sticky" => 0.995,
        "antithetic" => -0.9,
        _ => 0.6,
    };
    let mut x = 0.0;
    let draw = |(index, shock): (usize, f64)| {
        x = persistence * x + shock;
        match kind {
            "shifted" => x + (index / length) as f64,
            "stuck" if index < length => 0.25,
            "heavy" => shock / x,
            "ties" => x.floor() * 0.7,
            "binary" => f64::from(x > 1.0),
            "close" => 1.0 + x * 1e-3 * (index % 2) as f64 + shock * 1e-14,
            "constant" => 2.5,
            "nan" if index == 1 => f64::NAN,
            "infinite" if index == 1 => f64::INFINITY,
            _ => x,
        }
    };
    noise().take(chains * length).enumerate().map(draw).collect()
}
