#include "traces/sites/capture/python_stack.hpp"

#include <string>

#include <dlfcn.h>

namespace tryst::stacks {
namespace {

/// Functions of Python's stable ABI, in which every object is a pointer.
struct Python {
  template <class Function>
  Function* find(const char* name) {
    void* symbol = dlsym(RTLD_DEFAULT, name);
    is_present = is_present && symbol != nullptr;
    return reinterpret_cast<Function*>(symbol);
  }

  bool is_present = true;
  int (*is_running)() = find<int()>("Py_IsInitialized");
  int (*lock)() = find<int()>("PyGILState_Ensure");
  void (*unlock)(int) = find<void(int)>("PyGILState_Release");
  void (*keep)(void*) = find<void(void*)>("Py_IncRef");
  void (*release)(void*) = find<void(void*)>("Py_DecRef");
  void* (*innermost_frame)() = find<void*()>("PyEval_GetFrame");
  void* (*caller_of)(void*) = find<void*(void*)>("PyFrame_GetBack");
  void* (*code_of)(void*) = find<void*(void*)>("PyFrame_GetCode");
  int (*line_of)(void*) = find<int(void*)>("PyFrame_GetLineNumber");
  void* (*attribute)(void*,
                     const char*) = find<void*(void*, const char*)>("PyObject_GetAttrString");
  void* (*encoded)(void*) = find<void*(void*)>("PyUnicode_EncodeFSDefault");
  char* (*bytes_of)(void*) = find<char*(void*)>("PyBytes_AsString");
  long (*to_long)(void*) = find<long(void*)>("PyLong_AsLong");
  void (*clear_error)() = find<void()>("PyErr_Clear");

  std::string text_attribute(void* code, const char* name) const {
    void* text = attribute(code, name);
    void* bytes = text ? encoded(text) : nullptr;
    if (!bytes) clear_error();
    std::string result = bytes ? bytes_of(bytes) : "";
    release(bytes);
    release(text);
    return result;
  }

  long first_line_of(void* code) const {
    void* number = attribute(code, "co_firstlineno");
    const long line = to_long(number);
    release(number);
    return line;
  }
};

const Python& python() {
  static const Python functions;
  return functions;
}

}  // namespace

PythonStack::PythonStack() : has_lock_(python().is_present && python().is_running() != 0) {
  if (!has_lock_) return;
  const Python& api = python();
  lock_state_ = api.lock();
  void* frame = api.innermost_frame();
  api.keep(frame);
  for (auto& [code, line] : identity_) {
    if (!frame) break;
    code = api.code_of(frame);
    line = api.line_of(frame);
    api.release(code);
    api.release(std::exchange(frame, api.caller_of(frame)));
  }
  api.release(frame);
}

PythonStack::~PythonStack() {
  if (has_lock_) python().unlock(lock_state_);
}

std::vector<Frame> PythonStack::frames() const {
  constexpr long most_thin_lines = 4;
  const Python& api = python();
  std::vector<Frame> frames;
  for (const auto& [code, line] : identity_) {
    if (!code) break;
    api.keep(code);
    Frame frame{.function = api.text_attribute(code, "co_name"),
                .file = api.text_attribute(code, "co_filename"),
                .line = line > 0 ? line : 0};
    frame.is_thin =
        frame.function != "<module>" && line - api.first_line_of(code) <= most_thin_lines;
    if (frame.file.find("/mpi4py/") == std::string::npos) frames.push_back(std::move(frame));
  }
  return frames;
}

}  // namespace tryst::stacks
