_version: 2
extras.approve:
  zh-TW: "以下還沒執行，%{minutes} 分鐘內按「執行」才會進行："
  ja: "まだ実行していません。%{minutes} 分以内に「実行」を押すと実行します："
  en: "Not done yet. Tap Run within %{minutes} minutes to do this:"
extras.after_reading:
  zh-TW: "⚠️ 我剛讀過外部內容。如果這不是你要求的，請按「取消」。"
  ja: "⚠️ 外部のコンテンツを読んだ直後です。頼んだ覚えがなければ「キャンセル」を押してください。"
  en: "⚠️ I have just read outside content. If you did not ask for this, cancel."
extras.run:
  zh-TW: "執行"
  ja: "実行"
  en: "Run"
extras.cancel:
  zh-TW: "取消"
  ja: "キャンセル"
  en: "Cancel"
extras.cancelled:
  zh-TW: "已取消，什麼都沒做。"
  ja: "キャンセルしました。何も実行していません。"
  en: "Cancelled. Nothing was done."
extras.expired:
  zh-TW: "已經超過時間，沒有執行。需要的話請再說一次。"
  ja: "期限が過ぎたため実行していません。必要ならもう一度頼んでください。"
  en: "Too late, so nothing was done. Ask again if you still want it."
extras.unavailable:
  zh-TW: "⚠️ 這個工具現在無法使用，沒有執行。"
  ja: "⚠️ このツールは現在使えないため、実行していません。"
  en: "⚠️ That tool is not available now, so it was not run."
extras.interrupted:
  zh-TW: "⚠️ 指令開始後我被中斷了，不確定結果，也不會再執行一次。"
  ja: "⚠️ コマンドの開始後に中断されました。結果は不明で、再実行はしません。"
  en: "⚠️ I was interrupted after starting the command. I do not know how it ended, and will not run it again."
extras.exit:
  zh-TW: "結束代碼 %{status}"
  ja: "終了コード %{status}"
  en: "Exit status %{status}"
extras.killed:
  zh-TW: "⚠️ 被訊號終止"
  ja: "⚠️ シグナルで終了しました"
  en: "⚠️ Ended by a signal"
extras.out_of_time:
  zh-TW: "⚠️ 超過 %{seconds} 秒，已強制停止"
  ja: "⚠️ %{seconds} 秒を超えたため停止しました"
  en: "⚠️ Timed out, and stopped after %{seconds} seconds"
extras.too_much_output:
  zh-TW: "⚠️ 輸出太多，已強制停止"
  ja: "⚠️ 出力が多すぎるため停止しました"
  en: "⚠️ Stopped for too much output"
extras.not_started:
  zh-TW: "⚠️ 無法啟動（%{cause}）"
  ja: "⚠️ 起動できませんでした（%{cause}）"
  en: "⚠️ Could not be started (%{cause})"
extras.not_answered:
  zh-TW: "⚠️ 這次沒能完成（%{reason}）。"
  ja: "⚠️ 今回は完了できませんでした（%{reason}）。"
  en: "⚠️ I could not finish it this time (%{reason})."
