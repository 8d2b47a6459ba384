// Hints are kept and given back, and none changes anything.

#include "programs/mpi/binding/entry.hpp"
#include "programs/mpi/engine/file.hpp"
#include "programs/mpi/engine/window.hpp"

namespace tryst::mpi {
namespace {

std::string checked_key(const std::string& key) {
  require(!key.empty() && std::ssize(key) <= mpi_max_info_key, mpi_err_info_key,
          "the key is empty or too long");
  return key;
}

template <class T>
void set_info(T& object, Info* info) {
  add_hints(object.hints, info);
}

template <class T>
void get_info(T& object, Handles<Info> info) {
  info.set(Info::with(object.hints));
}

}  // namespace

TRYST_MPI(Info_create, info_create, [](Handles<Info> info) { info.set(Info::with({})); })
TRYST_MPI(Info_dup, info_dup, get_info<Info>)
TRYST_MPI(Info_free, info_free, [](Handles<Info> info) { info.release(); })
TRYST_MPI(Info_set, info_set, [](Info& info, const Text& key, const Text& value) {
  require(std::ssize(value) <= mpi_max_info_val, mpi_err_info_value, "the value is too long");
  info.hints.set(checked_key(key), value);
})
TRYST_MPI(Info_delete, info_delete, [](Info& info, const Text& key) {
  require(info.hints.erase(checked_key(key)), mpi_err_info_nokey, "it has no such key");
})
TRYST_MPI(Info_get, info_get,
          [](Info& info, const Text& key, int most, TextPlace place, Flag flag) {
            const std::string* value = info.hints.find(checked_key(key));
            if (flag.set(value != nullptr)) place.set(*value, most);
          })
TRYST_MPI(Info_get_valuelen, info_get_valuelen,
          [](Info& info, const Text& key, int& length, Flag flag) {
            const std::string* value = info.hints.find(checked_key(key));
            if (flag.set(value != nullptr)) length = static_cast<int>(value->size());
          })
TRYST_MPI(Info_get_string, info_get_string,
          [](Language language, Info& info, const Text& key, int& room, TextPlace place,
             Flag flag) {
            const std::string* value = info.hints.find(checked_key(key));
            if (!flag.set(value != nullptr)) return;
            if (room > 0) place.set(*value, room - 1);
            room = static_cast<int>(value->size()) + (language == Language::fortran ? 0 : 1);
          })
TRYST_MPI(Info_get_nkeys, info_get_nkeys,
          [](Info& info, int& count) { count = static_cast<int>(info.hints.entries().size()); })
TRYST_MPI(Info_get_nthkey, info_get_nthkey, [](Info& info, int n, TextPlace key) {
  const auto& entries = info.hints.entries();
  key.set(entries[checked_index(n, entries.size(), mpi_err_arg, "key")].first, mpi_max_info_key);
})

TRYST_MPI(Comm_set_info, comm_set_info, set_info<Comm>)
TRYST_MPI(Comm_get_info, comm_get_info, get_info<Comm>)
TRYST_MPI(Win_set_info, win_set_info, set_info<Win>)
TRYST_MPI(Win_get_info, win_get_info, get_info<Win>)
TRYST_MPI(File_set_info, file_set_info, set_info<File>)
TRYST_MPI(File_get_info, file_get_info, get_info<File>)

}  // namespace tryst::mpi
