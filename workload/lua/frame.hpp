#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include <lua.hpp>

namespace tryst::lua {

/// A read-only look at the call of the running C function, straight from Lua's own structures.
/// Through the API, reading a send's arguments and line costs more than the rest of the call. This
/// is the only code that knows the layout, which is the same in every Lua 5.4.
class Frame {
 public:
  /// Throws unless the library that is linked agrees.
  static void check_layout();

  explicit Frame(const lua_State* state) : call_(read<const std::byte*>(state, state_call)) {}

  /// These take the index of a value that is on the stack, from 1.
  int type(int index) const { return tag(index) & type_bits; }
  bool is_integer(int index) const { return tag(index) == integer_tag; }
  /// An integer, or light userdata.
  template <class Value>
  Value value(int index) const {
    return read<Value>(slot(index), 0);
  }

  /// Light userdata.
  const void* first_upvalue() const {
    return read<const void*>(value<const void*>(0), closure_upvalues);
  }
  /// Whether the call is a statement of its own.
  bool discards_results() const { return read<short>(call_, call_results) == 0; }
  /// Where the caller is in its bytecode. Meaningless, but harmless, if it is a C function.
  std::uintptr_t calling_instruction() const {
    return read<std::uintptr_t>(read<const void*>(call_, call_previous), call_instruction);
  }

 private:
  static_assert(LUA_VERSION_NUM == 504 && sizeof(void*) == 8);

  /// Offsets in lua_State, CallInfo, CClosure and StackValue.
  static constexpr std::size_t state_call = 32;
  static constexpr std::size_t call_function = 0;
  static constexpr std::size_t call_previous = 16;
  static constexpr std::size_t call_instruction = 32;
  static constexpr std::size_t call_results = 60;
  static constexpr std::size_t closure_upvalues = 32;
  static constexpr std::size_t slot_tag = 8;
  static constexpr std::ptrdiff_t slot_size = 16;

  static constexpr int type_bits = 0x0F;
  static constexpr int integer_tag = LUA_TNUMBER;

  template <class Value>
  static Value read(const void* object, std::size_t offset) {
    Value value;
    std::memcpy(static_cast<void*>(&value), static_cast<const std::byte*>(object) + offset,
                sizeof(Value));
    return value;
  }

  const std::byte* slot(int index) const {
    return read<const std::byte*>(call_, call_function) + index * slot_size;
  }
  int tag(int index) const { return read<std::uint8_t>(slot(index), slot_tag); }

  const std::byte* call_;
};

}  // namespace tryst::lua
