//! Questions and answers, on a terminal or through a pipe.

use crate::cli::tongue::tell;
use std::io::{self, BufRead, IsTerminal, Write};

use crate::{cli::process::printable, settings::Draft};

/// The user wants to leave this part as it is.
pub struct Skipped;

pub struct Console {
    /// False without prompts, and from the end of the input on.
    pub can_ask: bool,
}

impl Console {
    /// Enter keeps what `draft` has, and so does the end of the input.
    pub async fn ask_for(
        &mut self,
        draft: &mut Draft,
        name: &'static str,
        question: String,
    ) -> Result<(), Skipped> {
        let is_secret = Draft::is_secret(name);
        // A refused answer may be a secret that was pasted at the wrong question.
        let is_doubtful = draft.is_answer(name) && name != "MISHU_TIMEZONE";
        let kept = match draft.get(name) {
            Some(_) if is_secret || is_doubtful => format!(" [{}]", tell!("guide.keeps")),
            Some(value) => format!(" [{}]", draft.redact(value)),
            None => String::new(),
        };
        match self.read(&format!("{question}{kept}: "), is_secret).await.as_str() {
            "-" => return Err(Skipped),
            "" => {}
            answer => draft.set(name, answer),
        }
        Ok(())
    }

    /// Yes, unless the user says otherwise.
    pub async fn agrees(&mut self, question: &str) -> bool {
        let answer = self.read(&format!("{question} [Y/n]: "), false).await;
        !answer.starts_with(['n', 'N', '-'])
    }

    /// Directions are for somebody who is about to be asked.
    pub fn direct(&self, text: &str) {
        if self.can_ask {
            writeln!(io::stderr(), "\n{text}").ok();
        }
    }

    async fn read(&mut self, prompt: &str, is_secret: bool) -> String {
        if !self.can_ask {
            return String::new();
        }
        write!(io::stderr(), "{}", printable(prompt)).ok();
        let line = tokio::task::spawn_blocking(move || read_line(is_secret)).await.ok().flatten();
        if line.is_none() || !io::stdin().is_terminal() {
            writeln!(io::stderr()).ok();
        }
        self.can_ask = line.is_some();
        line.unwrap_or_default().trim_start_matches('\u{feff}').trim().to_owned()
    }
}

fn read_line(is_secret: bool) -> Option<String> {
    if is_secret && io::stdin().is_terminal() {
        return rpassword::read_password().ok();
    }
    let line = io::stdin().lock().split(b'\n').next()?.ok()?;
    Some(String::from_utf8_lossy(&line).into_owned())
}
