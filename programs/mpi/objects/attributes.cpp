#include "programs/mpi/objects/attributes.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace tryst::mpi {
namespace {

/// A key that has been freed stays valid while an attribute has it.
struct KeyvalEntry {
  std::shared_ptr<const Keyval> until_freed;
  std::weak_ptr<const Keyval> keyval;
};

std::map<int, KeyvalEntry>& keyvals() {
  static auto& all = *new std::map<int, KeyvalEntry>;
  return all;
}

/// Fortran takes all by reference, and its result last. An INTEGER is read as the low half.
int call_back(const Callback& callback, const Keyval& key, int owner, std::int64_t first,
              std::int64_t second, auto*... outputs) {
  Word handle = callback.handle(key.kind, owner);
  int id = key.id;
  if (!callback.is_fortran()) return callback.call<int>(handle, id, first, second, outputs...);
  int code = mpi_success;
  callback.call(&handle, &id, &first, &second, outputs..., &code);
  return code;
}

}  // namespace

int Keyval::create(Keyval keyval) {
  static int last = 1000;
  keyval.id = ++last;
  const auto made = std::make_shared<const Keyval>(keyval);
  keyvals()[last] = {made, made};
  return last;
}

std::shared_ptr<const Keyval> Keyval::at(int id, HandleClass kind) {
  const auto found = keyvals().find(id);
  auto keyval = found == keyvals().end() ? nullptr : found->second.keyval.lock();
  require(keyval && keyval->kind == kind, mpi_err_keyval,
          "the key is invalid, predefined, or for another kind of object");
  return keyval;
}

void Keyval::free(int id, HandleClass kind) {
  at(id, kind);
  keyvals()[id].until_freed.reset();
  if (keyvals()[id].keyval.expired()) keyvals().erase(id);
}

void Attributes::set(int owner, std::shared_ptr<const Keyval> key, Value value) {
  erase(owner, *key);
  entries_.push_back({std::move(key), value});
}

const Attributes::Value* Attributes::find(const Keyval& key) const {
  const auto entry = std::ranges::find(entries_, &key, [](const Entry& e) { return e.key.get(); });
  return entry == entries_.end() ? nullptr : &entry->value;
}

void Attributes::erase(int owner, const Keyval& key) {
  const Value* value = find(key);
  if (value == nullptr) return;
  if (key.erase) {
    const int code = call_back(key.erase, key, owner, value->word, key.extra_state);
    require(code == mpi_success, code, "an attribute's delete function failed");
  }
  entries_.remove_if([&](const Entry& entry) { return entry.key.get() == &key; });
}

void Attributes::erase_all(int owner) {
  while (!entries_.empty()) erase(owner, *std::shared_ptr(entries_.back().key));
}

Attributes Attributes::copies(int owner) const {
  Attributes kept;
  for (auto [key, value] : std::list(entries_)) {
    if (!key->copy) continue;
    int is_copied = 0;
    const int code =
        call_back(key->copy, *key, owner, key->extra_state, value.word, &value.word, &is_copied);
    require(code == mpi_success, code, "an attribute's copy function failed");
    if (is_copied != 0) kept.entries_.push_back({key, value});
  }
  return kept;
}

}  // namespace tryst::mpi
