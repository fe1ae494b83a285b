//! Skills in the Agent Skills format: a folder each, with a SKILL.md that opens with YAML.

use std::path::{Path, PathBuf};

use anyhow::Context;
use yaml_rust2::YamlLoader;

use super::text_file;
use crate::ports::extras::SkillsPort;

const MAIN_FILE: &str = "SKILL.md";
const MAX_FILE_BYTES: u64 = 1 << 20;
const SHIPPED: [&str; 2] = [
    include_str!("../../skills/spending-review/SKILL.md"),
    include_str!("../../skills/weekly-review/SKILL.md"),
];

pub struct Skills(Vec<Skill>);

struct Skill {
    name: String,
    description: String,
    source: Source,
}

enum Source {
    Shipped(&'static str),
    Folder(PathBuf),
}

impl Skills {
    /// Without a folder, the two that come with mishu. A faulty skill is logged and left out.
    pub fn load(folder: Option<&Path>) -> anyhow::Result<Self> {
        let sources: Vec<Source> = match folder {
            None => SHIPPED.map(Source::Shipped).into(),
            Some(folder) => {
                let entries =
                    folder.read_dir().context("cannot read the folder in MISHU_SKILLS_DIR")?;
                let mut folders: Vec<PathBuf> =
                    entries.flatten().map(|entry| entry.path()).collect();
                folders.sort();
                folders
                    .into_iter()
                    .filter(|folder| folder.join(MAIN_FILE).exists())
                    .map(Source::Folder)
                    .collect()
            }
        };
        let mut skills = Vec::<Skill>::new();
        for source in sources {
            match (source.read(MAIN_FILE).and_then(|text| heading(&text)), &source) {
                (Ok((name, _)), _) if skills.iter().any(|skill| skill.name == name) => {
                    tracing::warn!(name, "left out a second skill of this name")
                }
                (Ok((name, description)), _) => skills.push(Skill { name, description, source }),
                (Err(error), Source::Folder(folder)) => {
                    tracing::warn!("left out the skill in {}: {error:#}", folder.display())
                }
                (Err(error), Source::Shipped(_)) => return Err(error),
            }
        }
        Ok(Self(skills))
    }
}

impl SkillsPort for Skills {
    fn list(&self) -> Vec<(&str, &str)> {
        self.0.iter().map(|skill| (skill.name.as_str(), skill.description.as_str())).collect()
    }

    fn read(&self, name: &str, file: Option<&str>) -> Result<String, String> {
        let skill =
            self.0.iter().find(|skill| skill.name == name).ok_or("No skill has that name.")?;
        let text = skill
            .source
            .read(file.unwrap_or(MAIN_FILE))
            .map_err(|_| "The skill has no such file.")?;
        Ok(split(&text).map_or(text.as_str(), |(_, body)| body).trim().to_owned())
    }
}

impl Source {
    fn read(&self, file: &str) -> anyhow::Result<String> {
        match self {
            Self::Shipped(text) => {
                (file == MAIN_FILE).then(|| (*text).to_owned()).context("no such file")
            }
            Self::Folder(folder) => {
                let path = folder.join(file).canonicalize()?;
                anyhow::ensure!(
                    file == MAIN_FILE || path.starts_with(folder.canonicalize()?),
                    "outside the skill"
                );
                let text = text_file::read(&path, MAX_FILE_BYTES)?;
                Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
            }
        }
    }
}

fn split(text: &str) -> Option<(&str, &str)> {
    text.trim_start().strip_prefix("---")?.split_once("\n---")
}

fn heading(text: &str) -> anyhow::Result<(String, String)> {
    let (yaml, _) = split(text)
        .context("SKILL.md must open with a name and a description between --- lines")?;
    let document = YamlLoader::load_from_str(yaml)
        .ok()
        .and_then(|documents| documents.into_iter().next()?.into_hash());
    let field = |key: &str| {
        let parsed = document
            .iter()
            .flatten()
            .find(|(own, _)| own.as_str() == Some(key))
            .and_then(|(_, value)| value.as_str());
        // A description with a colon in it is not YAML, and is what people write.
        let as_typed = || yaml.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':'));
        let value = parsed.or_else(as_typed).map(str::trim).filter(|value| !value.is_empty());
        value.map(str::to_owned).with_context(|| format!("SKILL.md has no {key}"))
    };
    let name = field("name")?;
    anyhow::ensure!(
        name.len() <= 64 && !name.contains(char::is_whitespace),
        "its name must be one word of up to 64 bytes"
    );
    Ok((name, field("description")?))
}
