//! Lists and reports as cards, and the buttons on them.

use serde_json::{Value, json};

use crate::support::{
    app::TestApp,
    browser::{Browser, ENTER},
    line::{Delivery, Fault, PUSH, REPLY},
    line_events::{OWNER, STRANGER},
};

async fn start() -> TestApp {
    TestApp::spawn_with([], |mishu| {
        mishu.unset("MISHU_MODEL").set("MISHU_ADMIN_TOKEN", "sesame");
    })
    .await
}

async fn answer(app: &TestApp, event: Value) -> Delivery {
    app.deliver(&[&event]).await;
    app.drain().await;
    app.line.deliveries().pop().unwrap()
}

async fn say(app: &TestApp, text: &str) -> Delivery {
    answer(app, app.line.text(OWNER, text)).await
}

async fn press(app: &TestApp, card: &Delivery, label: &str) -> Delivery {
    let button = card.buttons.iter().find(|(own, _)| own == label);
    let (_, data) = button.unwrap_or_else(|| panic!("no {label} in {card:?}"));
    answer(app, app.line.postback(OWNER, data)).await
}

fn last_message(app: &TestApp) -> Value {
    app.line.requests(REPLY).pop().unwrap().json()["messages"][0].take()
}

#[tokio::test]
async fn a_done_button_stays_and_finishes_one_occurrence_however_often_it_is_pressed() {
    let app = start().await;
    say(&app, "todo: send the quote").await;
    say(&app, "remind me to water the plants every day").await;
    let card = say(&app, "tasks").await;
    assert_eq!(card.buttons.len(), 2, "{card:?}");

    for (label, _) in &card.buttons {
        assert!(press(&app, &card, label).await.texts[0].starts_with('✅'));
    }
    let after_once = app.mishu.records().await;
    for (label, _) in &card.buttons {
        assert!(press(&app, &card, label).await.texts[0].starts_with("Already so"));
    }

    assert_eq!(app.mishu.records().await, after_once);
    assert!(app.line.requests(PUSH).is_empty());
    assert_eq!(say(&app, "what's on next month?").await.buttons, []);
}

#[tokio::test]
async fn the_next_page_leaves_nothing_out_after_rows_were_finished() {
    let app = start().await;
    let tasks = (1..=25)
        .map(|n| json!({"type": "task", "content": format!("{n} {}", "🍎\"<".repeat(900))}));
    app.mishu.given(tasks).await;
    let first = say(&app, "tasks").await;
    assert_eq!(last_message(&app)["type"], "flex");

    for (label, _) in &first.buttons[..3] {
        press(&app, &first, label).await;
    }
    let second = press(&app, &first, "More").await;

    assert_eq!(second.buttons.len(), 5, "{second:?}");
}

#[tokio::test]
async fn a_reports_bar_opens_its_rows_and_a_refused_card_goes_as_its_words() {
    let app = start().await;
    for entry in ["monthly budget 1000", "lunch 120", "taxi 300", "zorblax $80"] {
        say(&app, entry).await;
    }
    let card = say(&app, "report").await;
    assert!(card.texts[0].contains("$500"), "{card:?}");

    let food = press(&app, &card, "Food").await.texts.concat();
    let rest = press(&app, &card, "No category").await.texts.concat();
    assert!(food.contains("lunch") && !food.contains("taxi"), "{food}");
    assert!(rest.contains("zorblax") && !rest.contains("lunch"), "{rest}");

    app.line.fail_next(REPLY, Fault::Reject);
    assert_eq!(say(&app, "report").await.texts, card.texts);
    assert_eq!(last_message(&app)["type"], "text");
}

#[tokio::test]
async fn the_edit_button_is_silent_and_its_words_begin_a_correction() {
    for (entry, amount) in [("lunch 120", 150), ("午餐 120", 150), ("ランチ 120", 150)] {
        let app = start().await;
        say(&app, entry).await;
        let items = last_message(&app)["quickReply"]["items"].take();
        let mut actions = items.as_array().unwrap().iter().map(|item| &item["action"]);
        let edit = actions.find(|action| action["inputOption"] == "openKeyboard").unwrap();

        app.deliver(&[&app.line.postback(OWNER, edit["data"].as_str().unwrap())]).await;
        say(&app, &format!("{}{amount}", edit["fillInText"].as_str().unwrap())).await;

        assert_eq!(app.line.deliveries().len(), 2);
        assert_eq!(app.mishu.field("amount").await, [json!(amount)], "{entry}");
    }
}

#[tokio::test]
async fn a_groups_balances_are_a_card_and_help_offers_the_camera() {
    let app = start().await;
    say(&app, "help").await;
    assert_eq!(last_message(&app)["quickReply"]["items"][0]["action"]["type"], "camera");

    for (member, text) in
        [(OWNER, "enable"), (OWNER, "dinner 900"), (STRANGER, "taxi 100"), (OWNER, "settle up")]
    {
        answer(&app, app.line.mention(member, text)).await;
    }

    let card = last_message(&app);
    assert_eq!(card["type"], "flex");
    assert!(
        card["altText"].to_string().contains("$400")
            && card["contents"].to_string().contains("$400")
    );
}

/// LINE's own drawing cannot be had, so this lays Flex out as the CSS that it is modelled on.
const DRAW_FLEX: &str = include_str!("support/draw_flex.js");

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn page_browser_draws_the_cards_in_each_language() {
    let chats = [
        (
            "zh-TW",
            [
                "每月預算 20000",
                "午餐 120",
                "計程車 350",
                "全聯 1280",
                "今天繳電費",
                "今天回覆房東",
                "月報",
                "今天",
            ],
        ),
        (
            "ja",
            [
                "今月の予算 80000",
                "ランチ 980",
                "タクシー 2400",
                "スーパー 5200",
                "今日中に請求書を送る",
                "今日 牛乳を買う",
                "月次レポート",
                "今日",
            ],
        ),
        (
            "en",
            [
                "monthly budget 900",
                "lunch 12",
                "taxi 35",
                "groceries 128",
                "pay the water bill today",
                "call the landlord today",
                "report",
                "today",
            ],
        ),
    ];
    for (language, chat) in chats {
        let (app, browser) = (start().await, Browser::start(language).await);
        let last_month = chrono::Utc::now() - chrono::Months::new(1);
        let earlier = json!({"type": "expense", "content": "…", "amount": 2000, "due": last_month.format("%Y-%m-01").to_string()});
        app.mishu.given([earlier]).await;
        let mut cards = Vec::new();
        for text in chat {
            say(&app, text).await;
            cards.extend(Some(last_message(&app)).filter(|message| message["type"] == "flex"));
        }
        assert_eq!(cards.len(), 2, "{:?}", app.line.texts());
        browser.resize(680, 440).await;
        let overflows = browser.eval(&format!("({DRAW_FLEX})({})", json!(cards))).await;
        browser.screenshot(&format!("flex-{language}")).await;
        assert_eq!(overflows, 0);

        browser.resize(1280, 900).await;
        browser.open(&crate::page::printed_link(&app.server).await).await;
        browser.until_shown("#log", chat[7]).await;
        browser.eval("document.getElementById('text').focus()").await;
        browser.type_in(&format!("{}{ENTER}{}{ENTER}", chat[6], chat[7])).await;
        browser.until_shown(".item button", "✓").await;
        browser.screenshot(&format!("page-{language}")).await;
        browser.click("✓").await;
        browser.until_shown("#log", "✅").await;
    }
}
