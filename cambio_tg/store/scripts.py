"""The two Lua scripts. They compare, write and count time; the game's logic stays in Python."""

# KEYS: when the bot may next make a call; when it may next post a message; the two schedules; the records.
# ARGV, in this order:
# - the time, and how long this commit's calls and its new messages hold up the next ones, in microseconds;
# - for each record: the revision that was read, the new value ("=" keeps it, "" deletes it), its lifetime;
# - for each change of a schedule: its place in KEYS, the member, and the time ("" removes the member);
# - for each announcement: 0, the channel, and the message. A Redis that forbids PUBLISH must still commit.
# It returns "committed", with the times at which the calls and the new messages may start.
# If a record has changed since it was read, it writes nothing, and returns the records as they are.
COMMIT = """
local records = #KEYS - 4
local stored = records > 0 and redis.call('MGET', unpack(KEYS, 5)) or {}
for i = 1, records do
  if string.sub(stored[i] or '', 1, 16) ~= ARGV[3 * i + 1] then return stored end
end
for i = 1, records do
  local value = ARGV[3 * i + 2]
  if value == '' then
    redis.call('DEL', KEYS[i + 4])
  elseif value ~= '=' then
    redis.call('SET', KEYS[i + 4], value, 'PX', ARGV[3 * i + 3])
  end
end
for i = 3 * records + 4, #ARGV, 3 do
  local schedule = KEYS[tonumber(ARGV[i])]
  if not schedule then
    redis.pcall('PUBLISH', ARGV[i + 1], ARGV[i + 2])
  elseif ARGV[i + 2] == '' then
    redis.call('ZREM', schedule, ARGV[i + 1])
  else
    redis.call('ZADD', schedule, ARGV[i + 2], ARGV[i + 1])
  end
end
local starts = redis.call('MGET', KEYS[1], KEYS[2])
for i = 1, 2 do
  starts[i] = math.max(tonumber(starts[i]) or 0, tonumber(ARGV[1]))
  if ARGV[i + 1] ~= '0' then
    redis.call('SET', KEYS[i], string.format('%.0f', starts[i] + ARGV[i + 1]), 'PX', 600000)
  end
end
return string.format('committed %.0f %.0f', starts[1], starts[2])
"""

# KEYS: a schedule. ARGV: the time, until when a claim keeps other workers off, and the most to claim.
# Returns the members that were due with their times, and the schedule's next entry.
CLAIM = """
local due = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'WITHSCORES', 'LIMIT', 0, ARGV[3])
for i = 1, #due, 2 do redis.call('ZADD', KEYS[1], ARGV[2], due[i]) end
return {due, redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES')}
"""
