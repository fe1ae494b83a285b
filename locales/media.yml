_version: 2
media.voice:
  zh-TW: "語音訊息"
  ja: "ボイスメッセージ"
  en: "Voice note"
media.photo:
  zh-TW: "照片"
  ja: "写真"
  en: "Photo"
media.video:
  zh-TW: "影片"
  ja: "動画"
  en: "Video"
media.file:
  zh-TW: "檔案"
  ja: "ファイル"
  en: "File"
media.too_large:
  zh-TW: "⚠️ %{file}：超過 20 MiB，沒有存下來。"
  ja: "⚠️ %{file}：20 MiB を超えるため保存していません。"
  en: "⚠️ %{file}: not saved, since it is over 20 MiB."
media.elsewhere:
  zh-TW: "⚠️ %{file}：放在別的網站上，沒有存下來。請直接把檔案傳給我。"
  ja: "⚠️ %{file}：外部サイトにあるため保存していません。ファイルを直接送ってください。"
  en: "⚠️ %{file}: not saved, since it is on another site. Please send the file itself."
media.not_downloaded:
  zh-TW: "⚠️ %{file}：下載失敗，沒有存下來。請再傳一次。"
  ja: "⚠️ %{file}：ダウンロードできず、保存していません。もう一度送ってください。"
  en: "⚠️ %{file}: not saved, since I could not download it. Please send it again."
media.no_room:
  zh-TW: "⚠️ %{file}：主機空間快滿了，沒有存下來。"
  ja: "⚠️ %{file}：サーバーの空き容量が少ないため保存していません。"
  en: "⚠️ %{file}: not saved, since the server's disk is nearly full."
media.missing:
  zh-TW: "⚠️ 第 %{numbers} 張照片沒有收到，請再傳一次。"
  ja: "⚠️ %{numbers} 枚目の写真が届いていません。もう一度送ってください。"
  en: "⚠️ Missing from the set: photo %{numbers}. Please send it again."
media.unreadable:
  zh-TW: "%{file}：這種格式我讀不了，原檔已保留。"
  ja: "%{file}：この形式は読み取れませんが、ファイルは保存しました。"
  en: "%{file}: kept, but I cannot read this kind of file."
media.too_large_to_read:
  zh-TW: "%{file}：太大，模型讀不了，原檔已保留。"
  ja: "%{file}：大きすぎて読み取れませんが、ファイルは保存しました。"
  en: "%{file}: kept, but too large for the model to read."
media.large_for_notion:
  zh-TW: "%{file}：超過 Notion 免費方案的 5 MiB 上限，可能只會留在 mishu。"
  ja: "%{file}：Notion 無料プランの上限 5 MiB を超えるため、mishu にだけ残る場合があります。"
  en: "%{file}: over the 5 MiB that free Notion takes, so it may stay only in mishu."
media.cannot_hear:
  zh-TW: "沒有設定能聽語音的模型，所以只保留了錄音。"
  ja: "音声を聞き取れるモデルが未設定のため、録音だけ保存しました。"
  en: "No model that can hear is set up, so I only kept the recording."
media.hearing_failed:
  zh-TW: "⚠️ 語音辨識失敗，所以只保留了錄音。"
  ja: "⚠️ 文字起こしに失敗したため、録音だけ保存しました。"
  en: "⚠️ I could not transcribe it, so I only kept the recording."
media.no_words:
  zh-TW: "聽不出內容，所以只保留了錄音。"
  ja: "言葉を聞き取れなかったため、録音だけ保存しました。"
  en: "I heard no words in it, so I only kept the recording."
media.unseen:
  zh-TW: "沒能讀取內容（%{reason}），原檔已保留。"
  ja: "内容は読み取れませんでした（%{reason}）。ファイルは保存しました。"
  en: "I could not read it (%{reason}), but I kept the file."
media.no_model:
  zh-TW: "沒有設定能看圖的模型"
  ja: "画像を読めるモデルが未設定です"
  en: "no model that can see is set up"
media.not_in_notion:
  zh-TW: "%{file}：Notion 無法接受這個檔案，原檔留在 mishu（mishu files）。"
  ja: "%{file}：Notion に添付できないため、mishu に保存しています（mishu files）。"
  en: "%{file}: Notion does not take this file. It is kept in mishu (mishu files)."
