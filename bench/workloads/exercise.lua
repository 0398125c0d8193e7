-- Walks through the compiler, the libraries, coroutines, errors and the collector, and prints
-- results that any correct build of Lua agrees on.
local function show(...) print(table.concat({ ... }, " ")) end

local numbers = {}
for i = 1, 3000 do numbers[i] = (i * 7919) % 1009 end
table.sort(numbers, function(a, b) return a > b end)
show(numbers[1], numbers[1500], #numbers, table.unpack(numbers, 10, 14))

local text = ("the quick brown fox %d jumps; "):rep(40):format(table.unpack(numbers, 1, 40))
local counts = {}
for word in text:gmatch("%a+") do counts[word] = (counts[word] or 0) + 1 end
show(counts.fox, #text:gsub("(%w+) (%w+)", "%2-%1"), text:find("[%d]+;?", 100))
show(("%q %5.2f %x %g"):format("a\n\0b", math.pi, 48879, 1e300), utf8.len("żółć"), utf8.char(955))
show(string.unpack("<i3dz", string.pack("<i3dz", -70000, 0.25, "packed")))
show(7 // 2, -7 // 2, 7 % -3, 2 ^ 0.5, 1 << 62, ~5, math.maxinteger + 1, 10 / 4, math.fmod(-7, 3))

local Vector = {}
Vector.__index = Vector
Vector.__add = function(a, b) return setmetatable({ x = a.x + b.x }, Vector) end
Vector.__lt = function(a, b) return a.x < b.x end
Vector.__close = function(v) show("closed", v.x) end
do
    local sum <close> = setmetatable({ x = 1 }, Vector) + setmetatable({ x = 2 }, Vector)
    show(tostring(sum < sum + sum))
end

local squares = coroutine.wrap(function()
    for i = 1, 50 do coroutine.yield(i * i, select(2, pcall(error, { code = i })).code) end
end)
for _ = 1, 49 do squares() end
show(squares())
show(select(2, pcall(function() return {} + 1 end)):match("attempt.*"))
show(select(2, load("return 1 +", "=chunk")))

local source = "local a = ... " .. ("if a % 2 == 0 then a = a // 2 else a = 3 * a + 1 end "):rep(60)
show(load(string.dump(load(source .. "return a")), "dumped", "b")(27))

for _, mode in ipairs({ "incremental", "generational" }) do
    collectgarbage(mode)
    local weak, finalised = setmetatable({}, { __mode = "k" }), 0
    for i = 1, 5000 do
        weak[setmetatable({ tostring(i) }, { __gc = function() finalised = finalised + 1 end })] = i
    end
    collectgarbage()
    collectgarbage()
    show(mode, finalised, tostring(next(weak)))
end
