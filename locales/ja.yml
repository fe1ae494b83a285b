_version: 1
calendar:
  weekdays: 月 火 水 木 金 土 日
  months: 1月 2月 3月 4月 5月 6月 7月 8月 9月 10月 11月 12月
  day: "%{month}/%{day}（%{weekday}）"
  day_in_year: "%{year}/%{month}/%{day}（%{weekday}）"
  month: "%{month_name}"
  month_in_year: "%{year}年%{month_name}"
  this_month: 今月
  before_time: ""
receipt:
  month_total: "｜%{month} %{total}"
reply:
  kept_as_note: 処理できなかったため（%{reason}）、メモとして保存しました。
  cut_short: ⚠️ 処理が中断されたため、保存できたのは上の内容だけです。足りないものはもう一度送ってください。
  partial: ⚠️ 処理回数の上限に達したため、回答は一部のみです。
  nothing_saved: ⚠️ 今回は何も保存・変更していません。
  only_these: ⚠️ 保存したのは上の内容だけです。足りないものがあれば、もう一度送ってください。
  not_saved: ⚠️ 保存していません：%{content}（%{reason}）
  parked: ⚠️ 何度試しても処理できなかったため、このメッセージはスキップしました：%{words}
  too_long: ⚠️ 保存していません：%{limit}文字を超えています。分けて送ってください。
  unsupported: 読み取れるのはテキストだけなので、保存していません。
  stale_button: このボタンはもう使えません。
  nothing_to_keep: 保存できる最近のメッセージがありません。
reason:
  no_model: モデルが未設定です
  too_long: モデルには長すぎます
  daily_cap: 本日のトークン上限に達しました
  unreachable: モデルを利用できません
  slow: モデルの応答が間に合いませんでした
  declined: モデルが回答を断りました
  confused: モデルから有効な回答がありませんでした
  stopped: 途中で停止されました
fault:
  time: 日時を読み取れません
  money: 金額を読み取れません
  size: 上限を超えています
  other: モデルの指定に誤りがあります
notice:
  bad_key: ⚠️ %{engine} の API キーが拒否されました。設定で有効なキーに差し替えてください。
  no_credit: ⚠️ %{engine} の残高がありません。チャージしてください。
button:
  keep: メモに保存
access:
  stranger: これは個人用の秘書です。持ち主の方はペアリングコードを送ってください。
  paired: ✅ ペアリングが完了しました。今日からあなたの秘書です。
  greeting: タスク、メモ、支出を送ると記録します。あとで聞けば調べてお答えします。
zone:
  question: タイムゾーンを教えてください。ボタンを押すか、都市名を送ってください。
  set: 🕒 タイムゾーンを %{zone} にしました。現地は %{time} です。
  unknown: そのタイムゾーンは見つかりません。「タイムゾーン Asia/Tokyo」のように、大きな都市名か IANA 名で送ってください。
