_version: 2
page.tagline: { zh-TW: "你的隨身祕書", ja: "あなたの秘書", en: "Your personal secretary" }
page.language_label: { zh-TW: "語言", ja: "言語", en: "Language" }
page.chat: { zh-TW: "聊天", ja: "チャット", en: "Chat" }
page.setup: { zh-TW: "設定進度", ja: "セットアップ", en: "Set-up" }
page.turns: { zh-TW: "最近的對話", ja: "最近のやり取り", en: "Recent turns" }
page.welcome: { zh-TW: "不用任何帳號就能試。點一句看看：", ja: "アカウントなしで試せます。ひとつ選んでみてください。", en: "No account needed. Try one of these:" }
page.message: { zh-TW: "輸入訊息", ja: "メッセージを入力", en: "Message" }
page.send: { zh-TW: "傳送", ja: "送信", en: "Send" }
page.cancel: { zh-TW: "取消", ja: "キャンセル", en: "Cancel" }
page.pick_time: { zh-TW: "選擇時間", ja: "日時を選択", en: "Pick a time" }
page.unsent: { zh-TW: "未送達，點此重送", ja: "未送信・再送する", en: "Not sent. Send again" }
page.offline: { zh-TW: "連不上 mishu，請確認它還在執行。", ja: "mishu に接続できません。起動しているか確認してください。", en: "mishu is not answering. Is it still running?" }
page.signed_out: { zh-TW: "登入已過期，請重新整理頁面。", ja: "ログインの期限が切れました。再読み込みしてください。", en: "Your sign-in has ended. Reload the page." }
page.no_turns: { zh-TW: "傳一則訊息，這裡就會顯示處理過程。", ja: "メッセージを送ると、処理の内容がここに表示されます。", en: "Send a message to see how it was handled." }
page.pressed: { zh-TW: "（按鈕或事件）", ja: "（ボタンまたはイベント）", en: "(a button or an event)" }
page.tokens: { zh-TW: "token：輸入 {input}、快取 {cached}、輸出 {output}", ja: "トークン：入力 {input}・キャッシュ {cached}・出力 {output}", en: "tokens: {input} in, {cached} cached, {output} out" }
page.no_tokens: { zh-TW: "0 token", ja: "0 トークン", en: "0 tokens" }
page.rounds: { zh-TW: "呼叫模型 {rounds} 次、重試 {retries} 次", ja: "モデル呼び出し {rounds} 回・再試行 {retries} 回", en: "model calls: {rounds}, retries: {retries}" }
page.check_again: { zh-TW: "重新檢查", ja: "再確認", en: "Check again" }
page.ready: { zh-TW: "完成", ja: "完了", en: "Ready" }
page.optional: { zh-TW: "未設定", ja: "未設定", en: "Not set up" }
page.todo: { zh-TW: "待處理", ja: "要対応", en: "To do" }
page.store: { zh-TW: "資料庫", ja: "保存先", en: "Store" }
page.store_ok: { zh-TW: "{detail}", ja: "{detail}", en: "{detail}" }
page.zone: { zh-TW: "時區", ja: "タイムゾーン", en: "Time zone" }
page.zone_ok: { zh-TW: "{detail}", ja: "{detail}", en: "{detail}" }
page.zone_assumed: { zh-TW: "暫時沿用主機的 {detail}。", ja: "今はサーバーの {detail} を使っています。", en: "Using the server's own, {detail}." }
page.zone_use: { zh-TW: "使用 {zone}", ja: "{zone} を使う", en: "Use {zone}" }
page.zone_say: { zh-TW: "時區 {zone}", ja: "タイムゾーン {zone}", en: "timezone {zone}" }
page.model: { zh-TW: "模型", ja: "モデル", en: "Model" }
page.model_ok: { zh-TW: "{detail}（可用 mishu doctor 實測）", ja: "{detail}（mishu doctor で動作を確認できます）", en: "{detail} (mishu doctor tries it out)" }
page.model_off: { zh-TW: "目前只懂常用句型。設定 MISHU_MODEL 就能隨意說。", ja: "今はよくある言い方だけに対応します。MISHU_MODEL を設定すると自由に話せます。", en: "Common phrases only. Set MISHU_MODEL to speak freely." }
page.line: { zh-TW: "LINE", ja: "LINE", en: "LINE" }
page.line_ok: { zh-TW: "已連上 {detail}", ja: "{detail} に接続済み", en: "Connected as {detail}" }
page.line_off: { zh-TW: "執行 mishu setup 連接你的官方帳號。", ja: "mishu setup で公式アカウントを接続します。", en: "Run mishu setup to connect your bot." }
page.line_failing: { zh-TW: "連線失敗（{detail}）。請執行 mishu doctor。", ja: "接続できません（{detail}）。mishu doctor を実行してください。", en: "Cannot connect ({detail}). Run mishu doctor." }
page.pairing: { zh-TW: "配對", ja: "ペアリング", en: "Pairing" }
page.pairing_ok: { zh-TW: "已配對，只有你能使用。", ja: "ペアリング済みです。使えるのはあなただけです。", en: "Paired. It answers only you." }
page.pairing_off: { zh-TW: "連上 LINE 後，這裡會出現配對碼和 QR code。", ja: "LINE を接続すると、コードと QR コードが表示されます。", en: "The code and the QR code appear once LINE is connected." }
page.pairing_open: { zh-TW: "加入好友，再於一小時內把這組配對碼傳給它。", ja: "友だちに追加して、1時間以内にこのコードを送ってください。", en: "Add the bot as a friend, then send it this code within an hour." }
page.add_friend: { zh-TW: "加入好友", ja: "友だち追加", en: "Add friend" }
page.qr: { zh-TW: "加入好友的 QR code", ja: "友だち追加の QR コード", en: "QR code to add the bot" }
page.notion: { zh-TW: "Notion", ja: "Notion", en: "Notion" }
page.notion_ok: { zh-TW: "已連線，{detail} 筆待同步。", ja: "接続済み。同期待ちは {detail} 件です。", en: "Connected. Waiting to sync: {detail}." }
page.notion_off: { zh-TW: "執行 mishu setup，把紀錄同步到 Notion。", ja: "mishu setup で記録を Notion に同期できます。", en: "Run mishu setup to keep your records in Notion too." }
page.notion_connecting: { zh-TW: "還沒連上。若一直如此，請執行 mishu doctor。", ja: "まだ接続していません。続く場合は mishu doctor を実行してください。", en: "Not connected yet. If this lasts, run mishu doctor." }
page.notion_failing: { zh-TW: "同步失敗，紀錄仍保存在這裡。請執行 mishu doctor。", ja: "同期に失敗しています。記録はここに残っています。mishu doctor を実行してください。", en: "Sync is failing, and your records are safe here. Run mishu doctor." }
page.notion_parked: { zh-TW: "Notion 拒收 {detail} 筆。請執行 mishu sync。", ja: "Notion が {detail} 件を拒否しました。mishu sync を実行してください。", en: "Refused by Notion: {detail}. Run mishu sync." }
page.waking: { zh-TW: "準時提醒", ja: "リマインダーの起動", en: "Waking for reminders" }
page.waking_awake: { zh-TW: "只要 mishu 開著，提醒就會準時送出。", ja: "mishu が動いている間は時間どおりに届きます。", en: "On time for as long as mishu runs." }
page.waking_qstash: { zh-TW: "已設定由 QStash 在提醒前喚醒主機。", ja: "リマインダーの前に QStash が起動する設定です。", en: "QStash is set to wake the server before each one." }
page.waking_heartbeat: { zh-TW: "定時喚醒運作中。", ja: "定期的な呼び出しが届いています。", en: "The heartbeat is arriving." }
page.waking_untried: { zh-TW: "已設定 QStash，但還沒預約過喚醒。設一個明天的提醒試試看。", ja: "QStash は設定済みですが、まだ予約がありません。明日のリマインダーを入れて確かめてください。", en: "QStash is set up, but no call is booked yet. Set a reminder for tomorrow to try it." }
page.waking_failing: { zh-TW: "沒有收到定時喚醒，提醒可能會遲到。請執行 mishu doctor。", ja: "定期的な呼び出しが届いておらず、リマインダーが遅れるおそれがあります。mishu doctor を実行してください。", en: "No wake-up call is arriving, so reminders may be late. Run mishu doctor." }
page.waking_none: { zh-TW: "沒有喚醒來源，有提醒時主機不會休眠。請見 docs/sleep.md。", ja: "起動する手段がないため、リマインダーがある間は休止しません。docs/sleep.md を参照してください。", en: "Nothing wakes the server, so it stays up while a reminder waits. See docs/sleep.md." }
page.locked_intro: { zh-TW: "這個頁面只有擁有者能開啟。", ja: "このページはオーナー専用です。", en: "This page is private." }
page.locked_wrong: { zh-TW: "管理權杖不正確。", ja: "管理トークンが違います。", en: "That is not the admin token." }
page.locked_how: { zh-TW: "請開啟 mishu 啟動時顯示的連結（一小時內有效），或貼上這個指令顯示的管理權杖：", ja: "mishu の起動時に表示されるリンク（1時間有効）を開くか、次のコマンドで表示される管理トークンを貼り付けてください。", en: "Open the link that mishu prints when it starts, which lasts an hour. Or paste the admin token, which this command prints:" }
page.locked_token: { zh-TW: "管理權杖", ja: "管理トークン", en: "Admin token" }
page.locked_open: { zh-TW: "開啟", ja: "開く", en: "Open" }
