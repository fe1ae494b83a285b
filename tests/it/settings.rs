//! Where settings come from, and what a bad one is told.

use crate::support::process::Mishu;

async fn offset(mishu: &Mishu) -> String {
    mishu.records().await[0]["captured_at"].as_str().unwrap().split_at(19).1.to_owned()
}

#[tokio::test]
async fn the_environment_beats_the_env_file_which_beats_the_toml_file() {
    let mut mishu = Mishu::new();
    mishu.unset("MISHU_TIMEZONE").ask("note hello").await;

    let toml = "timezone = 'Asia/Tokyo'\n[line]\nchannel_id = 2001\nchannel_secret = 's'\n";
    std::fs::write(mishu.folder().join("mishu.toml"), toml).unwrap();
    assert_eq!(offset(&mishu).await, "+09:00");
    std::fs::write(
        mishu.folder().join(".env"),
        "\u{feff}MISHU_TIMEZONE=\"Asia/Bangkok\"\r\nOTHER=1\r\n",
    )
    .unwrap();
    assert_eq!(offset(&mishu).await, "+07:00");
    assert_eq!(offset(mishu.set("MISHU_TIMEZONE", "Asia/Taipei")).await, "+08:00");
}

#[tokio::test]
async fn a_bad_setting_stops_start_up_with_its_name_and_the_fix() {
    for (name, value, fix) in [
        ("MISHU_TIME_ZONE", "Asia/Taipei", "did you mean MISHU_TIMEZONE"),
        ("MISHU_LINE_OWNER", "U1", "did you mean MISHU_LINE__OWNER"),
        ("MISHU_TIMEZONE", "Mars/Olympus", "Asia/Taipei"),
        ("PORT", "80800", "65535"),
        ("MISHU_QUICK", "perhaps", "true or false"),
        ("MISHU_MODEL", "gpt-6-luna", "openai"),
        ("MISHU_MODEL", "openai", "OPENAI_API_KEY"),
        ("MISHU_DATABASE_URL", "mysql://user:hunter2@127.0.0.1/db", "sqlite:///"),
        ("LINE_CHANNEL_SECRET", "hunter2", "LINE_CHANNEL_ACCESS_TOKEN"),
    ] {
        let output = Mishu::new().set(name, value).run(&["serve"]).await;

        assert_eq!(output.code, Some(1), "{name}");
        assert!(output.stderr.contains(name) && output.stderr.contains(fix), "{}", output.stderr);
        assert!(!output.stderr.contains("hunter2"));
    }
}

#[tokio::test]
async fn a_broken_file_is_named_by_line_without_quoting_its_secret() {
    for (file, text) in [
        (".env", "PORT=0\nOPENAI_API_KEY=hunter2 'x\n"),
        ("mishu.toml", "port = 0\nkey = hunter2\n"),
    ] {
        let mishu = Mishu::new();
        std::fs::write(mishu.folder().join(file), text).unwrap();

        let error = mishu.run(&["export"]).await.stderr;

        assert!(
            error.contains(&format!("{file}, line 2")) && !error.contains("hunter2"),
            "{error}"
        );
    }
}

#[tokio::test]
async fn an_error_names_the_setting_as_typed_and_its_source_but_not_its_value() {
    for (file, text, error) in [
        (
            "mishu.toml",
            "[agent]\nmax_rounds = 'hunter2'",
            "MISHU_AGENT__MAX_ROUNDS (in mishu.toml, as agent.max_rounds) is not valid; set it to a whole number from 1 to 100",
        ),
        (
            "mishu.toml",
            "[line]\nchannel_id = 'hunter2'",
            "LINE_CHANNEL_ID (in mishu.toml, as line.channel_id) is not valid",
        ),
        (
            "mishu.toml",
            "[line]\nonwer = 'hunter2'",
            "(in mishu.toml, as line.onwer) is not a setting; did you mean MISHU_LINE__OWNER?",
        ),
        (
            ".env",
            "MISHU_AGENT__MAX_ROUNDS=hunter2",
            "MISHU_AGENT__MAX_ROUNDS (in .env) is not valid",
        ),
        (".env", "MISHU_QUIK=hunter2", "MISHU_QUIK (in .env) is not a setting"),
    ] {
        let mishu = Mishu::new();
        std::fs::write(mishu.folder().join(file), text).unwrap();

        let stderr = mishu.run(&["export"]).await.stderr;

        assert!(stderr.contains(error) && !stderr.contains("hunter2"), "{stderr}");
    }
}

#[tokio::test]
async fn only_the_winning_value_is_checked_and_an_empty_one_unsets() {
    let mut mishu = Mishu::new();
    std::fs::write(mishu.folder().join("mishu.toml"), "[agent]\nmax_rounds = 0").unwrap();
    std::fs::write(mishu.folder().join(".env"), "MISHU_AGENT__MAX_ROUNDS=3").unwrap();
    assert_eq!(mishu.run(&["export"]).await.code, Some(0));

    let stderr = mishu.set("MISHU_AGENT__MAX_ROUNDS", "0").run(&["export"]).await.stderr;
    assert!(
        stderr.contains("MISHU_AGENT__MAX_ROUNDS (in the environment) is not valid"),
        "{stderr}"
    );

    std::fs::remove_file(mishu.folder().join(".env")).unwrap();
    assert_eq!(mishu.set("MISHU_AGENT__MAX_ROUNDS", "").run(&["export"]).await.code, Some(0));
}

#[tokio::test]
async fn a_variable_of_another_program_is_ignored_even_if_only_its_case_differs() {
    let output = Mishu::new().set("port", "http").set("TIMEZONE", "Mars").run(&["export"]).await;

    assert_eq!(output.code, Some(0), "{}", output.stderr);
}
