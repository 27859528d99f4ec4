//! Checks on the parameters of a distribution, which a NaN passes through without a trap.

/// Why a draw was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is outside its range.
    #[error("the {name} must be from {least:?} to {most:?}, not {value:?}")]
    Parameter {
        /// The parameter's name.
        name: &'static str,
        /// What it was.
        value: f64,
        /// The least it may be.
        least: f64,
        /// The most it may be.
        most: f64,
    },
    /// A range of integers holds none.
    #[error("there is no integer from {0} up to {1}")]
    EmptyRange(i64, i64),
    /// There is nothing to choose.
    #[error("at least one weight must be above zero")]
    NoWeight,
    /// A number of trials is negative.
    #[error("the number of trials must be 0 or more, not {0}")]
    Trials(i64),
    /// An empirical distribution has no data.
    #[error("an empirical distribution needs at least one observation")]
    NoObservation,
    /// No stream has this id.
    #[error("there is no random stream with id {0}")]
    NoSuchStream(i32),
}

/// The bound on every parameter. It leaves room to multiply by any standard variate.
pub(super) const LARGEST: f64 = 1e300;
/// The bound on parameters that divide.
const SMALLEST: f64 = 1e-300;

/// `value`, if it lies between two bounds that are not NaN. Use what is returned: the optimiser
/// may move arithmetic on the argument ahead of the check.
#[inline]
pub(super) fn within(name: &'static str, value: f64, least: f64, most: f64) -> Result<f64, Error> {
    // The total order compares bits. It tells the zeros apart, which the bounds must not.
    let floor = if least == 0.0 { -0.0 } else { least };
    let ceiling = if most == 0.0 { 0.0 } else { most };
    if value.total_cmp(&floor).is_ge() && value.total_cmp(&ceiling).is_le() {
        Ok(std::hint::black_box(value))
    } else {
        Err(Error::Parameter {
            name,
            value,
            least,
            most,
        })
    }
}

#[inline]
pub(super) fn real(name: &'static str, value: f64) -> Result<f64, Error> {
    within(name, value, -LARGEST, LARGEST)
}

#[inline]
pub(super) fn not_negative(name: &'static str, value: f64) -> Result<f64, Error> {
    within(name, value, 0.0, LARGEST)
}

#[inline]
pub(super) fn positive(name: &'static str, value: f64) -> Result<f64, Error> {
    within(name, value, SMALLEST, LARGEST)
}
