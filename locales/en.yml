_version: 1
calendar:
  weekdays: Mon Tue Wed Thu Fri Sat Sun
  months: Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec
  day: "%{weekday} %{month_name} %{day}"
  day_in_year: "%{weekday} %{month_name} %{day}, %{year}"
  month: "%{month_name}"
  month_in_year: "%{month_name} %{year}"
  this_month: this month
  before_time: " "
  year: "%{year}"
receipt:
  month_total: " | %{month} %{total}"
  recurred: "✅ %{content}\nNext: %{next}"
  deleted: "🗑️ Deleted: %{record}"
  removed: "↩️ Undone, and removed: %{record}"
  restored: "↩️ Undone, and back to: %{record}"
  preferences_restored: ↩️ The settings are as they were (%{zone}).
  language: 🌐 I will answer in English.
  currency: 💱 Amounts without a currency are in %{currency}.
  repeats_moved: "🔁 Repeating records that keep their time of day: %{count}"
  in_hours: That is in about %{hours} h.
  in_hours_and_a_half: That is in about %{hours}.5 h.
  today_is: It is already %{day}.
  aside: " | %{aside}"
  brief_on: "☀️ You will get a brief at %{time} on days that have something in them."
  brief_off: "☀️ The morning brief is off."
reply:
  kept_as_note: I could not work on this (%{reason}), so I kept it as a note.
  cut_short: ⚠️ I was cut short, and only the above was saved. Please send anything that is missing again.
  partial: ⚠️ I ran out of steps, so this answer is partial.
  nothing_saved: ⚠️ Nothing new was saved.
  only_these: ⚠️ Only the above was saved. If something is missing, please send it again.
  not_saved: "⚠️ Not saved: %{content} (%{reason})"
  parked: "⚠️ I failed several times on this message and have set it aside: %{words}"
  too_long: "⚠️ Not saved: the message is over %{limit} characters. Please send it in parts."
  unsupported: I cannot read this kind of message, so it was not saved.
  stale_button: That button no longer does anything.
  nothing_to_keep: There is no recent message to save.
  by_rule: I went by simple rules (%{reason}).
  not_understood: I did not understand that, so nothing was saved. Send "help" for examples.
  small_talk: Here whenever you need me.
  help: "Try:\nremind me to call mom tomorrow at 3pm\nlunch $12\nnote: the locker code is 4711\ntoday\nspent this month?\nAlso: search locker, 2 done, undo"
  nothing_to_undo: There is nothing left to undo.
  changed_since: That has been changed again since, so I left it.
  unchanged: "Already so: %{record}"
reason:
  too_long: it is too long for the model
  daily_cap: today's token cap is reached
  unreachable: the model is unavailable
  slow: the model took too long
  declined: the model declined it
  confused: the model gave no usable answer
  stopped: I was stopped
fault:
  time: I could not read the time
  money: I could not read the amount
  size: it is over the size limit
  other: the model did not describe it properly
  past: "%{time} has already passed"
  no_such_time: there is no such date or time
push:
  held: "⚠️ This was due at %{time}, but could not be pushed:"
  doubtful: "⚠️ This was due at %{time}, and its push may not have reached you:"
  more: "More reminders are waiting. Send any message to see them."
  low: "⚠️ LINE's push quota is running low: %{left} left this month. The morning brief is no longer pushed, to save them for reminders."
  reserve: "⚠️ LINE's push quota is nearly used up: %{left} left this month. Only reminders are pushed now."
  spent: "⚠️ LINE's push quota for this month ran out. Reminders that cannot be pushed come with my next reply."
notice:
  bad_key: "⚠️ The API key for %{engine} was refused. Please put a working key in the settings."
  no_credit: "⚠️ The account behind %{engine} is out of credit. Please top it up."
button:
  keep: Save as note
  undo: Undo
  itemize: List
  other_day: Move to %{day}
  reschedule: "Change time"
  done: "Done"
  in_an_hour: "In 1 hour"
  tomorrow: "Tomorrow"
  pick_time: "Pick a time"
  nth_done: "%{n} done"
  nth_in_an_hour: "%{n} later"
  nth_pick_time: "%{n} when…"
access:
  stranger: This is a private secretary. If it is yours, send your pairing code.
  paired: ✅ Paired. I am your secretary from now on.
  greeting: Tell me a task, a note or an expense and I will keep it. Ask, and I will look it up.
feed:
  link: "Subscribe to this link in your calendar app. Anyone who has it can see your plans.\n%{link}\nAlso: reset calendar link, stop calendar link"
  renewed: "The old link no longer works. Subscribe to this one instead:\n%{link}"
  revoked: "The calendar link is off. Send \"calendar link\" for a new one."
  local: "This is a local address. Set MISHU_PUBLIC_URL to use it from a phone or Google Calendar."
  owner_only: "Only the owner can manage the calendar link, in their own chat."
zone:
  question: Which time zone are you in? Tap one, or send the name of a city.
  set: 🕒 Time zone set to %{zone}. It is %{time} there.
  unknown: I do not know that time zone. Try a large city or an IANA name, as in "timezone Asia/Taipei".
target:
  which: Which one? Send its number.
  unknown_quote: I have no record of the message that you quoted. Which record do you mean?
  no_list: I have not shown you a numbered list lately. Which record do you mean?
  no_such_number: The list has no such number, or that record is gone.
  nothing: Which record do you mean?
list:
  empty: There are none.
  nothing_planned: Nothing is planned.
  nothing_found: I found nothing about "%{text}".
  more: …and %{count} more
  late: "%{line} (%{days} d late)"
total:
  spent: "Spent, %{subject}: %{sums} (%{items})"
  income: "Income, %{subject}: %{sums} (%{items})"
  of_tag: "  %{subject}: %{sums} (%{items})"
  items: "%{count} items"
  one_item: "%{count} item"
  all: in all
  untagged: no tag
  none: "No spending or income is on record (%{subject})."
reminder:
  several: "⏰ %{count} reminders"
  missed: "⏰ %{count} reminders, some of them late"
  due_today: "%{content} (due today)"
  today: "%{content} (today)"
  late: "%{line} (late: this reminder was due at %{time})"
  brief: "☀️ Today, %{agenda}"
  promise: "Reminder: %{time}"
  type_a_time: "When? Send a time, such as “%{n}in 30 minutes” or “%{n}tomorrow 9am”."
  type_a_change: "Send the new time, as in “move it to 4pm tomorrow”."
  on_the_day: "%{time} that day"
  never: "No reminder"
  passed: "Today's reminder time has passed. Give me a time if you want one."
  past: "%{time} has passed, so the reminder is unchanged."
mirror:
  unreachable: "⚠️ Notion has been out of reach for a while. Everything is kept here and will be sent when it is back. If status.notion.so shows no outage, check the server's network."
  token: "⚠️ Notion no longer accepts the token. In Notion, open Settings → Connections → Develop or manage, copy a new token into NOTION_TOKEN and restart. Everything is kept here meanwhile."
  sharing: "⚠️ The Notion database is not shared with me. Open it, choose ••• → Connections and add the connection. Nothing has been deleted here."
  capability: "⚠️ Notion denies me access. Open the connection's settings → Capabilities and tick Read, Update and Insert content. Everything is kept here meanwhile."
  blocks: "⚠️ Your free Notion workspace has used up its blocks, so I cannot add rows. In Settings → People, make the other members guests, or upgrade the plan. Everything is kept here meanwhile."
  in_trash: "⚠️ The Notion database is in the trash. Open Trash in the sidebar and choose Restore. Nothing has been deleted here."
  linked_view: "⚠️ The Notion link is to a linked view. On the original database choose ••• → Copy link, put it in MISHU_NOTION__DATABASE and restart."
  caught_up: "✅ Notion is working again and has caught up."
  conflict: "“%{content}” was also changed in Notion (%{field}), so I kept Notion's version instead of “%{ours}”."
  more_conflicts: "…and Notion's version was kept for %{count} more."
  parked: "⚠️ “%{content}” is kept here but could not be written to Notion (%{why}). Change it, or run mishu sync, to try again."
  more_parked: "…and %{count} more, which mishu sync lists."
  vanished: "⚠️ %{count} rows have vanished from Notion at once, so I have deleted nothing here. Restore them from Notion's Trash, or run mishu sync --accept-deletions if you meant it."
  deleted_there: "Deleted in Notion: %{record}"
  open: "Open in Notion"
