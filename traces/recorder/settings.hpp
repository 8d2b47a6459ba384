#pragma once

// The environment through which `tryst record` talks to the recorder.
namespace tryst::recorder {

/// The trace's folder. Without it, nothing is recorded.
inline constexpr const char* folder_variable = "TRYST_TRACE";
/// "wall" or "cpu". Anything else leaves the choice to the recorder.
inline constexpr const char* clock_variable = "TRYST_CLOCK";

}  // namespace tryst::recorder
