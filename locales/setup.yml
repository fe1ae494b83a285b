_version: 2
# A label is also drawn in assets/rich-menu.html. What it sends must be sure for the quick rules.
menu.bar: { zh-TW: 選單, ja: メニュー, en: Menu }
menu.today.label: { zh-TW: 今天, ja: 今日, en: Today }
menu.today.words: { zh-TW: 今天有什麼事, ja: 今日の予定, en: "what's on today?" }
menu.tasks.label: { zh-TW: 待辦, ja: タスク, en: Tasks }
menu.tasks.words: { zh-TW: 待辦, ja: タスク一覧, en: tasks }
menu.spending.label: { zh-TW: 支出, ja: 支出, en: Spending }
menu.spending.words: { zh-TW: 這個月花了多少, ja: 今月いくら使った, en: "spent this month?" }
menu.help.label: { zh-TW: 說明, ja: ヘルプ, en: Help }
menu.help.words: { zh-TW: 說明, ja: ヘルプ, en: help }
setup.example: { zh-TW: 2分鐘後提醒我喝水, ja: 2分後に水を飲むのをリマインドして, en: remind me to drink water in 2 minutes }
setup.test_reminder:
  zh-TW: "⏰ 測試提醒：之後的提醒都會傳到這裡。\n試試看：「%{example}」"
  ja: "⏰ テストのリマインドです。今後もここに届きます。\n「%{example}」と送ってみてください。"
  en: "⏰ Test reminder: this is where reminders arrive.\nTry: “%{example}”"
