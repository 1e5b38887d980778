//! A weapon's whole record, in the form that the full Descent 2 and a V-HAM have.

use super::drawing::MODEL;
use super::fields::{FieldKind, WeaponField};
use crate::model::{Fix, WeaponValue};

pub(in crate::format) const WEAPON_SIZE: usize = 125;
const MODELS_AT: usize = 2;
const LENGTH_RATIO_AT: usize = 105;
const NO_CHILD: u8 = 0xFF;
/// The factor of 1 on damage in multiplayer games, in 16.16.
const FULL_DAMAGE: [u8; 4] = [0, 0, 1, 0];

/// A weapon's 125 bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WeaponRecord(pub(in crate::format) Vec<u8>);

impl WeaponRecord {
    /// Reads the record of the full game or of the demo, which has no child, multiplayer factor or large picture.
    pub(in crate::format) fn of_descent2(bytes: &[u8]) -> Self {
        if bytes.len() == WEAPON_SIZE {
            return Self(bytes.into());
        }
        Self([&bytes[..26], &[NO_CHILD], &bytes[26..34], &FULL_DAMAGE, &bytes[34..], &bytes[116..]].concat())
    }

    /// Reads the numbers of Descent 1's record, from its energy on. Its first bytes have another order, and are left 0.
    pub(in crate::format) fn of_descent1(bytes: &[u8]) -> Self {
        Self([&[0; 26][..], &[NO_CHILD], &bytes[23..31], &FULL_DAMAGE, &bytes[31..], &bytes[113..]].concat())
    }

    fn fix_at(&self, at: usize) -> f64 {
        let value = Fix(i32::from_le_bytes(std::array::from_fn(|byte| self.0[at + byte]))).to_f64();
        // 16.16 holds four decimals, so rounding to four gives back the number that someone typed.
        (value * 1e4).round() / 1e4
    }

    fn put(&mut self, at: usize, bytes: &[u8]) {
        self.0[at..at + bytes.len()].copy_from_slice(bytes);
    }

    /// The value of a field. Sounds, clips and weapons are numbers.
    pub fn get(&self, field: &WeaponField) -> WeaponValue {
        let at = field.offset;
        match field.kind {
            FieldKind::Number(_) => WeaponValue::Number(self.fix_at(at)),
            FieldKind::Five(_) => WeaponValue::Five(std::array::from_fn(|level| self.fix_at(at + 4 * level))),
            FieldKind::Switch => WeaponValue::Switch(self.0[at] != 0),
            FieldKind::Keyword(words) => WeaponValue::Name(words[usize::from(self.0[at]).min(words.len() - 1)].into()),
            FieldKind::Sound => WeaponValue::Number(i16::from_le_bytes([self.0[at], self.0[at + 1]]).into()),
            FieldKind::Whole(_) | FieldKind::Clip | FieldKind::Weapon => {
                WeaponValue::Number(self.0[at].cast_signed().into())
            }
        }
    }

    /// The number in the field with this key, at the difficulty with this index if it has one for each.
    pub fn number(&self, key: &str, difficulty: usize) -> Option<f64> {
        match self.get(WeaponField::named(key)?) {
            WeaponValue::Number(number) => Some(number),
            WeaponValue::Five(numbers) => Some(numbers[difficulty]),
            WeaponValue::Switch(_) | WeaponValue::Name(_) => None,
        }
    }

    /// Sets a field to these numbers: five for a field that has one for each difficulty, and otherwise one.
    pub fn set(&mut self, field: &WeaponField, numbers: &[f64]) {
        for (index, &number) in numbers.iter().enumerate() {
            match field.kind {
                FieldKind::Number(_) | FieldKind::Five(_) => {
                    self.put(field.offset + 4 * index, &Fix::nearest(number).0.to_le_bytes());
                }
                FieldKind::Sound => self.put(field.offset, &(number as i16).to_le_bytes()),
                _ => self.put(field.offset, &(number as i8).to_le_bytes()),
            }
        }
    }

    /// Draws the weapon with the model in this slot. The game divides the model's radius by `length_ratio` to get the
    /// radius that the weapon hits with. With None, that of a weapon which had a model stays.
    pub(crate) fn set_model(&mut self, slot: usize, length_ratio: Option<f64>) {
        self.0[0] = MODEL;
        self.put(MODELS_AT, &[slot as i16, -1].map(i16::to_le_bytes).concat());
        if let Some(ratio) = length_ratio {
            self.put(LENGTH_RATIO_AT, &Fix::nearest(ratio).0.to_le_bytes());
        }
    }
}
