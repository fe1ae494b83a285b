_version: 2
group.enabled:
  zh-TW: "✅ 已在這個群組啟用。標記我或回覆我的訊息，我才會出聲；其他對話一概不存。\n群組有自己的記事本，成員都能查看和修改。"
  ja: "✅ このグループで有効になりました。メンションかリプライにだけ応答し、ほかの会話は保存しません。\nノートはグループ専用で、メンバー全員が見たり直したりできます。"
  en: "✅ Enabled here. I answer only when you mention or quote me, and keep no other talk.\nThis group has its own notebook, which every member can read and change."
group.disabled:
  zh-TW: "已在這個群組停用。紀錄還留著，再次啟用就能接著用。"
  ja: "このグループでは無効になりました。記録は残っているので、有効化すれば続きから使えます。"
  en: "Disabled here. The records stay, for when I am enabled again."
group.only_your_own:
  zh-TW: "沒有復原任何東西。每個人只能復原自己的變更：請標記我再傳「復原」。"
  ja: "何も取り消していません。取り消せるのは自分の変更だけです。メンションを付けて「取り消し」と送ってください。"
  en: "Nothing was undone. You can undo only your own changes: mention me and send “undo”."
