-- For wrk. Arguments: a request's body, in which each @ becomes a number that is never used again; that number's
-- first value; and a text that every reply must hold.
local threads = {}

function setup(thread) table.insert(threads, thread) end

function init(arguments)
  body, number, expected, wrong = arguments[1], tonumber(arguments[2]), arguments[3], 0
  wrk.method = "POST"
end

function request()
  number = number + 1
  return wrk.format(nil, nil, nil, (body:gsub("@", number)))
end

function response(status, _, text)
  if status ~= 200 or not text:find(expected, 1, true) then wrong = wrong + 1 end
end

function done(summary)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.timeout
  for _, thread in ipairs(threads) do failed = failed + thread:get("wrong") end
  print(string.format("%d %d", summary.requests, failed))
end
