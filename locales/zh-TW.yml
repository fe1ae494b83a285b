_version: 1
calendar:
  weekdays: 一 二 三 四 五 六 日
  months: 1月 2月 3月 4月 5月 6月 7月 8月 9月 10月 11月 12月
  day: "%{month}/%{day}（%{weekday}）"
  day_in_year: "%{year}/%{month}/%{day}（%{weekday}）"
  month: "%{month_name}"
  month_in_year: "%{year}年%{month_name}"
  this_month: 本月
  before_time: ""
receipt:
  month_total: "｜%{month} %{total}"
reply:
  kept_as_note: 這則訊息沒辦法處理（%{reason}），先幫你存成筆記。
  cut_short: ⚠️ 處理到一半中斷了，只存了上面這些。漏掉的請再傳一次。
  partial: ⚠️ 已達處理次數上限，以下回答並不完整。
  nothing_saved: ⚠️ 這次沒有存下或更動任何東西。
  only_these: ⚠️ 只存了上面這些，如果有漏掉的請再傳一次。
  not_saved: ⚠️ 沒有存到：%{content}（%{reason}）
  parked: ⚠️ 這則訊息試了幾次都失敗，先跳過了：%{words}
  too_long: ⚠️ 沒有存到：訊息超過 %{limit} 字，請分段傳送。
  unsupported: 我只看得懂文字，這則沒有存下來。
  stale_button: 這個按鈕已經失效了。
  nothing_to_keep: 最近沒有可以存的訊息。
reason:
  no_model: 還沒設定模型
  too_long: 內容太長，模型讀不完
  daily_cap: 今天的 token 用量已達上限
  unreachable: 模型暫時無法使用
  slow: 模型太久沒回應
  declined: 模型拒絕回答
  confused: 模型沒有給出可用的回答
  stopped: 中途被停止
fault:
  time: 看不懂時間
  money: 看不懂金額
  size: 超過長度上限
  other: 模型給的資料不正確
notice:
  bad_key: ⚠️ %{engine} 的 API 金鑰被拒絕了，請在設定裡換一把可用的金鑰。
  no_credit: ⚠️ %{engine} 的額度用完了，請儲值。
button:
  keep: 存成筆記
access:
  stranger: 這是私人祕書。如果是你的，請傳送配對碼。
  paired: ✅ 配對完成，以後我就是你的祕書。
  greeting: 待辦、筆記、花費都可以傳給我記下來，想查的時候問我就好。
zone:
  question: 你在哪個時區？請點選，或傳城市名稱給我。
  set: 🕒 時區已設為 %{zone}，當地現在是 %{time}。
  unknown: 找不到這個時區。請改用大城市或 IANA 名稱，例如「時區 Asia/Taipei」。
