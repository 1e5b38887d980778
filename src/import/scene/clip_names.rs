//! What the names of clips mean.

use crate::import::names::without_prefix;
use crate::model::Pose;
use crate::model::names::base_name;

/// `Walk` for `Armature|Walk.001`.
pub(super) fn short_name(name: &str) -> &str {
    base_name(without_prefix(name))
}

/// The words of a name in lower case: `hit` and `receive` for `HitReceive_1`.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower = false;
    for letter in name.chars() {
        spaced.extend((follows_lower && letter.is_uppercase()).then_some(' '));
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
        follows_lower = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// What a clip shows. If a name has words of several actions, the one listed first here wins: `Run_Shoot` is shooting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ClipAction {
    /// Only the pose that the model was bound in.
    Reset,
    Dying,
    /// A shot and its recoil in one clip, such as `Fire_Recoil`.
    ShootingWithRecoil,
    Recoiling,
    Shooting,
    Attacking,
    Hurt,
    Jumping,
    Idle,
    Flying,
    Moving,
    Unknown,
}

/// The stems of everyday words for each action.
const STEMS: [(ClipAction, &str); 10] = [
    (ClipAction::Reset, "reset bind bindpose tpose"),
    (ClipAction::Dying, "death dead die dying destroy explode defeat poweroff shutdown"),
    (ClipAction::Recoiling, "recoil kickback reload"),
    (ClipAction::Shooting, "fire shoot shot aim blast launch cast spit throw"),
    (ClipAction::Attacking, "attack atk punch kick slash bite strike melee swipe stab sting smash slam claw headbutt"),
    (ClipAction::Hurt, "flinch hit gethit hitreact takedamage hurt damage impact pain stun stagger wound knockback"),
    (ClipAction::Jumping, "jump hop dodge duck"),
    (ClipAction::Idle, "idle rest stand standby wait breathe survey look lookaround scan"),
    (ClipAction::Flying, "fly flight hover float flap glide swim"),
    (
        ClipAction::Moving,
        "alert walk walkcycle run runcycle move sprint jog chase charge crawl march gallop trot patrol",
    ),
];

/// Whether a word is a stem, perhaps with an English ending: `running`, `firing`, `hits`.
fn has_stem(word: &str, stem: &str) -> bool {
    let root = stem.strip_suffix('e').unwrap_or(stem);
    let doubled = |end: &str| end.strip_prefix(&root[root.len() - 1..]).is_some_and(|end| ["ing", "ed"].contains(&end));
    word.strip_suffix('s').unwrap_or(word) == stem
        || word.strip_prefix(root).is_some_and(|end| ["ing", "ed"].contains(&end) || doubled(end))
}

impl ClipAction {
    /// What a clip of this name shows.
    pub fn of(name: &str) -> Self {
        let of_part = |part: &str| {
            let words = words(part);
            let is_named = |stems: &str| stems.split(' ').any(|stem| words.iter().any(|word| has_stem(word, stem)));
            let actions: Vec<Self> = STEMS.iter().filter(|(_, stems)| is_named(stems)).map(|it| it.0).collect();
            match actions[..] {
                [Self::Recoiling, Self::Shooting, ..] => Some(Self::ShootingWithRecoil),
                [] if words.concat() == "tpose" => Some(Self::Reset),
                _ => actions.first().copied(),
            }
        };
        // Some exporters add a layer after the name, as in `Armature|Walk|Base Layer`.
        name.rsplit('|').take(name.matches('|').count().max(1)).find_map(of_part).unwrap_or(Self::Unknown)
    }

    /// The actions that suit a pose, in groups. A later group is used only if no clip matches an earlier one.
    pub fn suiting(pose: Pose) -> &'static [&'static [Self]] {
        use ClipAction::*;
        match pose {
            Pose::Rest => &[
                &[Idle],
                &[Flying],
                &[Moving],
                &[Shooting, ShootingWithRecoil, Attacking, Recoiling, Hurt, Jumping, Unknown],
            ],
            Pose::Alert => &[&[Moving, Flying], &[Unknown], &[Idle]],
            Pose::Fire => &[&[Shooting, ShootingWithRecoil], &[Attacking], &[Unknown], &[Moving, Flying]],
            Pose::Recoil => &[&[Recoiling, ShootingWithRecoil], &[Shooting], &[Attacking]],
            Pose::Flinch => &[&[Hurt], &[Dying, Jumping]],
        }
    }
}
