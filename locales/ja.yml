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
  year: "%{year}年"
receipt:
  month_total: "｜%{month} %{total}"
  recurred: "✅ %{content}\n次回：%{next}"
  deleted: 🗑️ 削除しました：%{record}
  removed: ↩️ 取り消しました：%{record}
  restored: ↩️ 元に戻しました：%{record}
  preferences_restored: ↩️ 設定を元に戻しました（%{zone}）。
  language: 🌐 これからは日本語でお答えします。
  currency: 💱 通貨の指定がない金額は %{currency} で記録します。
  repeats_moved: 🔁 繰り返しの予定 %{count} 件は同じ時刻のままです。
  in_hours: 約%{hours}時間後です
  in_hours_and_a_half: 約%{hours}時間半後です
  today_is: いまはもう %{day} です
  aside: "｜%{aside}"
  brief_on: "☀️ 毎日 %{time} に今日の予定をお送りします（何もない日は送りません）。"
  brief_off: "☀️ 朝のまとめをオフにしました。"
reply:
  kept_as_note: 処理できなかったため（%{reason}）、メモとして保存しました。
  cut_short: ⚠️ 処理が中断されたため、保存できたのは上の内容だけです。足りないものはもう一度送ってください。
  partial: ⚠️ 処理回数の上限に達したため、回答は一部のみです。
  nothing_saved: ⚠️ 今回は何も保存・変更していません。
  only_these: ⚠️ 保存したのは上の内容だけです。足りないものがあれば、もう一度送ってください。
  not_saved: ⚠️ 保存していません：%{content}（%{reason}）
  parked: ⚠️ 何度試しても処理できなかったため、このメッセージはスキップしました：%{words}
  too_long: ⚠️ 保存していません：%{limit}文字を超えています。分けて送ってください。
  unsupported: この種類のメッセージは読み取れないため、保存していません。
  stale_button: このボタンはもう使えません。
  nothing_to_keep: 保存できる最近のメッセージがありません。
  by_rule: 簡易ルールで処理しました（%{reason}）。
  not_understood: 内容を読み取れなかったため、保存していません。「ヘルプ」で例を表示します。
  small_talk: いつでもどうぞ。
  help: "たとえば：\n明日15時に電気代の支払いをリマインドして\nランチ 980円\nメモ：ロッカーの番号は4711\n今日の予定\n今月いくら使った？\nほかに：検索 ロッカー、2 完了、取り消し"
  nothing_to_undo: 取り消せるものはありません。
  changed_since: その後に変更されているため、取り消していません。
  unchanged: すでにこの内容です：%{record}
reason:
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
  past: "%{time} はもう過ぎています"
  no_such_time: その日時は存在しません
push:
  held: "⚠️ %{time} にお届けする予定でしたが、プッシュ送信できませんでした："
  doubtful: "⚠️ %{time} のプッシュ送信が届いていないかもしれません："
  more: "未送信のリマインダーがまだあります。何かメッセージを送ると表示します。"
  low: "⚠️ 今月の LINE のプッシュ送信枠は残り %{left} 通です。リマインダーを優先し、朝のまとめのプッシュ送信を止めます。"
  reserve: "⚠️ 今月の LINE のプッシュ送信枠は残り %{left} 通です。これからはリマインダーだけをプッシュ送信します。"
  spent: "⚠️ 今月の LINE のプッシュ送信枠が上限に達しました。送れなかったリマインダーは、次の返信と一緒にお届けします。"
notice:
  bad_key: ⚠️ %{engine} の API キーが拒否されました。設定で有効なキーに差し替えてください。
  no_credit: ⚠️ %{engine} の残高がありません。チャージしてください。
button:
  keep: メモに保存
  undo: 取り消し
  itemize: 内訳
  other_day: "%{day}に変更"
  reschedule: "時間を変更"
  done: "完了"
  in_an_hour: "1時間後"
  tomorrow: "明日"
  pick_time: "時間を選ぶ"
  nth_done: "%{n} 完了"
  nth_in_an_hour: "%{n} あとで"
  nth_pick_time: "%{n} 日時"
access:
  stranger: これは個人用の秘書です。持ち主の方はペアリングコードを送ってください。
  paired: ✅ ペアリングが完了しました。今日からあなたの秘書です。
  greeting: タスク、メモ、支出を送ると記録します。あとで聞けば調べてお答えします。
feed:
  link: "カレンダーアプリでこのリンクを登録してください。リンクを知っている人は誰でも予定を見られます。\n%{link}\nほかに：カレンダーのリンクをリセット、カレンダーのリンクを停止"
  renewed: "以前のリンクは無効になりました。こちらを登録し直してください：\n%{link}"
  revoked: "カレンダーのリンクを停止しました。「カレンダーのリンク」で新しく発行できます。"
  local: "これはローカルのアドレスです。スマートフォンや Google カレンダーで使うには MISHU_PUBLIC_URL を設定してください。"
  owner_only: "カレンダーのリンクは、オーナー本人のトークでのみ管理できます。"
zone:
  question: タイムゾーンを教えてください。ボタンを押すか、都市名を送ってください。
  set: 🕒 タイムゾーンを %{zone} にしました。現地は %{time} です。
  unknown: そのタイムゾーンは見つかりません。「タイムゾーン Asia/Tokyo」のように、大きな都市名か IANA 名で送ってください。
target:
  which: どれのことですか？番号を送ってください。
  unknown_quote: 引用されたメッセージが見つかりません。どの記録のことですか？
  no_list: 最近、番号つきの一覧は出していません。どの記録のことですか？
  no_such_number: その番号は一覧にないか、すでに削除されています。
  nothing: どの記録のことですか？
list:
  empty: ありません。
  nothing_planned: 予定はありません。
  nothing_found: 「%{text}」の記録は見つかりませんでした。
  more: …ほか %{count} 件
  late: "%{line}（%{days}日超過）"
total:
  spent: "%{subject} 支出：%{sums}（%{items}）"
  income: "%{subject} 収入：%{sums}（%{items}）"
  of_tag: "　%{subject}：%{sums}（%{items}）"
  items: "%{count}件"
  one_item: "%{count}件"
  all: 合計
  untagged: タグなし
  none: "%{subject} の収支の記録はありません。"
reminder:
  several: "⏰ %{count} 件のリマインド"
  missed: "⏰ %{count} 件のリマインド（遅れたものがあります）"
  due_today: "%{content}（今日が期限）"
  today: "%{content}（今日）"
  late: "%{line}（%{time} にお知らせする予定でしたが遅れました）"
  brief: "☀️ 今日 %{agenda}"
  promise: "%{time} にお知らせします"
  type_a_time: "いつお知らせしますか？「%{n}30分後」「%{n}明日9時」のように送ってください。"
  type_a_change: "「明日4時に変更」のように、新しい時間を送ってください。"
  on_the_day: "当日 %{time}"
  never: "リマインドはしません"
  passed: "今日のお知らせ時刻は過ぎています。必要なら時刻を教えてください"
  past: "%{time} はもう過ぎているため、変更していません。"
mirror:
  unreachable: "⚠️ しばらく Notion に接続できていません。記録はこちらに残っていて、復旧したら自動で送ります。status.notion.so に障害が出ていなければ、サーバーのネットワークを確認してください。"
  token: "⚠️ Notion のトークンが使えなくなりました。Notion の「設定 → コネクト → 作成または管理」で新しいトークンをコピーし、NOTION_TOKEN に設定して再起動してください。その間の記録はこちらに残します。"
  sharing: "⚠️ Notion のデータベースが共有されていません。データベースを開き、••• → 接続（Connections）から接続を追加してください。こちらの記録は消していません。"
  capability: "⚠️ Notion の権限が足りません。接続の設定 → 機能（Capabilities）で、コンテンツの読み取り・更新・挿入をオンにしてください。その間の記録はこちらに残します。"
  blocks: "⚠️ Notion の無料ワークスペースがブロックの上限に達し、行を追加できません。「設定 → ユーザー」で他のメンバーをゲストにするか、プランをアップグレードしてください。その間の記録はこちらに残します。"
  in_trash: "⚠️ Notion のデータベースがゴミ箱に入っています。サイドバーの「ゴミ箱」から復元してください。こちらの記録は消していません。"
  linked_view: "⚠️ 設定された Notion のリンクはリンクドビューです。元のデータベースで ••• → リンクをコピーを選び、MISHU_NOTION__DATABASE に設定して再起動してください。"
  caught_up: "✅ Notion が復旧し、同期が追いつきました。"
  conflict: "「%{content}」は Notion でも変更されていたため（%{field}）、「%{ours}」ではなく Notion の内容を残しました。"
  more_conflicts: "…ほか %{count} 件も Notion の内容を残しました。"
  parked: "⚠️「%{content}」はこちらに保存済みですが、Notion に書き込めませんでした（%{why}）。変更するか mishu sync を実行すると再試行します。"
  more_parked: "…ほか %{count} 件は mishu sync で確認できます。"
  vanished: "⚠️ Notion から一度に %{count} 件が消えたため、こちらでは削除していません。誤りなら Notion のゴミ箱から復元し、意図した削除なら mishu sync --accept-deletions を実行してください。"
  deleted_there: "Notion で削除されています：%{record}"
  open: "Notion で開く"
