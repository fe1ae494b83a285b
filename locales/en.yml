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
receipt:
  month_total: " | %{month} %{total}"
reply:
  kept_as_note: I could not work on this (%{reason}), so I kept it as a note.
  cut_short: ⚠️ I was cut short, and only the above was saved. Please send anything that is missing again.
  partial: ⚠️ I ran out of steps, so this answer is partial.
  nothing_saved: ⚠️ Nothing new was saved.
  only_these: ⚠️ Only the above was saved. If something is missing, please send it again.
  not_saved: "⚠️ Not saved: %{content} (%{reason})"
  parked: "⚠️ I failed several times on this message and have set it aside: %{words}"
  too_long: "⚠️ Not saved: the message is over %{limit} characters. Please send it in parts."
  unsupported: I can only read text, so this was not saved.
  stale_button: That button no longer does anything.
  nothing_to_keep: There is no recent message to save.
reason:
  no_model: no model is set up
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
notice:
  bad_key: "⚠️ The API key for %{engine} was refused. Please put a working key in the settings."
  no_credit: "⚠️ The account behind %{engine} is out of credit. Please top it up."
button:
  keep: Save as note
access:
  stranger: This is a private secretary. If it is yours, send your pairing code.
  paired: ✅ Paired. I am your secretary from now on.
  greeting: Tell me a task, a note or an expense and I will keep it. Ask, and I will look it up.
zone:
  question: Which time zone are you in? Tap one, or send the name of a city.
  set: 🕒 Time zone set to %{zone}. It is %{time} there.
  unknown: I do not know that time zone. Try a large city or an IANA name, as in "timezone Asia/Taipei".
