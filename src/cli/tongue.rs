//! The language in which `setup` and `doctor` speak. What a service or a library says stays English.

use std::sync::OnceLock;

use crate::{domain::text::language::Language, settings::Draft};

static CHOSEN: OnceLock<Language> = OnceLock::new();

/// Takes `MISHU_LANGUAGE`, or else the terminal's own. Until then it is English.
pub fn choose(draft: &Draft) {
    let of_terminal = || {
        let mut names = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter();
        let locale = names.find_map(|name| std::env::var(name).ok().filter(|it| !it.is_empty()))?;
        match locale.get(..2)? {
            "zh" => Some(Language::Chinese),
            other => other.parse().ok(),
        }
    };
    let configured = draft.locale().ok().and_then(|locale| locale.configured.language);
    CHOSEN.get_or_init(|| configured.or_else(of_terminal).unwrap_or(Language::English));
}

pub fn language() -> Language {
    CHOSEN.get().copied().unwrap_or(Language::English)
}

/// The text with this key in `languages/*/commands.*.yml`.
macro_rules! tell {
    ($($arguments:tt)*) => {
        $crate::domain::chat::wording::say!($crate::cli::tongue::language(), $($arguments)*)
    };
}
pub(super) use tell;
