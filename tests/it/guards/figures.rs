//! Arithmetic in a model's answer.

use serde_json::{Value, json};

use super::looks_up;
use crate::support::{desk::with_model, model::says};

fn spent(content: &str, amount: u32, day: &str) -> Value {
    json!({"type": "expense", "content": content, "amount": amount, "due": day})
}

fn ledger() -> [Value; 6] {
    [
        spent("電費", 1788, "2026-12-15"),
        spent("電費", 2340, "2027-02-15"),
        spent("hot pot", 900, "2027-01-09"),
        spent("hot pot", 1200, "2027-02-06"),
        spent("taxi", 260, "2027-02-06"),
        spent("ramen", 200, "2027-02-08"),
    ]
}

#[tokio::test]
async fn one_step_of_arithmetic_is_shown_as_the_model_wrote_it() {
    let (bills, hot_pot) = (json!({"text": "電費"}), json!({"text": "hot pot"}));
    let month = json!({"type": "expense", "when": "this month"});
    for (question, look_up, answer) in [
        ("這期電費比上期貴多少", &bills, "這期 $2,340，比上期貴 552 元。"),
        ("照這期電費，一年大概要多少", &bills, "一年六期，大約 14,040 元。"),
        ("預算一萬五，還剩多少", &month, "還剩 11,000 元。"),
        ("what does hot pot cost me on average?", &hot_pot, "$1,050 a visit."),
        ("what did I spend on Feb 6?", &month, "$1,460, on hot pot and a taxi."),
        ("which day was dearest, bills aside?", &month, "Feb 6, at $1,460."),
        ("my budget is 10000 a month, what is left?", &month, "$6,000 is left, after $4,000."),
    ] {
        let (mishu, _model) = with_model([looks_up(look_up.clone()), says(answer)]).await;
        mishu.given(ledger()).await;

        assert_eq!(mishu.say(question).await, answer);
    }
}

#[tokio::test]
async fn no_total_heads_an_answer_that_did_not_ask_for_one() {
    let script = [looks_up(json!({"text": "hot pot"})), says("On Sat Feb 6, 17 days ago.")];
    let (mishu, _model) = with_model(script).await;
    mishu.given(ledger()).await;

    assert_eq!(mishu.say("when did I last have hot pot?").await, "On Sat Feb 6, 17 days ago.");
}

#[tokio::test]
async fn a_wrong_difference_goes_back_once_and_the_mended_answer_is_shown() {
    let script = [looks_up(json!({"text": "電費"})), says("貴了 652 元。"), says("貴了 552 元。")];
    let (mishu, model) = with_model(script).await;
    mishu.given(ledger()).await;

    assert_eq!(mishu.say("這期電費比上期貴多少").await, "貴了 552 元。");
    assert!(model.seen()[2].words.contains("do not follow from them in one step: 652"));
}

#[tokio::test]
async fn many_records_do_not_make_any_figure_good() {
    for invented in ["$1,234", "$1,500", "$3,333", "about $7,000"] {
        let answer = || says(&format!("Snacks came to {invented}."));
        let (mishu, _model) = with_model([looks_up(json!({})), answer(), answer()]).await;
        let day = |number: u32| spent("snacks", 37 * number + 11, &format!("2027-02-{number:02}"));
        mishu.given((1..=20).map(day)).await;

        let reply = mishu.say("what did snacks come to?").await;

        assert!(reply.contains("$7,990") && !reply.contains(invented), "{reply}");
    }
}

#[tokio::test]
async fn an_amount_of_the_users_own_that_was_never_looked_up_is_marked() {
    let (mishu, _model) = with_model([says("It was $3,100.")]).await;

    let reply = mishu.say("what was my last power bill?").await;

    assert_eq!(reply, "It was $3,100.\n⚠️ Not from your records: $3,100");
}
