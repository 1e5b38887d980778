//! Turns the design of an added weapon into its record, and refuses any value that would break the game.

use super::Game;
use crate::format::weapon::{FIELDS, FieldKind, WeaponField, WeaponRecord};
use crate::model::{NumberOrName, WeaponDesign, WeaponId, WeaponValue, names, whole};
use crate::report::{listed, plain};

/// A value of an added weapon that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WeaponFault {
    /// The value's key.
    pub key: String,
    /// What is wrong, as a clause.
    pub reason: String,
}

impl Game {
    /// The record of the stock weapon that a design is based on, with that weapon's number.
    pub(crate) fn base_of(&self, design: &WeaponDesign) -> Result<(usize, &WeaponRecord), String> {
        let number = match &design.based_on {
            WeaponId::Added(name) => names::WEAPONS.find(name)?,
            stock => stock.number().ok_or("based_on must name one of the game's weapons")?,
        };
        self.unusable_weapon(number).map_or(Ok(()), Err)?;
        let record = self.tables.surroundings.weapon_records.get(&number);
        Ok((number, record.ok_or_else(|| format!("{} has no records of its weapons", self.edition))?))
    }

    /// The record of an added weapon, which still looks like its stock one.
    pub(crate) fn weapon_record(&self, design: &WeaponDesign) -> Result<WeaponRecord, WeaponFault> {
        let at = |key: &str, reason: String| WeaponFault { key: key.into(), reason };
        let name = plain(&design.name);
        if !matches!(WeaponId::from(NumberOrName::Name(design.name.clone())), WeaponId::Added(_))
            || name.trim().is_empty()
        {
            return Err(at("name", format!("\"{name}\" could mean one of the game's weapons; choose another name")));
        }
        if design.radius.is_some_and(|radius| !(0.01..=100.0).contains(&radius)) {
            return Err(at("radius", "radius must be from 0.01 to 100".into()));
        }
        let mut record = self.base_of(design).map_err(|reason| at("based_on", reason))?.1.clone();
        for (key, value) in &design.values {
            let keys = || listed(FIELDS.iter().map(|field| field.key));
            let unknown = || at(key, format!("a weapon has no key `{}`, only {}", plain(key), keys()));
            let field = WeaponField::named(key).ok_or_else(unknown)?;
            record.set(field, &self.numbers_of(field, value).map_err(|reason| at(key, reason))?);
        }
        Ok(record)
    }

    fn numbers_of(&self, field: &WeaponField, value: &WeaponValue) -> Result<Vec<f64>, String> {
        let key = field.key;
        let within = |span: crate::model::Span, numbers: Vec<f64>| {
            let is_fraction = span.whole && numbers.iter().any(|number| number.fract() != 0.0);
            let fraction = is_fraction.then(|| format!("{key} must be a whole number"));
            span.fault(key, numbers.clone()).or(fraction).map_or(Ok(numbers), Err)
        };
        let reference = || match value {
            WeaponValue::Name(name) => Ok(NumberOrName::Name(name.clone())),
            WeaponValue::Number(number) => {
                within(whole(-1.0, 253.0, 0.0), vec![*number]).map(|_| NumberOrName::Number(*number as i16))
            }
            _ => Err(format!("{key} takes a number or a name")),
        };
        match (field.kind, value) {
            (FieldKind::Number(span) | FieldKind::Whole(span), &WeaponValue::Number(number)) => {
                within(span, vec![number])
            }
            (FieldKind::Five(span), &WeaponValue::Number(number)) => within(span, vec![number; 5]),
            (FieldKind::Five(span), WeaponValue::Five(numbers)) => within(span, numbers.to_vec()),
            (FieldKind::Switch | FieldKind::Keyword(_), &WeaponValue::Switch(on)) => Ok(vec![u8::from(on).into()]),
            (FieldKind::Keyword(words), WeaponValue::Name(word)) => {
                Ok(vec![names::keyword(word, &Vec::from_iter(words.iter().copied().zip(0u8..)))?.into()])
            }
            (FieldKind::Sound, _) => Ok(vec![self.sound(&reference()?)?.into()]),
            (FieldKind::Clip, _) => {
                let clip = reference()?.resolve(|_| Err(format!("{key} takes a number")))?;
                let is_missing = usize::try_from(clip).is_ok_and(|it| !self.tables.surroundings.clips.contains(&it));
                if is_missing {
                    Err(format!("{} has no video clip {clip}", self.edition))
                } else {
                    Ok(vec![clip.into()])
                }
            }
            (FieldKind::Weapon, _) => {
                let child = reference()?.resolve(|name| names::WEAPONS.find(name))?;
                let fault = usize::try_from(child).ok().and_then(|child| self.unusable_weapon(child));
                fault.map_or(Ok(vec![child.into()]), Err)
            }
            (FieldKind::Five(_), _) => Err(format!("{key} takes one number, or a list of five")),
            (FieldKind::Number(_) | FieldKind::Whole(_), _) => Err(format!("{key} takes one number")),
            (FieldKind::Switch, _) => Err(format!("{key} takes true or false")),
            (FieldKind::Keyword(words), _) => Err(format!("{key} takes one of {}", listed(words))),
        }
    }
}
