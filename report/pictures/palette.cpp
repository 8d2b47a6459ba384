#include "report/pictures/palette.hpp"

namespace tryst {

ReasonStyle style_of(Reason reason) {
  switch (reason) {
    case Reason::compute:
      return {"#93a7bf", "The application's own work"};
    case Reason::overhead:
      return {"#3d6fc4", "The CPU's cost of sending, receiving and polling"};
    case Reason::copying:
      return {"#35b0d8", "Copying and packing payloads"};
    case Reason::matching:
      return {"#7a5cd0", "Searching for the receive that fits a message, or the reverse"};
    case Reason::late_sender:
      return {"#eebf45", "Waiting for a send that has not been called"};
    case Reason::late_receiver:
      return {"#ee8a3a", "Waiting for a receive that has not been called"};
    case Reason::missing_progress:
      return {"#d8434f", "Waiting because a packet lay unread while its rank was outside MPI"};
    case Reason::transfer:
      return {"#4db58b", "Waiting for packets to travel, as long as they would on an idle network"};
    case Reason::contention:
      return {"#c257ad", "Waiting behind other traffic"};
    case Reason::noise:
      return {"#9a7550", "The operating system has taken the core"};
  }
  return {};
}

}  // namespace tryst
