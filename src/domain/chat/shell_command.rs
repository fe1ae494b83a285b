//! Tells a command that needs no shell from one that does.

/// The program and its arguments, if a shell would do nothing with the command but split it.
pub fn plain_words(command: &str) -> Option<Vec<String>> {
    let mut quote = None;
    for character in command.chars() {
        match (quote, character) {
            (Some(open), _) if character == open => quote = None,
            (Some('\''), _) => {}
            (_, '$' | '`' | '\\') => return None,
            (Some(_), _) => {}
            (None, '\'' | '"') => quote = Some(character),
            (None, _) if ";&|<>(){}[]*?~#!\n".contains(character) => return None,
            (None, _) => {}
        }
    }
    shlex::split(command).filter(|words| !words.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_quotes_and_spaces_are_plain() {
        assert_eq!(plain_words(r#"echo 'a; $b' "c (d)""#).unwrap(), ["echo", "a; $b", "c (d)"]);
        for command in ["", "ls; rm x", "ls\nrm", "echo \"$(id)\"", "ls *", "echo 'a", "ls > x"] {
            assert_eq!(plain_words(command), None, "{command}");
        }
    }
}
