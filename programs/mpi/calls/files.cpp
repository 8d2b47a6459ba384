// Opening files, and what is set and asked of them.

#include <algorithm>

#include "programs/mpi/binding/entry.hpp"
#include "programs/mpi/engine/file.hpp"

namespace tryst::mpi {
namespace {

/// Before there is a file, errors go to the handler of MPI_FILE_NULL.
void without_file(auto action) try { action(); } catch (const Error& error) {
  throw RoutedError{error, {File::usual_errhandler(), HandleClass::file, mpi_file_null}};
}

void open_file(Comm& comm, const Text& name, int mode, Info* info, Handles<File> handle) {
  handle.set(nullptr);
  without_file([&] { handle.set(std::make_shared<File>(comm, name, mode)); });
  add_hints(handle.at().hints, info);
}

void close_file(Handles<File> handle) {
  without_file([&] {
    const std::shared_ptr<File> file = handle.at().share();
    handle.release();
    file->close();
  });
}

/// All ranks see the pointer before any moves it, and after.
void set_shared_position(const File& file, std::int64_t position) {
  file.synchronise();
  if (file.comm->rank == 0) file.shared_position() = position;
  file.synchronise();
}

void set_view(File& file, Offset displacement, Datatype& etype, Datatype& filetype,
              const Text& representation, Info* info) {
  require(
      representation == "native" || representation == "internal" || representation == "external32",
      mpi_err_unsupported_datarep, "that representation is not known");
  if (displacement == mpi_displacement_current) {
    file.synchronise();
    displacement = file.view.offset_of(file.shared_position());
  }
  require(displacement >= 0, mpi_err_arg, "the displacement is negative");
  require(etype.size > 0 && filetype.size % etype.size == 0, mpi_err_type,
          "the filetype does not consist of etypes");
  file.view = {displacement, etype.share(), filetype.share(), representation};
  file.position = 0;
  add_hints(file.hints, info);
  set_shared_position(file, 0);
}

void get_view(File& file, Offset& displacement, Handles<Datatype> etype, Handles<Datatype> filetype,
              TextPlace representation) {
  displacement = file.view.displacement;
  etype.set(file.view.etype);
  filetype.set(file.view.filetype);
  representation.set(file.view.representation, mpi_max_datarep_string - 1);
}

std::int64_t sought(const File& file, std::int64_t current, Offset offset, int whence) {
  require(whence == mpi_seek_set || whence == mpi_seek_cur || whence == mpi_seek_end, mpi_err_arg,
          "there is no such place to seek from");
  if (whence == mpi_seek_cur) offset += current;
  if (whence == mpi_seek_end) offset += file.view.position_of(file.size());
  require(offset >= 0, mpi_err_arg, "the position would be negative");
  return offset;
}

}  // namespace

TRYST_MPI(File_open, file_open, open_file)
TRYST_MPI(File_close, file_close, close_file)
TRYST_MPI(File_delete, file_delete,
          [](const Text& name, Info* /*info*/) { without_file([&] { File::remove(name); }); })
TRYST_MPI(File_set_size, file_set_size, [](File& file, Offset bytes) { file.resize(bytes); })
TRYST_MPI(File_preallocate, file_preallocate, [](File& file, Offset bytes) {
  file.synchronise();
  file.resize(std::max(bytes, file.size()));
})
TRYST_MPI(File_get_size, file_get_size, [](File& file, Offset& bytes) { bytes = file.size(); })
TRYST_MPI(File_get_group, file_get_group,
          [](File& file, Handles<Group> group) { group.set(file.comm->group); })
TRYST_MPI(File_get_amode, file_get_amode, [](File& file, int& mode) { mode = file.mode; })
TRYST_MPI(File_set_view, file_set_view, set_view)
TRYST_MPI(File_get_view, file_get_view, get_view)
TRYST_COUNTED(File_get_type_extent, file_get_type_extent,
              [](File& /*file*/, Datatype& type, Aint& extent) { extent = type.extent(); })
TRYST_MPI(File_set_atomicity, file_set_atomicity,
          [](File& file, int flag) { file.is_atomic = flag != 0; })
TRYST_MPI(File_get_atomicity, file_get_atomicity,
          [](File& file, Flag flag) { flag.set(file.is_atomic); })
// All ranks are on one computer, and see each other's writes at once.
TRYST_MPI(File_sync, file_sync, [](File& /*file*/) {})

TRYST_MPI(File_seek, file_seek, [](File& file, Offset offset, int whence) {
  file.position = sought(file, file.position, offset, whence);
})
TRYST_MPI(File_seek_shared, file_seek_shared, [](File& file, Offset offset, int whence) {
  file.synchronise();
  set_shared_position(file, sought(file, file.shared_position(), offset, whence));
})
TRYST_MPI(File_get_position, file_get_position,
          [](File& file, Offset& position) { position = file.position; })
TRYST_MPI(File_get_position_shared, file_get_position_shared,
          [](File& file, Offset& position) { position = file.shared_position(); })
TRYST_MPI(File_get_byte_offset, file_get_byte_offset,
          [](File& file, Offset position, Offset& offset) {
            offset = file.view.offset_of(position);
          })

}  // namespace tryst::mpi
