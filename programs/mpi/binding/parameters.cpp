#include "programs/mpi/binding/parameters.hpp"

#include <algorithm>

namespace tryst::mpi {

Buffer::Buffer(Arguments& arguments) : address(arguments.word()) {
  const abi::Sentinels& special = abi::sentinels(arguments.language());
  is_in_place = address == word_of(special.in_place);
  if (address == word_of(special.bottom)) address = 0;
}

Data Buffer::holding(std::int64_t count, Datatype& type) const {
  require(count >= 0, mpi_err_count, "the count is negative");
  require(type.is_committed, mpi_err_type, "the datatype has not been committed");
  require(!is_in_place, mpi_err_buffer, "that buffer cannot be MPI_IN_PLACE");
  require(address + type.true_lb != 0 || count * type.size == 0, mpi_err_buffer,
          "the buffer is null");
  return {address, count, type.share()};
}

/// MPICH takes any datatype with a count of zero, and programs rely on it.
Elements::Elements(Arguments& arguments) {
  const Buffer buffer(arguments);
  const Count number(arguments);
  const int id = arguments.handle_id();
  const bool is_unused = number == 0 && id == mpi_datatype_null;
  Data::operator=(buffer.holding(number, Registry<Datatype>::at(is_unused ? mpi_byte : id)));
}

Statuses::Statuses(Arguments& arguments) : first_(arguments.word()) {
  const abi::Sentinels& special = abi::sentinels(arguments.language());
  if (first_ == word_of(special.status_ignore) || first_ == word_of(special.statuses_ignore)) {
    first_ = 0;
  }
}

MessageStatus Statuses::get() const {
  require(first_ != 0, mpi_err_arg, "the status is null, or MPI_STATUS_IGNORE");
  return abi::read_status(pointer_in<void>(first_));
}

void Statuses::set(const MessageStatus& status, int i) const {
  if (first_ != 0) abi::write_status(pointer_in<void>(first_ + i * abi::status_size), status);
}

void Statuses::set_error(int code, int i) const {
  if (first_ != 0) abi::error_in(pointer_in<void>(first_ + i * abi::status_size)) = code;
}

Text::Text(Arguments& arguments) {
  const auto* letters = arguments.take<const char*>();
  require(letters != nullptr, mpi_err_arg, "a string is null");
  if (!arguments.is_fortran()) {
    assign(letters);
    return;
  }
  assign(letters, arguments.string_length());
  erase(find_last_not_of(' ') + 1);
  erase(0, find_first_not_of(' '));
}

TextPlace::TextPlace(Arguments& arguments)
    : place_(arguments.take<char*>()),
      is_fortran_(arguments.is_fortran()),
      fortran_length_(is_fortran_ ? arguments.string_length() : 0) {}

int TextPlace::set(const std::string& text, int most) const {
  require(place_ != nullptr, mpi_err_arg, "a string is null");
  const std::size_t length = text.copy(place_, is_fortran_ ? fortran_length_ : most);
  if (is_fortran_) {
    std::fill(place_ + length, place_ + fortran_length_, ' ');
  } else {
    place_[length] = '\0';
  }
  return static_cast<int>(length);
}

Weights::Weights(Arguments& arguments)
    : values(arguments.take<int*>()),
      are_given(values != abi::sentinels(arguments.language()).unweighted) {}

}  // namespace tryst::mpi
