-- Turns Lua's library into one that ranks can share, and that behaves alike in every process.
local native = ...
local shared = _ENV
local math, string, table = native.math, native.string, native.table
local sorted_keys, own_globals = native.sorted_keys, native.own_globals
local note_unset = native.note_unset
local lua_load, lua_setmetatable = load, setmetatable

dofile, loadfile, warn, _G, string.dump = nil, nil, nil, nil, nil
math.random, math.randomseed = native.random, native.randomseed

local function check_table(value, name)
  if type(value) ~= "table" then
    error(("bad argument #1 to '%s' (table expected, got %s)"):format(name, type(value)), 3)
  end
end

function print(...)
  local words = table.pack(...)
  for i = 1, words.n do words[i] = tostring(words[i]) end
  native.write_line(table.concat(words, "\t"))
end

function load(text, name, _, globals)
  if type(text) ~= "string" then return nil, "load takes only a string" end
  name, globals = name or text, globals or own_globals()
  local chunk, message = lua_load(text, name, "t")
  if chunk then chunk, message = lua_load(native.with_step_counts(text), name, "t", globals) end
  return chunk and chunk(native.count_steps), message
end

function xpcall(action, handler, ...)
  local results = table.pack(pcall(action, ...))
  if not results[1] then return false, handler(results[2]) end
  return table.unpack(results, 1, results.n)
end

-- When the collector runs depends on the other ranks in the process, so nothing may show it.
function collectgarbage() return 0 end

function setmetatable(object, metatable)
  if type(metatable) == "table" and (rawget(metatable, "__gc") or rawget(metatable, "__mode")) then
    error("setmetatable: __gc and __mode would make runs differ, and are not offered", 2)
  end
  return lua_setmetatable(object, metatable)
end

function pairs(object)
  if type(object) == "userdata" then return ipairs(object) end
  check_table(object, "pairs")
  local metatable = getmetatable(object)
  if metatable and metatable.__pairs then return metatable.__pairs(object) end
  local keys, position = sorted_keys(object), 0
  return function()
    for i = position + 1, #keys do
      local value = rawget(object, keys[i])
      if value ~= nil then
        position = i
        return keys[i], value
      end
    end
  end
end

-- For each table that `next` is going through: the key that follows each key.
local successors = lua_setmetatable({}, { __mode = "k" })

function next(object, key)
  check_table(object, "next")
  if key == nil then
    successors[object] = nil
    key = native.first_key(object)
  else
    local after = successors[object]
    if not after or after[key] == nil then
      local keys = sorted_keys(object, key)
      after = {}
      for i = 2, #keys do after[keys[i - 1]] = keys[i] end
      successors[object] = after
    end
    repeat key = after[key] until key == nil or rawget(object, key) ~= nil
  end
  if key == nil then return nil end
  return key, rawget(object, key)
end

-- Lua's own copies one piece at a time, so a loop of long strings would reach no limit for minutes.
local repeated = string.rep
function string.rep(text, count, separator)
  if separator or math.type(count) ~= "integer" or count < 4096 then
    return repeated(text, count, separator)
  end
  return repeated(repeated(text, 1024), count // 1024) .. repeated(text, count % 1024)
end

local function ascending(a, b) return a < b end

-- A stable merge sort. Lua's own picks pivots by the clock.
function table.sort(list, less)
  check_table(list, "sort")
  less = less or ascending
  local count, from, to, width = #list, list, {}, 1
  while width < count do
    for first = 1, count, 2 * width do
      local middle, last = first + width, math.min(first + 2 * width - 1, count)
      local left, right = first, middle
      for i = first, last do
        if left >= middle or (right <= last and less(from[right], from[left])) then
          to[i], right = from[right], right + 1
        else
          to[i], left = from[left], left + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  if from ~= list then table.move(from, 1, count, 1, list) end
end

-- A rank sees each library through a table of its own, made on first use.
local views = {}
for name, library in pairs({ math = math, string = string, table = table }) do
  views[name] = { __index = library, __metatable = false }
end

lua_setmetatable(shared, {
  __index = function(_, name)
    if name == "_G" then return own_globals() end
    if not views[name] then return note_unset(name) end
    local globals = own_globals()
    local view = rawget(globals, name) or lua_setmetatable({}, views[name])
    globals[name] = view
    return view
  end,
})

-- Methods of strings include those that the rank has added to its own `string`.
getmetatable("").__metatable = false
lua_setmetatable(string, {
  __index = function(_, name)
    local view = rawget(own_globals(), "string")
    return type(view) == "table" and rawget(view, name) or nil
  end,
})
