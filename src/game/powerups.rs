//! What the game's numbers for powerups stand for. Its files hold no names for them.

/// Descent 2's powerups by number. Those that it does not use have no name.
#[rustfmt::skip]
pub const POWERUP_NAMES: [&str; 46] = [
    "Extra life", "Energy", "Shield", "Laser upgrade", "Blue key", "Red key", "Yellow key", "", "", "",
    "Concussion missile", "4 concussion missiles", "Quad lasers", "Vulcan cannon", "Spreadfire cannon",
    "Plasma cannon", "Fusion cannon", "Proximity bombs", "Homing missile", "4 homing missiles",
    "Smart missile", "Mega missile", "Vulcan ammunition", "Cloak", "", "Invulnerability", "", "",
    "Gauss cannon", "Helix cannon", "Phoenix cannon", "Omega cannon", "Super laser", "Full map",
    "Energy converter", "Ammunition rack", "Afterburner", "Headlight", "Flash missile", "4 flash missiles",
    "Guided missile", "4 guided missiles", "Smart mines", "Mercury missile", "4 mercury missiles",
    "Earthshaker missile",
];
