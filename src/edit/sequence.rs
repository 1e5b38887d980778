//! A typed list of poses and waits, such as `alert 300ms fire 100ms recoil`.

use std::str::FromStr;

use crate::model::Pose;
use crate::report::{listed, plain};

const MOST_CUES: usize = 100;
const LONGEST_WAIT_SECONDS: f64 = 60.0;
/// How much of a wrong word a message repeats.
const QUOTED_LETTERS: usize = 24;

/// One word of a [`Sequence`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    /// Turn the joints to this pose, until all have arrived.
    Turn(Pose),
    /// Hold still for so many seconds.
    Wait(f64),
}

/// Poses and waits, with at least one pose.
#[derive(Clone, Debug, PartialEq)]
pub struct Sequence(Vec<Cue>);

/// What is wrong with the text of a sequence, and how to write it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SequenceError(String);

impl Sequence {
    /// The game's five poses, as a fight goes through them.
    pub fn cycle() -> Self {
        let holds = [0.0, 0.5, 0.2, 0.4, 0.4];
        Self(Pose::ALL.into_iter().zip(holds).flat_map(|(pose, hold)| [Cue::Turn(pose), Cue::Wait(hold)]).collect())
    }

    /// Its poses and waits, in order.
    pub fn cues(&self) -> &[Cue] {
        &self.0
    }
}

impl FromStr for Sequence {
    type Err = SequenceError;

    fn from_str(text: &str) -> Result<Self, SequenceError> {
        let words = text.split_whitespace().map(|word| word.trim_end_matches(',')).filter(|word| !word.is_empty());
        let mut words = words.zip(1..).peekable();
        let mut cues = Vec::new();
        while let Some((word, place)) = words.next() {
            if cues.len() == MOST_CUES {
                return Err(SequenceError(format!("A sequence has at most {MOST_CUES} poses and waits.")));
            }
            let unit = words
                .next_if(|next| word.ends_with(|last: char| last.is_ascii_digit()) && unit_seconds(next.0).is_some());
            cues.push(cue(&[word, unit.map_or("", |unit| unit.0)].concat()).map_err(|fault| {
                let quoted = plain(&word.chars().take(QUOTED_LETTERS).collect::<String>());
                SequenceError(format!("Word {place}, \"{quoted}\", {fault}."))
            })?);
        }
        if !cues.iter().any(|cue| matches!(cue, Cue::Turn(_))) {
            return Err(SequenceError("Name at least one pose, as in: alert 300ms fire 100ms recoil".into()));
        }
        Ok(Self(cues))
    }
}

fn unit_seconds(unit: &str) -> Option<f64> {
    [("ms", 0.001), ("s", 1.0)].into_iter().find(|known| known.0.eq_ignore_ascii_case(unit)).map(|known| known.1)
}

fn cue(word: &str) -> Result<Cue, String> {
    if let Some(pose) = Pose::named(word) {
        return Ok(Cue::Turn(pose));
    }
    let (digits, unit) = word.split_at(word.find(char::is_alphabetic).unwrap_or(word.len()));
    let Ok(number) = digits.replace(',', ".").parse::<f64>() else {
        return Err(format!("is not a pose or a wait. The poses are {}", listed(Pose::ALL.map(Pose::name))));
    };
    let seconds = number * unit_seconds(unit).ok_or("needs the unit ms or s, as in 300ms or 1.5s")?;
    let too_long = || format!("must be a wait from 0 to {LONGEST_WAIT_SECONDS} seconds");
    (0.0..=LONGEST_WAIT_SECONDS).contains(&seconds).then_some(Cue::Wait(seconds)).ok_or_else(too_long)
}
