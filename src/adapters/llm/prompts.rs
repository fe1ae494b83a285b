//! What the loop itself says to a model.

macro_rules! prompt {
    ($name:literal) => {
        include_str!(concat!("../../../prompts/loop/", $name, ".md")).trim_ascii_end()
    };
}

pub const ALREADY_DONE: &str = prompt!("already_done");
pub const BAD_ARGUMENTS: &str = prompt!("bad_arguments");
pub const CARRIED_CALLS: &str = prompt!("carried_calls");
pub const EMPTY_REPLY: &str = prompt!("empty_reply");
pub const ERROR_PREFIX: &str = prompt!("error_prefix");
pub const GRACE: &str = prompt!("grace");
pub const PAUSED: &str = prompt!("paused");
pub const RESULT_CUT: &str = prompt!("result_cut");
pub const UNKNOWN_TOOL: &str = prompt!("unknown_tool");
