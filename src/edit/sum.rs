//! Typed numbers, which may be arithmetic such as `1/2` or `(3 + 1) * 0.25`.

use std::iter::Peekable;
use std::vec::IntoIter;

/// Longer text is refused, which also bounds how deeply brackets can nest.
const MOST_LETTERS: usize = 200;

type Letters = Peekable<IntoIter<char>>;

/// The value of an expression with `+ - * /` and brackets, if it is complete and finite. A comma counts as a decimal
/// point.
pub(crate) fn evaluate(text: &str) -> Option<f64> {
    let plain = |letter| match letter {
        ',' => '.',
        '−' => '-',
        other => other,
    };
    let letters: Vec<char> = text.chars().filter(|letter| !letter.is_whitespace()).map(plain).collect();
    (letters.len() <= MOST_LETTERS).then_some(())?;
    let mut letters = letters.into_iter().peekable();
    sum(&mut letters).filter(|value| value.is_finite() && letters.peek().is_none())
}

fn sum(letters: &mut Letters) -> Option<f64> {
    let mut value = product(letters)?;
    while let Some(sign) = letters.next_if(|letter| matches!(letter, '+' | '-')) {
        value += if sign == '+' { product(letters)? } else { -product(letters)? };
    }
    Some(value)
}

fn product(letters: &mut Letters) -> Option<f64> {
    let mut value = factor(letters)?;
    while let Some(sign) = letters.next_if(|letter| matches!(letter, '*' | '/')) {
        value = if sign == '*' { value * factor(letters)? } else { value / factor(letters)? };
    }
    Some(value)
}

fn factor(letters: &mut Letters) -> Option<f64> {
    match letters.next_if(|letter| matches!(letter, '-' | '+' | '(')) {
        Some('-') => Some(-factor(letters)?),
        Some('+') => factor(letters),
        Some(_) => sum(letters).filter(|_| letters.next() == Some(')')),
        None => {
            let mut digits = String::new();
            while let Some(letter) = letters
                .next_if(|&it| it.is_ascii_digit() || matches!(it, '.' | 'e') || it == '-' && digits.ends_with('e'))
            {
                digits.push(letter);
            }
            digits.parse().ok()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::evaluate;

    #[test]
    fn sums_follow_the_usual_order_and_broken_ones_have_no_value() {
        for (text, value) in
            [("1/2", 0.5), ("1 + 2*3", 7.0), ("-(1+2)/4", -0.75), ("8/2/2", 2.0), ("0,5-1", -0.5), ("25e-2", 0.25)]
        {
            assert_eq!(evaluate(text), Some(value), "{text}");
        }
        for text in ["", "1/0", "1+", "(1", "1)", "1..2", "inf", &"(".repeat(100_000)] {
            assert_eq!(evaluate(text), None);
        }
    }
}
