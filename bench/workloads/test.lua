-- Test run for the interpreter, with no code in common with the training run: queens, an edit
-- distance, a priority queue, a serialiser and orbits.
local function queens(n, row, columns, rising, falling)
  if row > n then return 1 end
  local found = 0
  for column = 1, n do
    if not (columns[column] or rising[row + column] or falling[row - column + n]) then
      columns[column], rising[row + column], falling[row - column + n] = true, true, true
      found = found + queens(n, row + 1, columns, rising, falling)
      columns[column], rising[row + column], falling[row - column + n] = false, false, false
    end
  end
  return found
end

local function distance(first, second)
  local above = {}
  for j = 0, #second do above[j] = j end
  for i = 1, #first do
    local row, letter = { [0] = i }, first:byte(i)
    for j = 1, #second do
      row[j] = math.min(row[j - 1] + 1, above[j] + 1, above[j - 1] + (letter == second:byte(j) and 0 or 1))
    end
    above = row
  end
  return above[#second]
end

local function drain(count)
  local heap, last = {}, 0
  for i = 1, count do
    local item, at = { key = i * 7919 % 10007, id = i }, #heap + 1
    while at > 1 and heap[at // 2].key > item.key do heap[at], at = heap[at // 2], at // 2 end
    heap[at] = item
  end
  while #heap > 1 do
    local item, at = table.remove(heap), 1
    last = (last + heap[1].id * #heap) % 65521
    while 2 * at <= #heap do
      local child = 2 * at
      if child < #heap and heap[child + 1].key < heap[child].key then child = child + 1 end
      if heap[child].key >= item.key then break end
      heap[at], at = heap[child], child
    end
    heap[at] = item
  end
  return last
end

local function serialise(value)
  if type(value) ~= "table" then return (tostring(value):gsub("%s", "_")) end
  local parts = {}
  for i, item in ipairs(value) do parts[i] = serialise(item) end
  return "[" .. table.concat(parts, ",") .. "]"
end

local function orbit(steps)
  local body = { x = 1.0, y = 0.0, vx = 0.0, vy = 1.1 }
  for _ = 1, steps do
    local pull = -0.001 / (body.x * body.x + body.y * body.y) ^ 1.5
    body.vx, body.vy = body.vx + pull * body.x, body.vy + pull * body.y
    body.x, body.y = body.x + 0.001 * body.vx, body.y + 0.001 * body.vy
  end
  return string.format("%.3f", body.x)
end

local length = 0
for i = 1, 12000 do length = length + #serialise({ i, "a b c", { i % 7, { true, "d " .. i } } }) end
print(queens(9, 1, {}, {}, {}), distance(("kitten "):rep(80), ("sitting"):rep(70)), drain(25000), length, orbit(300000))
