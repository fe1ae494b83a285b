-- A chat is blocked while its latest event, by the channel's own clock, is an unfollow.
CREATE INDEX inbox_by_time ON inbox (chat, occurred_at, seq);
