//! The page in real Chromium: `cargo test --test it -- --ignored page_browser::`.

use chrono::{TimeDelta, Utc};
use serde_json::json;

use crate::{
    page::printed_link,
    support::{
        app::TestApp,
        browser::{Browser, ENTER},
        line_events::OWNER,
        process::Mishu,
        wait::until_some,
    },
};

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn with_no_account_the_link_leads_to_a_reminder_whose_buttons_work() {
    let mishu = Mishu::new();
    let (server, browser) = (mishu.serve().await, Browser::start("en").await);
    browser.open(&printed_link(&server).await).await;
    browser.click("lunch $12").await;
    browser.until_shown("#turn-list", "create_record").await;
    assert_eq!(browser.eval("location.search + document.cookie").await, "");
    browser.click("Undo").await;
    browser.until_shown("#turn-list", "a button").await;
    assert!(mishu.records().await.is_empty());

    let earlier = (Utc::now() - TimeDelta::minutes(10)).to_rfc3339();
    mishu.ask_at(&earlier, "remind me to water the plants in 10 minutes").await;
    browser.until_shown("#log .row", "Done").await;
    browser.open(&server.url).await;
    browser.until_shown("#log .row", "Done").await;
    browser.screenshot("reminder").await;
    let picker =
        browser.eval("document.querySelector('.row:last-child :last-child').innerText").await;
    browser.click(picker.as_str().unwrap()).await;
    browser.eval("document.getElementById('picked').value = '2099-03-04T05:06'").await;
    browser.type_in(ENTER).await;
    browser.until_shown("#log", "05:06").await;

    let markup = "<img src=x onerror=alert(1)><b>bold</b>";
    browser.eval("document.getElementById('text').focus()").await;
    browser.type_in(&format!("note: {markup}{ENTER}")).await;
    browser.until_shown("#turn-list", markup).await;
    browser.until_shown("#log", markup).await;
    assert_eq!(browser.eval("document.querySelectorAll('main img, main b').length").await, 0);

    // Ten minutes on, by the page's clock, it has stopped asking.
    let rest = "new Promise((done) => {
        const [now, arm] = [Date.now, setTimeout];
        let armed = 0;
        Date.now = () => now() + 600000;
        window.setTimeout = (call, wait) => { if (wait < 60000) armed++; else done(armed); return arm(call, wait); };
        dispatchEvent(new Event('sent'));
    })";
    assert_eq!(browser.eval(rest).await, 0);
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn the_token_opens_a_checklist_whose_code_pairs_in_any_language_and_size() {
    let app = TestApp::spawn_with([], |mishu| {
        mishu
            .unset("MISHU_LINE__OWNER")
            .set("MISHU_QUICK", "true")
            .set("MISHU_ADMIN_TOKEN", "sesame");
    })
    .await;
    let browser = Browser::start("zh-TW").await;
    browser.open(&app.server.url).await;
    browser.until_shown("form", "只有擁有者").await;
    browser.eval("document.getElementById('token').focus()").await;
    browser.type_in(&format!("sesame{ENTER}")).await;
    browser.until_shown("#code", "-").await;
    browser.click("午餐 120").await;
    browser.until_shown("#log", "💰").await;
    browser.eval("document.getElementById('text').focus()").await;
    browser.type_in(&format!("提醒我明天下午三點繳電費{ENTER}")).await;
    browser.until_shown("#log", "15:00").await;
    browser.click("English").await;
    browser.until_shown("#check-pairing", "Add friend").await;
    assert_eq!(
        browser.eval("document.querySelector('.invite img').decode().then(() => true)").await,
        true
    );
    browser.screenshot("light").await;

    let ground = "getComputedStyle(document.body).backgroundColor";
    let light = browser.eval(ground).await;
    let dark = json!({ "features": [{ "name": "prefers-color-scheme", "value": "dark" }] });
    browser.devtools("Emulation.setEmulatedMedia", dark).await;
    assert_ne!(browser.eval(ground).await, light);
    browser.click("日本語").await;
    browser.until_shown("#check-pairing", "友だち追加").await;
    browser.screenshot("dark").await;

    browser.resize(360, 720).await;
    browser.screenshot("phone").await;
    browser.click("セットアップ").await;
    assert_eq!(browser.eval("document.documentElement.scrollWidth").await, 360);
    let code = browser.eval("document.getElementById('code').innerText").await;
    app.send(OWNER, code.as_str().unwrap()).await;
    browser.until_shown("#check-pairing", "ペアリング済み").await;
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn a_dropped_table_is_imported_after_a_tap_and_comes_back_as_a_download() {
    let mishu = Mishu::new();
    let (server, browser) = (mishu.serve().await, Browser::start("en").await);
    browser.open(&printed_link(&server).await).await;
    browser.until_shown("main", "lunch $12").await;
    let drop = r"{
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(['date,item,amount\n2027-01-05,oolong,120\n'], 'card.csv'));
        dispatchEvent(new DragEvent('drop', { dataTransfer }));
    }";
    browser.eval(&format!("(() => {drop})()")).await;
    browser.until_shown("#log", "120").await;
    assert!(mishu.records().await.is_empty());
    browser.eval("document.querySelector('#quick button').click()").await;
    until_some("the record", async || mishu.records().await.pop()).await;

    let download = "new Promise((done) => {
        URL.createObjectURL = (content) => (done(content.text()), '#');
        document.getElementById('export').click();
    })";
    let export = browser.eval(download).await;
    assert!(export.as_str().unwrap().contains("oolong"), "{export}");
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn a_reload_keeps_unsent_words_and_a_reminder_shows_on_another_tab() {
    let mishu = Mishu::new();
    let (server, browser) = (mishu.serve().await, Browser::start("en").await);
    browser.open(&printed_link(&server).await).await;
    browser.until_shown("#welcome", "lunch").await;
    browser.eval("void (window.fetch = () => Promise.reject(new Error('offline')))").await;
    browser.type_in(&format!("note: https://example.com/a?b=1.{ENTER}half a tho")).await;
    browser.until_shown("#pending", "Not sent").await;

    browser.open(&server.url).await;
    browser.click("Not sent. Send again").await;
    browser.until_shown("#log .answer a", "https://example.com/a?b=1").await;
    assert_eq!(browser.eval("document.getElementById('text').value").await, "half a tho");

    browser.resize(360, 720).await;
    browser.click("Set-up").await;
    let earlier = (Utc::now() - TimeDelta::minutes(10)).to_rfc3339();
    mishu.ask_at(&earlier, "remind me to water the plants in 10 minutes").await;
    until_some("the sign", async || {
        (browser.eval("document.title").await == "⏰ mishu").then_some(())
    })
    .await;
    browser.click("Chat").await;
    assert_eq!(browser.eval("document.title").await, "mishu");
}
