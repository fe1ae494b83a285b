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
  year: "%{year}年"
receipt:
  month_total: "｜%{month} %{total}"
  recurred: "✅ %{content}\n下一次：%{next}"
  deleted: 🗑️ 已刪除：%{record}
  removed: ↩️ 已復原，移除了：%{record}
  restored: ↩️ 已復原成：%{record}
  preferences_restored: ↩️ 設定已復原（%{zone}）。
  language: 🌐 之後都用中文回覆。
  currency: 💱 沒寫幣別的金額都記成 %{currency}。
  repeats_moved: 🔁 %{count} 筆重複事項維持原本的幾點幾分。
  in_hours: 就是 %{hours} 個小時後
  in_hours_and_a_half: 就是 %{hours} 個半小時後
  today_is: 現在已經是 %{day} 了
  aside: "｜%{aside}"
  brief_on: "☀️ 每天 %{time} 傳今日摘要給你，沒事就不傳。"
  brief_off: "☀️ 今日摘要已關閉。"
reply:
  kept_as_note: 這則訊息沒辦法處理（%{reason}），先幫你存成筆記。
  cut_short: ⚠️ 處理到一半中斷了，只存了上面這些。漏掉的請再傳一次。
  partial: ⚠️ 已達處理次數上限，以下回答並不完整。
  nothing_saved: ⚠️ 這次沒有存下或更動任何東西。
  only_these: ⚠️ 只存了上面這些，如果有漏掉的請再傳一次。
  not_saved: ⚠️ 沒有存到：%{content}（%{reason}）
  parked: ⚠️ 這則訊息試了幾次都失敗，先跳過了：%{words}
  too_long: ⚠️ 沒有存到：訊息超過 %{limit} 字，請分段傳送。
  unsupported: 這種訊息我看不懂，沒有存下來。
  stale_button: 這個按鈕已經失效了。
  nothing_to_keep: 最近沒有可以存的訊息。
  by_rule: 這則是照簡單規則處理的（%{reason}）。
  not_understood: 看不懂這則訊息，所以沒有存。傳「說明」可以看範例。
  small_talk: 有需要再叫我。
  help: "可以這樣說：\n提醒我明天下午三點繳電費\n午餐 120\n記一下：置物櫃密碼 4711\n今天有什麼事\n這個月花了多少\n還有：搜尋 密碼、2 完成、復原"
  nothing_to_undo: 沒有可以復原的了。
  changed_since: 那筆後來又改過，所以沒有復原。
  unchanged: 本來就是這樣：%{record}
reason:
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
  past: "%{time} 已經過了"
  no_such_time: 沒有這個日期或時間
push:
  held: "⚠️ 這則原定 %{time} 送出，但當時無法推播："
  doubtful: "⚠️ 這則原定 %{time} 送出，你可能沒收到推播："
  more: "還有其他提醒沒送到，隨便傳一則訊息就能看到。"
  low: "⚠️ 本月的 LINE 推播額度剩 %{left} 則。今日摘要先暫停推播，把額度留給提醒。"
  reserve: "⚠️ 本月的 LINE 推播額度只剩 %{left} 則，接下來只推播提醒。"
  spent: "⚠️ 本月的 LINE 推播額度用完了。無法推播的提醒，會在下次回覆你時補上。"
notice:
  bad_key: ⚠️ %{engine} 的 API 金鑰被拒絕了，請在設定裡換一把可用的金鑰。
  no_credit: ⚠️ %{engine} 的額度用完了，請儲值。
button:
  keep: 存成筆記
  undo: 復原
  itemize: 明細
  other_day: 改成 %{day}
  reschedule: "改時間"
  done: "完成"
  in_an_hour: "1 小時後"
  tomorrow: "明天"
  pick_time: "選時間"
  nth_done: "%{n} 完成"
  nth_in_an_hour: "%{n} 稍後"
  nth_pick_time: "%{n} 選時間"
access:
  stranger: 這是私人祕書。如果是你的，請傳送配對碼。
  paired: ✅ 配對完成，以後我就是你的祕書。
  greeting: 待辦、筆記、花費都可以傳給我記下來，想查的時候問我就好。
feed:
  link: "用行事曆 App 訂閱這個連結。拿到連結的人都看得到你的行程。\n%{link}\n也可以說：重設行事曆連結、停用行事曆連結"
  renewed: "舊連結已失效，請改訂閱這個：\n%{link}"
  revoked: "行事曆連結已停用。需要新的，再跟我說「行事曆連結」。"
  local: "這是本機網址。要在手機或 Google 日曆使用，請設定 MISHU_PUBLIC_URL。"
  owner_only: "行事曆連結只能由擁有者在自己的聊天室管理。"
zone:
  question: 你在哪個時區？請點選，或傳城市名稱給我。
  set: 🕒 時區已設為 %{zone}，當地現在是 %{time}。
  unknown: 找不到這個時區。請改用大城市或 IANA 名稱，例如「時區 Asia/Taipei」。
target:
  which: 是哪一筆？請回覆編號。
  unknown_quote: 找不到你引用的那則訊息，是指哪一筆呢？
  no_list: 最近沒有列出編號清單，是指哪一筆呢？
  no_such_number: 清單裡沒有這個編號，或那筆已經刪掉了。
  nothing: 是指哪一筆呢？
list:
  empty: 目前沒有。
  nothing_planned: 沒有安排。
  nothing_found: 沒有找到「%{text}」的紀錄。
  more: …還有 %{count} 筆
  late: "%{line}（逾期 %{days} 天）"
total:
  spent: "%{subject} 支出：%{sums}（%{items}）"
  income: "%{subject} 收入：%{sums}（%{items}）"
  of_tag: "　%{subject}：%{sums}（%{items}）"
  items: "%{count} 筆"
  one_item: "%{count} 筆"
  all: 合計
  untagged: 沒有標籤
  none: "%{subject} 沒有任何收支紀錄。"
reminder:
  several: "⏰ %{count} 件事要提醒你"
  missed: "⏰ %{count} 件事要提醒你，有些沒能準時送到"
  due_today: "%{content}（今天到期）"
  today: "%{content}（今天）"
  late: "%{line}（晚到了，原訂 %{time} 提醒）"
  brief: "☀️ 今天 %{agenda}"
  promise: "%{time} 提醒你"
  type_a_time: "想什麼時候再提醒？例如傳「%{n}30分鐘後」或「%{n}明天早上九點」。"
  type_a_change: "請傳新的時間，例如「改成明天四點」。"
  on_the_day: "當天 %{time}"
  never: "這筆不會提醒"
  passed: "今天的提醒時間已過，要提醒請告訴我幾點"
  past: "%{time} 已經過了，提醒沒有更動。"
mirror:
  unreachable: "⚠️ Notion 已經好一陣子連不上了。紀錄都還在這裡，恢復後會自動補上。如果 status.notion.so 沒有顯示故障，請檢查伺服器的網路。"
  token: "⚠️ Notion 的權杖（token）失效了。請到 Notion 的「設定 → 連接 → 開發或管理」複製新的權杖，填入 NOTION_TOKEN 後重新啟動。這段期間的紀錄都會先留在這裡。"
  sharing: "⚠️ 我看不到 Notion 資料庫，可能是沒有分享給我。請打開資料庫，按右上角 ••• → 連接（Connections），把連接加回去。這裡的紀錄都沒有刪除。"
  capability: "⚠️ Notion 的權限不夠。請到連接的設定 → 功能（Capabilities），勾選讀取、更新和插入內容。這段期間的紀錄都會先留在這裡。"
  blocks: "⚠️ Notion 免費工作區的區塊（block）額度用完了，沒辦法再新增。請到「設定 → 人員」把其他成員改成訪客，或升級方案。這段期間的紀錄都會先留在這裡。"
  in_trash: "⚠️ Notion 資料庫被丟進垃圾桶了。請從側邊欄打開「垃圾桶」按「還原」。這裡的紀錄都沒有刪除。"
  linked_view: "⚠️ 設定的 Notion 連結只是檢視畫面。請到原本的資料庫按 ••• → 複製連結，填入 MISHU_NOTION__DATABASE 後重新啟動。"
  caught_up: "✅ Notion 恢復正常，紀錄都同步完了。"
  conflict: "「%{content}」在 Notion 也改過（%{field}），所以以 Notion 為準，沒有採用「%{ours}」。"
  more_conflicts: "…另外還有 %{count} 筆也以 Notion 為準。"
  parked: "⚠️「%{content}」已經記在這裡，但寫不進 Notion（%{why}）。修改這筆或執行 mishu sync 就會再試一次。"
  more_parked: "…另外還有 %{count} 筆，可以用 mishu sync 查看。"
  vanished: "⚠️ Notion 一口氣少了 %{count} 筆，所以這裡先不刪除。如果是誤刪，請從 Notion 的垃圾桶還原；確定要刪，請執行 mishu sync --accept-deletions。"
  deleted_there: "已經在 Notion 刪除了：%{record}"
  open: "在 Notion 開啟"
