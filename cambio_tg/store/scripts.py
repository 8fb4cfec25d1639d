"""The two Lua scripts. They compare, write and count time; the game's logic stays in Python."""

# KEYS: when the bot may next send, and send a new message; the three schedules; then the records.
# ARGV: the time, and the cost of this commit's sends and new messages, in microseconds; for each record the
# revision that was read, the new value ("=" keeps it, "" deletes it) and its lifetime; then for each change
# of a schedule its place in KEYS, the member and the time ("" removes it); and for each announcement 0,
# the channel and the message. A Redis that forbids PUBLISH must still commit.
# Returns "committed", when the sends and the new messages may start, and how many tables wait. On a
# conflict it returns the records as they are.
COMMIT = """
local records = #KEYS - 5
local stored = records > 0 and redis.call('MGET', unpack(KEYS, 6)) or {}
for i = 1, records do
  if string.sub(stored[i] or '', 1, 16) ~= ARGV[3 * i + 1] then return stored end
end
for i = 1, records do
  local value = ARGV[3 * i + 2]
  if value == '' then
    redis.call('DEL', KEYS[i + 5])
  elseif value ~= '=' then
    redis.call('SET', KEYS[i + 5], value, 'PX', ARGV[3 * i + 3])
  end
end
for i = 3 * records + 4, #ARGV, 3 do
  local schedule = KEYS[tonumber(ARGV[i])]
  if not schedule then
    redis.pcall('PUBLISH', ARGV[i + 1], ARGV[i + 2])
  elseif ARGV[i + 2] == '' then
    redis.call('ZREM', schedule, ARGV[i + 1])
  elseif schedule == KEYS[5] then
    redis.call('ZADD', schedule, 'NX', ARGV[i + 2], ARGV[i + 1])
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
return string.format('committed %.0f %.0f %.0f', starts[1], starts[2], redis.call('ZCARD', KEYS[5]))
"""

# KEYS: a schedule. ARGV: the time, until when a claim keeps other workers off, and the most to claim.
# Returns the members that were due with their times, and the schedule's next entry.
CLAIM = """
local due = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'WITHSCORES', 'LIMIT', 0, ARGV[3])
for i = 1, #due, 2 do redis.call('ZADD', KEYS[1], ARGV[2], due[i]) end
return {due, redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES')}
"""
