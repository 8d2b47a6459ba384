// Attributes and names.

#include <limits>
#include <map>
#include <optional>

#include "programs/mpi/binding/entry.hpp"
#include "programs/mpi/binding/error_handling.hpp"
#include "programs/mpi/engine/window.hpp"

namespace tryst::mpi {
namespace {

/// C is given an address where Fortran is given the value.
struct Found {
  Word in_c = 0;
  std::int64_t in_fortran = 0;
};

Found by_address(const auto& value) { return {word_of(&value), value}; }

std::optional<Found> among(const std::map<int, std::optional<Found>>& predefined, int key,
                           const auto& object) {
  if (const auto entry = predefined.find(key); entry != predefined.end()) return entry->second;
  const Attributes::Value* value = object.attributes.find(*Keyval::at(key, object.handles.kind));
  if (value == nullptr) return std::nullopt;
  return value->is_from_fortran ? by_address(value->word)
                                : Found{static_cast<Word>(value->word), value->word};
}

std::optional<Found> find_attribute(const Comm& comm, int key, int shift) {
  static constexpr int largest_tag = std::numeric_limits<int>::max();
  static constexpr int yes = 1;
  static constexpr int first = 0;
  static const int universe = Link::running().ranks();
  return among({{mpi_tag_ub + shift, by_address(largest_tag)},
                {mpi_host + shift, by_address(mpi_proc_null)},
                {mpi_io + shift, by_address(mpi_any_source)},
                {mpi_wtime_is_global + shift, by_address(yes)},
                {mpi_appnum + shift, by_address(first)},
                {mpi_universe_size + shift, by_address(universe)},
                {mpi_lastusedcode + shift, by_address(ErrorCodes::last_used())}},
               key, comm);
}

std::optional<Found> find_attribute(const Win& window, int key, int shift) {
  return among({{mpi_win_base + shift, Found{window.own.base, static_cast<Aint>(window.own.base)}},
                {mpi_win_size + shift, by_address(window.own.size)},
                {mpi_win_disp_unit + shift, by_address(window.own.unit)},
                {mpi_win_create_flavor + shift, by_address(window.flavor)},
                {mpi_win_model + shift, by_address(mpi_win_unified)}},
               key, window);
}

std::optional<Found> find_attribute(const Datatype& type, int key, int /*shift*/) {
  return among({}, key, type);
}

template <class T, class Value = Aint>
void create_keyval(Callback copy, Callback erase, int& key, Value extra_state) {
  key = Keyval::create({T::handles.kind, copy, erase, extra_state});
}

template <class T>
void free_keyval(int& key) {
  Keyval::free(key, T::handles.kind);
  key = mpi_keyval_invalid;
}

template <class T, class Value = Aint>
void set_attribute(Language language, T& object, int key, Value value) {
  object.attributes.set(object.id, Keyval::at(key, T::handles.kind),
                        {value, language == Language::fortran});
}

template <class T>
std::optional<std::int64_t> attribute_in(Language language, T& object, int key) {
  const bool is_fortran = language == Language::fortran;
  const std::optional<Found> found =
      find_attribute(object, key, is_fortran ? abi::fortran_key_shift : 0);
  if (!found) return std::nullopt;
  return is_fortran ? found->in_fortran : static_cast<std::int64_t>(found->in_c);
}

template <class T>
void get_attribute(Language language, T& object, int key, Aint& value, Flag flag) {
  const auto found = attribute_in(language, object, key);
  if (flag.set(found.has_value())) value = *found;
}

template <class T>
void delete_attribute(T& object, int key) {
  object.attributes.erase(object.id, *Keyval::at(key, T::handles.kind));
}

template <class T>
void set_name(T& object, const Text& name) {
  object.name = name.substr(0, mpi_max_object_name - 1);
}

template <class T>
void get_name(T& object, TextPlace name, int& length) {
  length = name.set(object.name, mpi_max_object_name - 1);
}

}  // namespace

// Fortran's predefined callbacks. The value is in the place of its copy already.
#define TRYST_CALLBACKS(prefix)                                                                \
  extern "C" TRYST_PUBLIC void prefix##dup_fn_(Word, Word, Word, Word, Word, int* is_copied) { \
    *is_copied = 1;                                                                            \
  }                                                                                            \
  extern "C" TRYST_PUBLIC void prefix##null_copy_fn_() {}                                      \
  extern "C" TRYST_PUBLIC void prefix##null_delete_fn_() {}

#define TRYST_CACHING(Name, name, Class)                                      \
  TRYST_MPI(Name##_create_keyval, name##_create_keyval, create_keyval<Class>) \
  TRYST_MPI(Name##_free_keyval, name##_free_keyval, free_keyval<Class>)       \
  TRYST_MPI(Name##_set_attr, name##_set_attr, set_attribute<Class>)           \
  TRYST_MPI(Name##_get_attr, name##_get_attr, get_attribute<Class>)           \
  TRYST_MPI(Name##_delete_attr, name##_delete_attr, delete_attribute<Class>)  \
  TRYST_MPI(Name##_set_name, name##_set_name, set_name<Class>)                \
  TRYST_MPI(Name##_get_name, name##_get_name, get_name<Class>)                \
  TRYST_CALLBACKS(mpi_##name##_)

TRYST_CACHING(Comm, comm, Comm)
TRYST_CACHING(Type, type, Datatype)
TRYST_CACHING(Win, win, Win)

TRYST_CALLBACKS(mpi_)
TRYST_MPI(Keyval_create, keyval_create, create_keyval<Comm, OldAint>)
TRYST_MPI(Keyval_free, keyval_free, free_keyval<Comm>)
TRYST_MPI(Attr_put, attr_put, set_attribute<Comm, OldAint>)
TRYST_MPI(Attr_delete, attr_delete, delete_attribute<Comm>)
TRYST_MPI(Attr_get, attr_get,
          [](Language language, Comm& comm, int key, OldAints value, Flag flag) {
            const auto found = attribute_in(language, comm, key);
            if (flag.set(found.has_value())) value.set_wrapped(*found);
          })

}  // namespace tryst::mpi
