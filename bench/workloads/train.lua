-- Training run for the interpreter: a primes sieve, word counts, trees, a matrix product and closures.
local function primes(limit)
  local composite, count = {}, 0
  for i = 2, limit do
    if not composite[i] then
      count = count + 1
      for multiple = i + i, limit, i do composite[multiple] = true end
    end
  end
  return count
end

local function count_words(rounds)
  local parts, seed = {}, 7
  for i = 1, rounds do
    seed = (seed * 1103515245 + 12345) % 2147483648
    parts[i] = string.format("w%x", seed // 65536 % 900)
  end
  local counts, order = {}, {}
  for word in table.concat(parts, " "):gmatch("%w+") do
    if not counts[word] then order[#order + 1] = word end
    counts[word] = (counts[word] or 0) + 1
  end
  table.sort(order, function(a, b) return counts[a] > counts[b] or counts[a] == counts[b] and a < b end)
  return order[1]:upper() .. counts[order[1]]
end

local Tree = {}
Tree.__index = Tree

function Tree.grow(depth)
  return setmetatable(depth == 0 and {} or { left = Tree.grow(depth - 1), right = Tree.grow(depth - 1) }, Tree)
end

function Tree:size()
  return self.left and 1 + self.left:size() + self.right:size() or 1
end

local function product(n)
  local a, trace = {}, 0
  for i = 1, n do
    a[i] = {}
    for j = 1, n do a[i][j] = math.sqrt(i) / (i + j) - 0.01 end
  end
  for i, row in ipairs(a) do
    for j = 1, n do
      local sum = 0
      for k = 1, n do sum = sum + row[k] * a[k][j] end
      if i == j then trace = trace + sum end
    end
  end
  return math.floor(trace * 1000)
end

local function counters(count)
  local total = 0
  for i = 1, count do
    local state = i
    local function step() state = (state ~ (state << 3)) & 0xffff; return state end
    while step() % 4 ~= 0 and state > 2000 and total % 7 ~= 3 do total = total + 1 end
    total = total + 1
  end
  return total
end

local nodes = 0
for _ = 1, 8 do nodes = nodes + Tree.grow(12):size() end
print(primes(250000), count_words(70000), nodes, product(130), counters(90000))
