use proptest::prelude::*;

use super::{number, seeded};
use crate::scenario::{Decimal, DecimalError};

#[test]
fn every_spelling_gives_the_shortest_exact_form() {
    for (text, shortest) in [
        ("+5", "5"),
        ("1e3", "1000"),
        ("1.5D+03", "1500"),
        ("2.50000000000000000000000d-2", "0.025"),
        (".5", "0.5"),
        ("7.", "7"),
        ("-0.0", "0"),
        ("0e99999999999999999999", "0"),
        ("-0012.50", "-12.5"),
        ("1520200800.123456789", "1520200800.123456789"),
        ("0.1000000000000000055511", "0.1000000000000000056"),
        ("99999999999999999999", "100000000000000000000"),
    ] {
        assert_eq!(number(text).to_string(), shortest, "{text}");
        assert_eq!(number(text), number(shortest), "{text}");
    }
}

#[test]
fn what_is_not_a_number_is_refused_by_its_cause() {
    use DecimalError::*;
    for (cause, texts) in [
        (
            Malformed,
            &[
                "", ".", "-", "e3", "1e", "1e+", "--1", "0x10", "1_000", "5s", "1.2.3", "a,b",
            ][..],
        ),
        (
            Comma,
            &[
                "1,5",
                "-0,25",
                "1,000",
                "1,5e3",
                "1,234.5",
                "1.234,5",
                "1,234,567",
            ],
        ),
        (NotFinite, &["inf", "-Infinity", "NaN"]),
        (
            OutOfRange,
            &["1.1e300", "-1e301", "9e-325", "1e99999999999999999999"],
        ),
    ] {
        for text in texts {
            assert_eq!(text.parse::<Decimal>(), Err(cause), "{text}");
        }
    }
    assert_eq!(Decimal::try_from(f64::NAN), Err(NotFinite));
    assert_eq!(Decimal::try_from(f64::NEG_INFINITY), Err(NotFinite));
    assert_eq!(Decimal::try_from(f64::MAX), Err(OutOfRange));
    assert_eq!(Decimal::try_from(1e300), Ok(number("1e300")));
    assert_eq!(Decimal::try_from(5e-324), Ok(number("5e-324")));
}

#[test]
fn a_sum_is_rounded_once() {
    let sum = |a, b| number(a).sum_to_f64(number(b));
    assert_eq!(sum("0.1", "0.2"), 0.3);
    // 2^53 + 1 is half way between two doubles, so the least nudge decides.
    assert_eq!(sum("9007199254740993", "0"), 9007199254740992.0);
    assert_eq!(sum("9007199254740993", "1e-300"), 9007199254740994.0);
    assert_eq!(sum("9007199254740995", "0"), 9007199254740996.0);
    assert_eq!(sum("9007199254740995", "-1e-300"), 9007199254740994.0);
    assert_eq!(sum("0", "1e-300"), 1e-300);
    assert_eq!(sum("1e300", "1e300"), 2e300);
    assert_eq!(sum("1.5", "-1.5").to_bits(), 0);
}

#[test]
fn a_grid_takes_the_nearest_point_or_overflows() {
    assert_eq!(number("0.30000000000000004").to_grid(9), Some(300_000_000));
    assert_eq!(number("0.25").to_grid(1), Some(3));
    assert_eq!(number("-0.25").to_grid(1), Some(-3));
    assert_eq!(number("1249").to_grid(-2), Some(12));
    assert_eq!(number("1e-300").to_grid(0), Some(0));
    assert_eq!(number("0").to_grid(300), Some(0));
    assert_eq!(number("1e19").to_grid(0), None);
    assert_eq!(number("1e300").to_grid(0), None);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_double_comes_back_unchanged(double in any::<f64>().prop_filter("range", |x| x.abs() <= 1e300)) {
        prop_assert_eq!(Decimal::try_from(double).unwrap().to_f64(), double);
    }

    #[test]
    fn order_and_sums_agree_with_integers(
        a in -999_999_i64..999_999, b in prop_oneof![Just(0), any::<i64>()],
        shift in 0..30_u32, places in -20..40_i32,
    ) {
        let (coarse, fine) = (Decimal::from_grid(a, places - shift as i32), Decimal::from_grid(b, places));
        let (a, b) = (i128::from(a) * 10_i128.pow(shift), i128::from(b));
        prop_assert_eq!(coarse.cmp(&fine), a.cmp(&b));
        prop_assert_eq!(fine.cmp(&coarse), b.cmp(&a));
        prop_assert_eq!(fine.to_grid(places).map(i128::from), Some(b));
        let exact: f64 = format!("{}e{}", a + b, -places).parse().unwrap();
        prop_assert_eq!(coarse.sum_to_f64(fine), exact);
        prop_assert_eq!(fine.sum_to_f64(coarse), exact);
    }
}
