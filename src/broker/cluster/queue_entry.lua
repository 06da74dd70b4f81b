-- KEYS[1]: the line. ARGV: the turn, when it was asked, its lease in ms, and 1 if it wants to begin.
-- Each field is "order:expiry", where order 0 marks the turn that runs. Returns whether this one does.
local line, turn, order = KEYS[1], ARGV[1], ARGV[2]
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local is_first = true
local fields = redis.call('HGETALL', line)
for at = 1, #fields, 2 do
  local other, expiry = string.match(fields[at + 1], '(%d+):(%d+)')
  if fields[at] == turn then
    order = other
  elseif tonumber(expiry) < now then
    redis.call('HDEL', line, fields[at])
  elseif tonumber(other) < tonumber(ARGV[2]) then
    is_first = false
  end
end
if is_first and ARGV[4] == '1' then
  order = '0'
end
redis.call('HSET', line, turn, string.format('%s:%.0f', order, now + ARGV[3]))
redis.call('PEXPIRE', line, ARGV[3])
return order == '0' and 1 or 0
