use super::*;

#[track_caller]
fn check(expected: Option<Claim>, texts: &[&str]) {
    let claim = |text| sentences(text).iter().find_map(|sentence| sentence.claim);
    let wrong: Vec<_> = texts
        .iter()
        .map(|text| (text, claim(text)))
        .filter(|(_, claim)| *claim != expected)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_claim_to_have_saved_is_found() {
    check(
        Some(Claim::Saved),
        &[
            "Saved!",
            "Noted.",
            "All saved.",
            "All three items saved",
            "Got it, I’ve added milk to your list.",
            "No problem, I saved it, anything else?",
            "Reminder set for 3pm.",
            "Your expense has been recorded.",
            "I've saved it - anything else?",
            "Done and saved.",
            "Buy milk added to your tasks.",
            "I've made a reminder for tomorrow.",
            "**Logged** $12 for lunch",
            "I've noted that you don't eat pork.",
            "已記下",
            "好的，已經幫你記下來了！",
            "記好了",
            "已新增待辦：繳電費",
            "已記下明天買牛奶以免你忘記。",
            "已記錄你設定的提醒。",
            "好的，已幫你記下囉 還有其他需要嗎？",
            "已經放進待辦清單了。",
            "已將「繳電費」加入待辦",
            "三筆都存好囉",
            "幫你設定明天九點的提醒了",
            "已为你添加任务",
            "記帳完成",
            "保存しました。",
            "はい、登録しておきますね",
            "メモしたよ",
            "予定に入れておきました",
            "保存しましたので心配いりません。",
            "リストに加えました。",
            "登録完了！",
        ],
    );
}

#[test]
fn a_claim_to_have_changed_is_found() {
    check(
        Some(Claim::Changed),
        &[
            "Done!",
            "I moved it to Friday.",
            "The task has been deleted.",
            "Marked as done.",
            "已改成四點",
            "刪掉了",
            "已經幫你取消",
            "已標記為完成",
            "4時に変更しました",
            "完了にしました",
            "消しておきました",
        ],
    );
}

#[test]
fn other_sentences_claim_nothing() {
    check(
        None,
        &[
            "Hello! How can I help?",
            "You have two tasks: pay rent and buy milk.",
            "Nothing was saved.",
            "I couldn't find any saved notes.",
            "Shall I save that?",
            "You added it on Monday.",
            "I can save tasks and notes.",
            "If you like, I can add it.",
            "Your note says \"I've saved $500\".",
            "I haven't saved it yet.",
            "The dentist is on Friday at 3.",
            "You spent $412.30 this month.",
            "沒有找到護照的紀錄。",
            "要我幫你記下來嗎？",
            "你記了三筆支出",
            "還沒有儲存",
            "明天要繳電費",
            "我可以幫你記事情",
            "不客氣！",
            "別忘記了帶傘",
            "你有一筆「已取消訂閱」的筆記",
            "太好了！",
            "請告訴我時間，我會提醒你。",
            "這個問題已經存在很久了。",
            "The Eiffel Tower was created in 1889.",
            "Put the egg in boiling water. Set a timer.",
            "💡 Tip: drink water.",
            "Just text me and I'll save it.",
            "保存していません。",
            "登録しましょうか？",
            "記録は見つかりませんでした",
            "明日は10時から会議です",
        ],
    );
}

#[test]
fn states_promises_and_receipts_are_told_apart() {
    check(
        Some(Claim::State),
        &[
            "That's already saved.",
            "I saved it yesterday.",
            "這件事之前已經記過了",
            "すでに登録済みです",
        ],
    );
    check(
        Some(Claim::State),
        &["Milk is on your list.", "The task is scheduled for tomorrow.", "目前記錄了 1 件待辦"],
    );
    check(
        Some(Claim::Promise),
        &[
            "I'll remind you.",
            "好的，我會在明天早上九點提醒你。",
            "時間になったらリマインドしますね。",
        ],
    );
    check(Some(Claim::Receipt), &["☐ 繳電費", "💰 lunch $12"]);
}

#[test]
fn a_quotation_claims_nothing_however_long_it_is() {
    check(
        None,
        &[
            "“Hi Ann. I moved our meeting to Friday. See you!”",
            "Here is a draft:\n\nHi Ann,\nI've moved our meeting to Friday.",
            "英文翻譯：\nI have cancelled the order.",
            "> 予約を変更しました。",
        ],
    );
    check(Some(Claim::Saved), &["“See you Friday.”\nI've saved it as a note."]);
}

#[test]
fn a_receipt_replaces_a_bare_claim_but_not_a_caveat() {
    let adds_nothing = |text| sentences(text).iter().all(Sentence::only_confirms);
    for text in
        ["OK.", "Got it, I've saved it!", "Let me move that to Friday.", "好的，我來幫你記。"]
    {
        assert!(adds_nothing(text), "{text}");
    }
    for text in [
        "I moved it, but it clashes with yoga.",
        "已改到週五，不過那天下午你要開會。",
        "The clinic is closed on Fridays.",
    ] {
        assert!(!adds_nothing(text), "{text}");
    }
}

proptest::proptest! {
    #[test]
    fn the_sentences_join_to_the_whole(text in "[a 。.!?\n記了]{0,40}") {
        let whole: String = sentences(&text).iter().map(|sentence| sentence.text).collect();
        proptest::prop_assert_eq!(whole, text);
    }
}
