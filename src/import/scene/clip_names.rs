//! What the names of clips mean, and the user's own choice of a clip for a pose.

use crate::import::names::{base_name, without_prefix};
use crate::model::Pose;

/// `POSE=CLIP[@SECONDS]`: take a pose from a clip of the file.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipChoice {
    /// The pose.
    pub pose: Pose,
    /// The clip's name, in any letter case, with or without its prefix.
    pub clip: String,
    /// The time in the clip. Without one, Matcen chooses the frame.
    pub seconds: Option<f64>,
}

impl ClipChoice {
    /// From `CLIP[@SECONDS]`. An `@` that no number follows is part of the name.
    pub fn new(pose: Pose, text: &str) -> Result<Self, &'static str> {
        let timed = text.rsplit_once('@').and_then(|(clip, time)| Some((clip, time.trim().parse::<f64>().ok()?)));
        let (clip, seconds) = timed.map_or((text, None), |(clip, seconds)| (clip, Some(seconds)));
        if clip.trim().is_empty() {
            Err("wanted the name of a clip, such as Attack or Attack@0.4")
        } else if seconds.is_some_and(|seconds| !seconds.is_finite() || seconds < 0.0) {
            Err("the time in a clip is 0 or more seconds")
        } else {
            Ok(Self { pose, clip: clip.trim().into(), seconds })
        }
    }
}

impl std::str::FromStr for ClipChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (pose, clip) = text.split_once('=').ok_or("wanted POSE=CLIP[@SECONDS], such as fire=Attack@0.4")?;
        Self::new(Pose::named(pose.trim()).ok_or("the poses are rest, alert, fire, recoil and flinch")?, clip)
    }
}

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
    (ClipAction::Idle, "idle rest stand standby wait breathe"),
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
            STEMS.iter().find(|(_, stems)| is_named(stems)).map(|&(action, _)| action)
        };
        // Some exporters add a layer after the name, as in `Armature|Walk|Base Layer`.
        name.rsplit('|').take(name.matches('|').count().max(1)).find_map(of_part).unwrap_or(Self::Unknown)
    }

    /// The actions that suit a pose, in groups. A later group is used only if no clip matches an earlier one.
    pub fn suiting(pose: Pose) -> &'static [&'static [Self]] {
        use ClipAction::*;
        match pose {
            Pose::Rest => &[&[Idle], &[Flying], &[Moving], &[Shooting, Attacking, Recoiling, Hurt, Jumping, Unknown]],
            Pose::Alert => &[&[Moving, Flying], &[Unknown], &[Idle]],
            Pose::Fire => &[&[Shooting, Attacking], &[Unknown], &[Moving, Flying]],
            Pose::Recoil => &[&[Recoiling], &[Shooting, Attacking]],
            Pose::Flinch => &[&[Hurt], &[Dying, Jumping]],
        }
    }
}
