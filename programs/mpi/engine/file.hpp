#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "programs/mpi/engine/shared_memory.hpp"

namespace tryst::mpi {

/// The part of a file that a rank sees. Positions count its elementary types.
struct FileView {
  std::int64_t displacement = 0;
  SharedType etype = Datatype::named(mpi_byte).share();
  SharedType filetype = etype;
  std::string representation = "native";

  /// Calls `visit(offset, bytes)` for the runs of the file from `position` on, until it says false.
  void for_each_run_from(std::int64_t position, auto visit) const {
    if (filetype->size == 0) return;
    std::int64_t skipped = position * etype->size % filetype->size;
    auto skip_and_visit = [&](std::int64_t offset, std::int64_t bytes) {
      const std::int64_t unwanted = std::min(skipped, bytes);
      skipped -= unwanted;
      return unwanted == bytes || visit(offset + unwanted, bytes - unwanted);
    };
    const std::int64_t tile = position * etype->size / filetype->size;
    const std::int64_t endless = (std::int64_t{1} << 61) / filetype->size;
    for_each_run(*filetype, endless, displacement + tile * filetype->extent(), skip_and_visit);
  }

  std::int64_t offset_of(std::int64_t position) const;
  /// The first position at or after that byte of the file.
  std::int64_t position_of(std::int64_t offset) const;
};

/// Each rank reads and writes the real file by itself. No file system is simulated.
class File : public Object<File> {
 public:
  static constexpr HandleTraits handles{HandleClass::file, mpi_file_null, mpi_err_file, "file"};
  enum class Direction : std::uint8_t { read, write };

  /// That of MPI_FILE_NULL, which new files inherit.
  static std::shared_ptr<Errhandler>& usual_errhandler();
  static void remove(const std::string& path);

  /// These are collective.
  File(Comm& parent, const std::string& name, int access_mode);
  void close();
  void resize(std::int64_t bytes);
  void synchronise() const { run(intra::barrier(*comm)); }

  /// Gives the bytes moved, which are fewer at the end of the file.
  std::int64_t transfer(Direction direction, std::int64_t at, const Data& data) const;
  std::int64_t size() const;
  std::atomic_ref<std::int64_t> shared_position() const;

  std::shared_ptr<Comm> comm;
  int mode;
  FileView view;
  std::int64_t position = 0;
  bool is_atomic = false;
  /// Between the beginning and the end of a split collective.
  std::optional<MessageStatus> split_status;
  std::shared_ptr<Errhandler> errhandler = usual_errhandler();
  Hints hints;

 private:
  void open_here(bool may_create);

  std::string path_;
  int descriptor_ = -1;
  SharedMemory shared_;
};

}  // namespace tryst::mpi
