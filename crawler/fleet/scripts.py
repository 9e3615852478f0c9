"""The steps that must be atomic, in Lua. Each gets the crawl's key prefix and the worker's name first.

A worker's key expires unless it is renewed, and says "working" until its crawl is done. All that a worker holds, its
requests, the lock and the lead, is held for as long as that key lives, and without the key it can change nothing.

The queue is one sorted set, in the order of its members: `host priority serial attempts request`.
"""

EXPELLED = "EXPELLED"
CRAWL_KEYS = ("queue", "seen", "taken", "workers", "board", "notes")

_NAMES = f"""
local crawl, me = ARGV[1], ARGV[2]
local {", ".join(CRAWL_KEYS)} = {", ".join(f"crawl .. '{name}'" for name in CRAWL_KEYS)}
local lock = 'winnow:lock'
local function life(worker) return 'winnow:worker:' .. worker end
local function lives(worker) return worker and redis.call('EXISTS', life(worker)) == 1 end

-- A dead worker's requests lose their host. Such suspects are handed out one at a time, so that a request which
-- kills its worker takes no others with it.
local function give_back(worker, died)
    local held = redis.call('HGETALL', taken)
    for i = 1, #held, 2 do
        if held[i + 1] == worker then
            local entry = held[i]
            redis.call('HDEL', taken, entry)
            if died then
                local order, attempts, request = string.match(entry, '^%S* (%S+ %S+) (%d+) (.*)$')
                entry = ' ' .. order .. ' ' .. (attempts + 1) .. ' ' .. request
            end
            redis.call('ZADD', queue, 0, entry)
        end
    end
    redis.call('SREM', workers, worker)
end
"""

_ALIVE = f"""{_NAMES}
local status = redis.call('GET', life(me))
if not status then return redis.error_reply('{EXPELLED} by the others') end
local working = status == 'working'
"""

JOIN = f"""{_NAMES}
redis.call('SET', life(me), 'working', 'PX', ARGV[3])
redis.call('SADD', workers, me)
"""

RENEW = f"""{_ALIVE}
redis.call('PEXPIRE', life(me), ARGV[3])
for _, key in ipairs({{{", ".join(CRAWL_KEYS)}}}) do redis.call('EXPIRE', key, ARGV[4]) end
for _, worker in ipairs(redis.call('SMEMBERS', workers)) do
    if not lives(worker) then give_back(worker, true) end
end
"""

LEAVE = f"""{_NAMES}
give_back(me, false)
redis.call('DEL', life(me))
"""

LOCK = f"""{_ALIVE}
if lives(redis.call('GET', lock)) then return 0 end
redis.call('SET', lock, me)
return 1
"""

# Each command comes after its length. PUSH is ours: it marks a request as seen and queues it, or does neither.
COMMIT = f"""{_ALIVE}
local at = 3
while at <= #ARGV do
    local last, command, key = at + ARGV[at], ARGV[at + 1], ARGV[at + 2]
    if working or string.sub(key, 1, #crawl) ~= crawl then
        if command ~= 'PUSH' then
            redis.call(unpack(ARGV, at + 1, last))
        elseif ARGV[at + 3] == '' or redis.call('SADD', seen, ARGV[at + 3]) == 1 then
            local serial = string.format(' %012d 0 ', redis.call('HINCRBY', board, 'serial', 1))
            redis.call('ZADD', queue, 0, ARGV[at + 4] .. serial .. ARGV[at + 5])
        end
    end
    at = last + 1
end
"""

# Takes the first request of the next host after ARGV[3] that is not among the rest, so that hosts take turns.
TAKE = f"""{_ALIVE}
if not working then return false end
local busy = {{}}
for i = 4, #ARGV do busy[ARGV[i]] = true end
for _, from in ipairs({{'[' .. ARGV[3] .. '!', '-'}}) do
    while true do
        local entry = redis.call('ZRANGEBYLEX', queue, from, '+', 'LIMIT', 0, 1)[1]
        if not entry then break end
        local host = string.match(entry, '^%S*')
        if not busy[host] then
            redis.call('ZREM', queue, entry)
            redis.call('HSET', taken, entry, me)
            return entry
        end
        from = '[' .. host .. '!'
    end
end
return false
"""

# "lead" tells one worker, always the same while it lives, that no request is queued or in anyone's hands.
STANDING = f"""{_ALIVE}
if not working or redis.call('EXISTS', queue, taken) > 0 then return status end
local leader = redis.call('HGET', board, 'leader')
if leader ~= me and lives(leader) then return status end
redis.call('HSET', board, 'leader', me)
return 'lead'
"""

FINISH = f"""{_ALIVE}
if not working or redis.call('EXISTS', queue, taken) > 0 then return end
local ending = redis.call('HEXISTS', board, 'answered') == 1 and 'answered' or 'unanswered'
for _, worker in ipairs(redis.call('SMEMBERS', workers)) do
    redis.call('SET', life(worker), ending, 'XX', 'KEEPTTL')
end
redis.call('UNLINK', {", ".join(CRAWL_KEYS)})
"""

# A host's key lives until its next turn, so only Redis's clock matters. Times are in milliseconds.
TURN = """
local wait = redis.call('PTTL', ARGV[3])
if wait > 0 then return wait end
if ARGV[4] ~= '0' then redis.call('SET', ARGV[3], '', 'PX', ARGV[4]) end
return 0
"""

PAUSE = """
if redis.call('PTTL', ARGV[3]) < tonumber(ARGV[4]) then redis.call('SET', ARGV[3], '', 'PX', ARGV[4]) end
"""
