"""The two Lua scripts. They compare, write and count time; the game's logic stays in Python."""

# KEYS: the send budget, the two schedules, then the records.
# ARGV: the time and the cost of this commit's sends, in microseconds; for each record the revision that
# was read, the new value ("=" keeps it, "" deletes it) and its lifetime; then for each change of a
# schedule its place in KEYS, the member and the due time ("" removes it); and for each announcement 0,
# the channel and the message. A Redis that forbids PUBLISH must still commit.
# Returns when the sends may start, or on a conflict the records as they are.
COMMIT = """
local records = #KEYS - 3
local stored = records > 0 and redis.call('MGET', unpack(KEYS, 4)) or {}
for i = 1, records do
  if string.sub(stored[i] or '', 1, 16) ~= ARGV[3 * i] then return stored end
end
for i = 1, records do
  local value = ARGV[3 * i + 1]
  if value == '' then
    redis.call('DEL', KEYS[i + 3])
  elseif value ~= '=' then
    redis.call('SET', KEYS[i + 3], value, 'PX', ARGV[3 * i + 2])
  end
end
for i = 3 * records + 3, #ARGV, 3 do
  local schedule = KEYS[tonumber(ARGV[i])]
  if not schedule then
    redis.pcall('PUBLISH', ARGV[i + 1], ARGV[i + 2])
  elseif ARGV[i + 2] == '' then
    redis.call('ZREM', schedule, ARGV[i + 1])
  else
    redis.call('ZADD', schedule, ARGV[i + 2], ARGV[i + 1])
  end
end
local start = math.max(tonumber(redis.call('GET', KEYS[1])) or 0, tonumber(ARGV[1]))
if ARGV[2] ~= '0' then
  redis.call('SET', KEYS[1], string.format('%.0f', start + ARGV[2]), 'PX', 600000)
end
return start
"""

# KEYS: a schedule. ARGV: the time, until when a claim keeps other workers off, and the most to claim.
# Returns the members that were due with their times, and the schedule's next entry.
CLAIM = """
local due = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'WITHSCORES', 'LIMIT', 0, ARGV[3])
for i = 1, #due, 2 do redis.call('ZADD', KEYS[1], ARGV[2], due[i]) end
return {due, redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES')}
"""
