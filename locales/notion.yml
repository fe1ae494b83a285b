_version: 2
# A database is recognised by these names, so a changed name must stay readable in its old form.
notion.database: { zh-TW: mishu 祕書, ja: mishu 秘書, en: mishu notebook }
notion.column.title: { zh-TW: 內容, ja: 内容, en: Content }
notion.column.kind: { zh-TW: 類型, ja: 種類, en: Type }
notion.column.status: { zh-TW: 狀態, ja: ステータス, en: Status }
notion.column.date: { zh-TW: 日期, ja: 日付, en: Date }
notion.column.amount: { zh-TW: 金額, ja: 金額, en: Amount }
notion.column.currency: { zh-TW: 幣別, ja: 通貨, en: Currency }
notion.column.tags: { zh-TW: 標籤, ja: タグ, en: Tags }
notion.column.repeat: { zh-TW: 重複, ja: 繰り返し, en: Repeat }
notion.column.full_text: { zh-TW: 全文, ja: 全文, en: Full text }
notion.column.captured: { zh-TW: 記錄時間, ja: 記録日時, en: Captured }
notion.column.key: { zh-TW: mishu 編號, ja: mishu ID, en: mishu ID }
notion.column.exact: { zh-TW: mishu 資料, ja: mishu データ, en: mishu data }
notion.option.task: { zh-TW: 待辦, ja: タスク, en: Task }
notion.option.note: { zh-TW: 筆記, ja: メモ, en: Note }
notion.option.idea: { zh-TW: 點子, ja: アイデア, en: Idea }
notion.option.event: { zh-TW: 行程, ja: 予定, en: Event }
notion.option.expense: { zh-TW: 支出, ja: 支出, en: Expense }
notion.option.income: { zh-TW: 收入, ja: 収入, en: Income }
notion.option.open: { zh-TW: 未完成, ja: 未完了, en: Open }
notion.option.done: { zh-TW: 已完成, ja: 完了, en: Done }
notion.trash: { zh-TW: 垃圾桶, ja: ゴミ箱, en: Trash }
