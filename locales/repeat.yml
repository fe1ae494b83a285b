_version: 2
repeat.hourly: { zh-TW: 每小時, ja: 毎時, en: every hour }
repeat.daily: { zh-TW: 每天, ja: 毎日, en: every day }
repeat.workdays: { zh-TW: 每個平日, ja: 平日, en: every weekday }
repeat.weekly: { zh-TW: 每週, ja: 毎週, en: every week }
repeat.monthly: { zh-TW: 每月, ja: 毎月, en: every month }
repeat.yearly: { zh-TW: 每年, ja: 毎年, en: every year }
repeat.minutes: { zh-TW: "每%{n}分鐘", ja: "%{n}分ごと", en: "every %{n} min" }
repeat.hours: { zh-TW: "每%{n}小時", ja: "%{n}時間ごと", en: "every %{n} hours" }
repeat.days: { zh-TW: "每%{n}天", ja: "%{n}日ごと", en: "every %{n} days" }
repeat.weeks: { zh-TW: "每%{n}週", ja: "%{n}週間ごと", en: "every %{n} weeks" }
repeat.months: { zh-TW: "每%{n}個月", ja: "%{n}か月ごと", en: "every %{n} months" }
repeat.years: { zh-TW: "每%{n}年", ja: "%{n}年ごと", en: "every %{n} years" }
repeat.weekly_on: { zh-TW: "每週%{days}", ja: "毎週%{days}曜", en: "every %{days}" }
repeat.fortnightly_on: { zh-TW: "隔週的週%{days}", ja: "隔週%{days}曜", en: "every other %{days}" }
repeat.month_end: { zh-TW: 每月底, ja: 毎月末, en: every month end }
repeat.on_weekdays: { zh-TW: "%{every}的週%{days}", ja: "%{every}の%{days}曜", en: "%{every} on %{days}" }
repeat.on_days: { zh-TW: "%{every}%{days}號", ja: "%{every}%{days}日", en: "%{every} on day %{days}" }
repeat.on_last_day: { zh-TW: "%{every}的最後一天", ja: "%{every}の末日", en: "%{every} on the last day" }
repeat.on_nth: { zh-TW: "%{every}第%{n}個週%{days}", ja: "%{every}第%{n}%{days}曜", en: "%{every} on the %{ordinal} %{days}" }
repeat.on_last: { zh-TW: "%{every}最後一個週%{days}", ja: "%{every}最終%{days}曜", en: "%{every} on the last %{days}" }
repeat.in_month: { zh-TW: "%{every}%{month}月", ja: "%{every}%{month}月", en: "%{every} in %{month_name}" }
repeat.ordinals: { zh-TW: 1 2 3 4 5, ja: 1 2 3 4 5, en: 1st 2nd 3rd 4th 5th }
repeat.weekdays: { zh-TW: 一 二 三 四 五 六 日, ja: 月 火 水 木 金 土 日, en: Mon Tue Wed Thu Fri Sat Sun }
repeat.between_weekdays: { zh-TW: "", ja: ・, en: ", " }
repeat.between_days: { zh-TW: 、, ja: ・, en: ", " }
repeat.count: { zh-TW: "%{rule}，共%{n}次", ja: "%{rule}（%{n}回）", en: "%{rule}, %{n} times" }
repeat.until: { zh-TW: "%{rule}，到 %{day} 為止", ja: "%{rule}（%{day}まで）", en: "%{rule} until %{day}" }
