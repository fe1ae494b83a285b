//! `mishu when`.

use serde_json::{Value, json};

use crate::support::process::Mishu;

const NOW: &str = "2027-02-23T10:00:00+08:00";

async fn when(text: &str) -> Value {
    Mishu::new().json_lines(&["when", "--json", "--now", NOW, text]).await.remove(0)
}

#[tokio::test]
async fn the_time_in_a_sentence_is_printed_as_json() {
    assert_eq!(
        when("週五下午兩點到四點開會").await,
        json!({"start": "2027-02-26T14:00:00+08:00", "end": "2027-02-26T16:00:00+08:00", "repeat": null})
    );
    assert_eq!(
        when("bins out every other Friday").await,
        json!({"start": "2027-02-26", "end": null, "repeat": "FREQ=WEEKLY;INTERVAL=2;BYDAY=FR"})
    );
}

#[tokio::test]
async fn what_is_not_read_in_full_gives_nulls_or_the_reason() {
    for text in ["午餐 120", "大大後天交稿"] {
        assert_eq!(when(text).await, json!({"start": null, "end": null, "repeat": null}));
    }
    let output = Mishu::new().run(&["when", "--now", NOW, "大大後天交稿"]).await;
    assert_eq!(output.code, Some(0));
    assert!(output.stdout.contains("only part of it was understood"), "{}", output.stdout);
}
