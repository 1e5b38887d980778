//! A weapon's record.

mod drawing;
mod fields;
mod record;

pub use self::drawing::Weapon;
pub use self::fields::{FIELDS, FieldKind, WeaponField};
pub(super) use self::record::WEAPON_SIZE;
pub use self::record::WeaponRecord;
