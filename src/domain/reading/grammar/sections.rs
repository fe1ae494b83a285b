//! The layout that every file in `languages/` shares. The build script reads it too.

/// Each line that is neither blank nor a `#` comment, with the name after the last `==` above it.
pub fn lines(file: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut section = "";
    let meaningful = file.lines().map(str::trim).filter(|line| !line.is_empty());
    meaningful.filter(|line| !line.starts_with("# ")).filter_map(move |line| {
        let heading = line.strip_prefix("== ");
        section = heading.unwrap_or(section);
        heading.is_none().then_some((section, line))
    })
}
