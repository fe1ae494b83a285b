//! The parameters on which servers that call themselves compatible disagree.

use url::Url;

use crate::adapters::llm::api_error::ApiError;

const OLLAMA_PORT: u16 = 11434;
const OUTPUT_CAPS: &[&str] = &["max_completion_tokens", "max_tokens"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    /// The names still to try for the cap on output. The first is sent.
    pub output_caps: &'static [&'static str],
    pub reasoning: Reasoning,
    /// An OpenAI project may store every request unless it is told not to.
    pub sends_store: bool,
    pub sends_stream_options: bool,
    /// From GPT-5.6 on, a prefix is cached only up to a breakpoint.
    pub marks_cache: bool,
    /// Ollama does not, so it can only be kept from calling tools by being shown none.
    pub obeys_tool_choice: bool,
    /// Ollama may be behind any address but those known to refuse a prompt that is too long.
    pub may_cut_prompts: bool,
    /// DeepSeek wants `reasoning_content` on every assistant message, even one that had none.
    /// Other servers refuse the field.
    pub pads_reasoning: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reasoning {
    Unstated,
    /// From GPT-5.6 on, this endpoint takes tools only with `reasoning_effort: "none"`.
    Off,
    /// Turning it off was refused.
    LeftAlone,
}

impl Dialect {
    /// The address of a gateway says nothing, so the model's name is asked too.
    pub fn guess(base_url: &str, model: &str) -> Self {
        let url = Url::parse(base_url).ok();
        let host = url.as_ref().and_then(Url::host_str).unwrap_or_default();
        let ollama =
            host.contains("ollama") || url.as_ref().and_then(Url::port) == Some(OLLAMA_PORT);
        let translates = ollama || host == "openrouter.ai";
        let gpt = gpt_version(model).filter(|_| !translates);
        Self {
            output_caps: if translates { &["max_tokens"] } else { OUTPUT_CAPS },
            reasoning: if gpt >= Some((5, 6)) { Reasoning::Off } else { Reasoning::Unstated },
            sends_store: gpt.is_some() || host == "api.openai.com",
            sends_stream_options: true,
            marks_cache: gpt >= Some((5, 6)) && host == "api.openai.com",
            obeys_tool_choice: !ollama,
            may_cut_prompts: !["api.openai.com", "openrouter.ai"].contains(&host),
            pads_reasoning: false,
        }
    }

    /// The parameter that the error complains of, and the dialect that avoids the complaint.
    /// No step can be undone, so adapting always comes to an end.
    pub fn adapted_to(self, error: &ApiError) -> Option<(&'static str, Self)> {
        if let Some((&cap, output_caps)) = self.output_caps.split_first()
            && error.blames(cap)
        {
            return Some((cap, Self { output_caps, ..self }));
        }
        if self.reasoning != Reasoning::LeftAlone && error.blames("reasoning_effort") {
            let was_off = self.reasoning == Reasoning::Off;
            let reasoning = if was_off { Reasoning::LeftAlone } else { Reasoning::Off };
            return Some(("reasoning_effort", Self { reasoning, ..self }));
        }
        if !self.pads_reasoning
            && error.complains_of(&["reasoning_content"])
            && error.complains_of(&["must be passed back", "is missing"])
        {
            return Some(("reasoning_content", Self { pads_reasoning: true, ..self }));
        }
        if self.marks_cache && error.complains_of(&["prompt_cache_breakpoint"]) {
            return Some(("prompt_cache_breakpoint", Self { marks_cache: false, ..self }));
        }
        if self.sends_store && error.blames("store") {
            return Some(("store", Self { sends_store: false, ..self }));
        }
        (self.sends_stream_options && error.blames("stream_options"))
            .then_some(("stream_options", Self { sends_stream_options: false, ..self }))
    }
}

/// `(6, 1)` for `openai/gpt-6.1-terra`.
fn gpt_version(model: &str) -> Option<(u8, u8)> {
    let name = model.rsplit('/').next()?.strip_prefix("gpt-")?;
    let version = name.split(|it: char| !it.is_ascii_digit() && it != '.').next()?;
    let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
    // Azure writes 3.5 as `gpt-35`.
    Some((major.parse().ok().filter(|major| *major != 35)?, minor.parse().ok()?))
}
