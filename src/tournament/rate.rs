//! Tiebreak rates as exact fractions, since rounding misorders players who are tied.

use std::cmp::Ordering;

use num_rational::BigRational;

#[derive(Debug, Clone, Copy)]
pub struct Fraction {
    pub over: u32,
    pub under: u32,
}

impl Fraction {
    pub fn value(self) -> f64 {
        f64::from(self.over) / f64::from(self.under.max(1))
    }

    /// This fraction, or the floor if it is below that or has nothing under it.
    pub fn at_least(self, floor: Fraction) -> Fraction {
        let below = u64::from(self.over) * u64::from(floor.under) < u64::from(floor.over) * u64::from(self.under);
        if below || self.under == 0 { floor } else { self }
    }
}

/// The mean of one or more fractions.
#[derive(Debug, Clone)]
pub struct Rate {
    parts: Vec<Fraction>,
    value: f64,
}

impl Rate {
    /// With no parts, the rate is the floor.
    pub fn mean(parts: impl IntoIterator<Item = Fraction>, floor: Fraction) -> Self {
        let mut parts: Vec<Fraction> = parts.into_iter().map(|part| part.at_least(floor)).collect();
        if parts.is_empty() {
            parts.push(floor);
        }
        Self { value: parts.iter().map(|part| part.value()).sum::<f64>() / parts.len() as f64, parts }
    }

    pub fn value(&self) -> f64 {
        self.value
    }

    fn exact(&self) -> BigRational {
        let sum: BigRational =
            self.parts.iter().map(|part| BigRational::new(part.over.into(), part.under.into())).sum();
        sum / BigRational::from_integer(self.parts.len().into())
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        // Far more than the rounding error of any sum here, so a larger gap is real.
        const CLEAR_GAP: f64 = 1e-9;
        let same = |(one, other): (&Fraction, &Fraction)| (one.over, one.under) == (other.over, other.under);
        if (self.value - other.value).abs() > CLEAR_GAP {
            self.value.total_cmp(&other.value)
        } else if self.parts.len() == other.parts.len() && self.parts.iter().zip(&other.parts).all(same) {
            Ordering::Equal
        } else {
            self.exact().cmp(&other.exact())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rate(parts: &[(u32, u32)]) -> Rate {
        Rate::mean(parts.iter().map(|&(over, under)| Fraction { over, under }), Fraction { over: 0, under: 1 })
    }

    #[test]
    fn equal_rates_tie_although_their_floats_differ() {
        let (one, other) = (rate(&[(1, 10), (2, 10)]), rate(&[(3, 10), (0, 10)]));
        assert_ne!(one.value().to_bits(), other.value().to_bits());
        assert_eq!(one.compare(&other), Ordering::Equal);
    }

    #[test]
    fn a_gap_too_small_for_floats_still_orders() {
        assert_eq!(rate(&[(99_999, 100_000)]).compare(&rate(&[(99_998, 99_999)])), Ordering::Greater);
    }
}
